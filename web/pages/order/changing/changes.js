// Exchanging, returning and passing on tickets. Each says what comes back before it is done.

import { serverNow } from "../../lib/api.js";
import { formatDateTime, formatMoney } from "../../lib/i18n.js";
import { asItems } from "../../lib/places.js";
import { ownerApi } from "../../lib/session.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, nothing, when } from "../../ui/draw.js";
import { checkField, textField } from "../../ui/fields.js";
import { loaded, notice } from "../../ui/widgets.js";
import { otherShowings } from "./exchange.js";
import { ticketNames } from "../history.js";
import { orderAction, orderRoute, showingReading } from "../readings.js";
import { deadlineFor, isPast, showingIn, worthOf } from "../rules.js";
import { describeTicket, roomLink, t } from "../words.js";

/** @import { Showing, Ticket, WholeOrder } from "../../lib/types.js" */
/** @import { Change } from "../rules.js" */

/** @type {Change[]} */
const CHANGES = ["exchange", "return", "transfer"];

const action = orderAction();
/** @type {{change: Change, chosen: Record<string, boolean>, to: string} | null} */
let draft = null;

/** @param {Ticket} ticket */
const keyOf = ({ showing, code }) => `${showing} ${code}`;

/**
 * What costs nothing, or is not paid for yet, is cancelled and not returned.
 * @param {WholeOrder} order
 * @param {Change} change
 */
const wordOf = (order, change) =>
  change === "return" && Number(order.paid) === 0 ? "cancel" : change;

/**
 * What comes back for these tickets.
 * @param {WholeOrder} order
 * @param {Change} change
 * @param {Ticket[]} tickets
 */
function termsOf(order, change, tickets) {
  if (change === "transfer") return t("transfer.terms");
  if (Number(order.paid) === 0) return t(`${wordOf(order, change)}.terms.unpaid`);
  const { credit, back, kept, isExact } = worthOf(order, tickets);
  const money = (/** @type {string} */ amount) =>
    t(isExact ? "exactly" : "about", { amount: formatMoney(amount, order.currency) });
  if (change === "exchange") return t("exchange.terms", { amount: money(credit) });
  const isGift = order.history.some((entry) => entry.by_transfer);
  return html`${t(isGift ? "return.terms.gift" : "return.terms", { amount: money(back) })}
  ${when(Number(kept) > 0, () => t("return.kept", { amount: money(kept) }))}`;
}

/**
 * @param {WholeOrder} order
 * @param {"return" | "transfer"} change
 * @param {Ticket[]} tickets
 * @param {string} to
 */
async function send(order, change, tickets, to) {
  const word = wordOf(order, change);
  if (change === "transfer" && (!to || to === order.buyer))
    return { tone: /** @type {const} */ ("bad"), content: t("transfer.notSelf") };
  const body = html`<p><b>${ticketNames(tickets, order.showings)}</b></p>
    <p>${termsOf(order, change, tickets)}</p>
    <p>${t(`${change}.final`, { to })}</p>`;
  if (!(await confirmDialog(t(word), body, t(`${word}.yes`)))) return;
  // Named one by one, a whole booking would end as refunded and not as cancelled.
  const isWhole = word === "cancel" && tickets.length === order.tickets.length;
  const items = isWhole ? undefined : asItems(tickets);
  await action.once([change, items, to, order.version], (id) =>
    change === "transfer"
      ? ownerApi.post(`${orderRoute}/transfer`, { items, to, new_order: id })
      : ownerApi.post(`${orderRoute}/cancel`, { items, change: id }),
  );
  draft = null;
  return t(`${word}.done`, { to });
}

/**
 * @param {WholeOrder} order
 * @param {Ticket[]} unused
 * @param {NonNullable<typeof draft>} own
 */
function changeForm(order, unused, own) {
  const { change, chosen } = own;
  /** @param {Ticket} ticket */
  function deadlineOf(ticket) {
    const showing = showingReading(ticket.showing).value;
    return showing ? deadlineFor(change, order, showing) : 0;
  }
  const open = unused.filter((ticket) => deadlineOf(ticket) > serverNow());
  const tickets = open.filter((ticket) => chosen[keyOf(ticket)]);
  const choice = html`<fieldset class="stack tight">
    <legend>${t("change.which")}</legend>
    ${open.map((ticket) => {
      const { what, time } = describeTicket(order, ticket);
      return checkField(time ? `${time} · ${what}` : what, chosen, keyOf(ticket));
    })}
  </fieldset>`;
  const next = () => {
    const showing = showingIn(order, tickets[0].showing);
    const time = formatDateTime(Math.min(...tickets.map(deadlineOf)), showing.zone);
    const terms = notice(
      "info",
      html`${termsOf(order, change, tickets)} ${t("change.until", { time })}`,
    );
    if (change === "exchange") return html`${terms}${otherShowings(order, showing, tickets)}`;
    const receiver = when(change === "transfer", () =>
      textField(t("transfer.to"), own, "to", { required: true, hint: t("transfer.to.hint") }),
    );
    const label = t(`${wordOf(order, change)}.go`, { count: tickets.length });
    return action.form([terms, receiver], label, () => send(order, change, tickets, own.to.trim()));
  };
  return html`${choice}${
    tickets.length > 0
      ? next()
      : html`<p class="muted">${t("change.choose")}</p>
          ${action.notice()}`
  }`;
}

/** @param {import("../order-page.js").Scene} scene */
export function changesCard({ order }) {
  const unused = order.tickets.filter((ticket) => {
    const { state, ends_at: ends } = showingIn(order, ticket.showing);
    return !ticket.scanned_at && state !== "cancelled" && !isPast(ends);
  });
  if (order.state !== "sold" || unused.length === 0) return nothing;
  // A season has up to 100 showings, so its first and last say what is offered.
  const all = unused
    .map(({ showing }) => showingIn(order, showing))
    .sort((a, b) => a.starts_at.localeCompare(b.starts_at));
  const last = showingReading(all[all.length - 1].name).value;

  /** @param {Showing} first */
  function offers(first) {
    const isOpen = (/** @type {Change} */ change) =>
      [first, last ?? first].some((showing) => deadlineFor(change, order, showing) > serverNow());
    const offered = CHANGES.filter(
      (change) => isOpen(change) && !(change === "exchange" && roomLink(first)),
    );
    const own = draft && offered.includes(draft.change) ? draft : null;
    /** @param {Change} change */
    function toggle(change) {
      const chosen = Object.fromEntries(unused.map((ticket) => [keyOf(ticket), !order.season]));
      draft = own?.change === change ? null : { chosen, to: "", ...own, change };
    }
    const tab = (/** @type {Change} */ change) =>
      html`<button
        type="button"
        class="button"
        aria-expanded=${own?.change === change}
        @click=${() => toggle(change)}
      >
        ${t(wordOf(order, change))}
      </button>`;
    return html`<div class="stack">
      ${when(offered.length > 0, () => html`<div class="row">${offered.map(tab)}</div>`)}
      ${own ? changeForm(order, unused, own) : when(!offered.includes("return"), () => html`<p class="small muted">${t("return.no")}</p>`)}
      ${when(!own, () => action.notice())}
    </div>`;
  }
  return html`<section class="card stack changes no-print">
    <h2>${t("change.title")}</h2>
    ${loaded(showingReading(all[0].name), offers)}
  </section>`;
}
