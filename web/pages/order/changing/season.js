// A season's showings, in each of which the holder can give a seat back for resale, and reclaim it.

import { orNull } from "../../lib/api.js";
import { formatMoney } from "../../lib/i18n.js";
import { asItems, placeList, ticketsIn } from "../../lib/places.js";
import { ownerApi } from "../../lib/session.js";
import { titleOf } from "../../lib/showings.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, nothing, when } from "../../ui/draw.js";
import { badge } from "../../ui/widgets.js";
import { orderAction, orderRoute } from "../readings.js";
import { isPast, needsPaying, worthOf } from "../rules.js";
import { t, timeOf } from "../words.js";

/** @import { Placed, ShowingBrief, Ticket, WholeOrder } from "../../lib/types.js" */
/** @import { Task } from "../../ui/action.js" */
/** @import { Scene } from "../order-page.js" */

const action = orderAction();
/** The showing of the last change, beside which its notice goes. */
let changed = "";

/**
 * Each place by itself, but couple seats together, since they go only in pairs.
 * @template {Placed} T
 * @param {T[]} tickets
 */
function lotsOf(tickets) {
  const couples = tickets.filter(({ place }) => place?.kind === "couple");
  const singles = tickets.filter((ticket) => !couples.includes(ticket));
  return [...singles.map((ticket) => [ticket]), ...(couples.length > 0 ? [couples] : [])];
}

/**
 * @param {WholeOrder} order
 * @param {"give-back" | "reclaim"} command
 * @param {string} showing
 * @param {Placed[]} tickets
 */
async function send({ version }, command, showing, tickets) {
  changed = showing;
  const fields = { showing, items: asItems(tickets) };
  const done = await action.once([command, fields, version], (change) =>
    orNull(
      ownerApi.post(`${orderRoute}/${command}`, { ...fields, change }),
      "seat_taken",
      "sold_out",
    ),
  );
  if (!done) return { tone: /** @type {const} */ ("warn"), content: t("season.taken") };
}

/**
 * @param {Scene} scene
 * @param {ShowingBrief} showing
 */
function showingRow({ order, isCurrent }, showing) {
  const { name } = showing;
  const isHere = (/** @type {Placed} */ ticket) => ticket.showing === name;
  const closed = showing.state === "cancelled" ? "cancelled" : isPast(showing.ends_at) && "over";
  const mayChange = isCurrent && !closed && order.state === "sold" && !needsPaying(order);

  /** @param {Ticket[]} lot */
  async function giveBack(lot) {
    const amount = formatMoney(worthOf(order, lot).credit, order.currency);
    const body = html`<p><b>${timeOf([showing])} · ${placeList(lot)}</b></p>
      <p>${t("season.giveBack.why", { amount })}</p>`;
    if (await confirmDialog(t("season.giveBack"), body, t("season.giveBack.yes")))
      await send(order, "give-back", name, lot);
  }
  /** @type {(lot: Placed[], mark: string, label: string, task: Task | false) => unknown} */
  const seatRow = (lot, mark, label, task) =>
    html`<div class="row spread">
      <span>${placeList(lot)} ${when(mark, () => badge("info", t(`season.${mark}`)))}</span>
      ${when(mayChange && task, (run) =>
        action.button(t(`season.${label}`), run, { classes: "small", name: name + placeList(lot) }),
      )}
    </div>`;

  const offered = ticketsIn(order, order.given_back_items ?? []).filter(isHere);
  const gone = ticketsIn(order, order.refunded_items).filter(isHere);
  return html`<li class="stack tight">
    <div>
      <h3>${titleOf(showing)} ${when(closed, () => badge("", t(`season.${closed}`)))}</h3>
      <p class="small muted">${timeOf([showing])}</p>
    </div>
    ${lotsOf(order.tickets.filter(isHere)).map((lot) => {
      const isUsed = lot.some((ticket) => ticket.scanned_at);
      return seatRow(lot, isUsed ? "used" : "", "giveBack", !isUsed && (() => giveBack(lot)));
    })}
    ${lotsOf(offered).map((lot) =>
      seatRow(lot, closed ? "unsold" : "onSale", "reclaim", () =>
        send(order, "reclaim", name, lot),
      ),
    )}
    ${when(gone.length > 0, () => seatRow(gone, "gone", "", false))}
    ${when(changed === name, () => action.notice())}
  </li>`;
}

/** @param {Scene} scene */
export function seasonCard(scene) {
  const { season, items, refunded_items: gone, given_back_items: offered = [] } = scene.order;
  if (!season) return nothing;
  const names = new Set([...items, ...gone, ...offered].map(({ showing }) => showing));
  const showings = scene.order.showings
    .filter(({ name }) => names.has(name))
    .sort((a, b) => a.starts_at.localeCompare(b.starts_at));
  return html`<section class="card stack tight no-print">
    <h2>${t("season.showings")}</h2>
    <p class="muted">${t("season.how")}</p>
    <ul class="season">
      ${showings.map((showing) => showingRow(scene, showing))}
    </ul>
  </section>`;
}
