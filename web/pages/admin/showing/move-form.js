// Which of an order's tickets move, and where to.

import { orNull, path } from "../../lib/api.js";
import { formatList } from "../../lib/i18n.js";
import { asItems, placeLabel, placeList } from "../../lib/places.js";
import { showingChooser } from "../../staff/showing-chooser.js";
import { showingLabel } from "../../staff/showings.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, when } from "../../ui/draw.js";
import { checkField, selectField } from "../../ui/fields.js";
import { remote } from "../../ui/remote.js";
import { button, loaded, notice } from "../../ui/widgets.js";
import { isMovable, ticketsAt } from "./holders.js";
import { t } from "./move-messages.js";
import { readShowing } from "./reading.js";
import { SeatChoice } from "./seat-choice.js";

/** @import { Order, Ticket } from "../../lib/types.js" */
/** @import { Operator } from "../../staff/operator.js" */
/** @import { Action, News } from "../../ui/action.js" */
/** @import { Managed } from "./reading.js" */

/** @type {(ticket: Ticket, at: number) => string} */
const keyOf = ({ seat, area }, at) => seat ?? `${area}#${at}`;

/**
 * @param {Operator} operator
 * @param {Action} action whose notice outlasts this form
 * @param {string} id the order's
 * @param {string[]} pointed the seats by which the order was found
 * @param {() => void} close
 */
export function moveForm(operator, action, id, pointed, close) {
  const draft = { to: "", elsewhere: false, target: "", allocation: "", block: false, pay: false };
  /** @type {Record<string, boolean>} */
  const gives = {};
  const [choice, chooser] = [new SeatChoice(), showingChooser(operator, { limit: 5 })];
  const orderOf = remote(() =>
    orNull(operator.api.get(path`/v1/orders/${id}`), "unknown_order", "invalid_request"),
  );
  const targetOf = remote((/** @type {string} */ name) => readShowing(operator, name));

  /** @type {(order: Order, given: Ticket[], target: Managed) => Promise<News>} */
  async function move(order, given, target) {
    const [count, showing] = [given.length, target.name];
    const seats = draft.to ? [] : choice.checked();
    if (draft.elsewhere && showing !== draft.target) return { tone: "bad", content: t("choose") };
    if (count === 0) return { tone: "bad", content: t("chooseTickets") };
    if (!draft.to && seats.length !== count)
      return { tone: "bad", content: t("chooseSeats", { count }) };
    const area = draft.to.replace("area:", "");
    const [item, words] = !draft.to
      ? [
          { seats, plan_id: target.plan_id },
          formatList(seats.map((seat) => choice.map?.layout.nameOf(seat) ?? seat)),
        ]
      : draft.to === "best"
        ? [{ best: count }, t("to.best")]
        : [{ area, quantity: count }, `${area} × ${count}`];
    const lines = [
      t("from", { places: placeList(given) }),
      t("onto", { places: words }),
      showing !== given[0].showing && showingLabel(target),
      t("move.keeps"),
      draft.pay && t("move.pays"),
    ];
    const body = lines.map((line) => when(line, () => html`<p>${line}</p>`));
    const { buyer, version } = order;
    if (!(await confirmDialog(t("move.title", { buyer }), body, t("move.yes")))) return;
    const request = {
      items: [{ showing, ...item }],
      give_items: asItems(given),
      allocation: target.allocations?.find(({ name }) => name === draft.allocation)?.name,
      block_old: draft.block,
      refund_difference: draft.pay,
      version,
    };
    const route = path`/v1/orders/${id}/move`;
    const reply = await action.once([id, request], (change) =>
      operator.api.post(route, { ...request, change }),
    );
    // The reply has only the ids of the seats, which will do if their names cannot be read.
    const moved = await operator.api.get(path`/v1/orders/${id}`).catch(() => reply);
    close();
    return t("moved", { buyer, places: placeList(ticketsAt(moved, showing)) });
  }

  /** @type {(order: Order, tickets: Ticket[], target: Managed) => unknown} */
  function fields(order, tickets, target) {
    const wasPointed = tickets.some(({ seat }) => pointed.includes(seat ?? ""));
    const boxes = tickets.map((ticket, at) => {
      gives[keyOf(ticket, at)] ??= !wasPointed || pointed.includes(ticket.seat ?? "");
      return checkField(placeLabel(ticket), gives, keyOf(ticket, at));
    });
    const areas = choice.map?.layout.areas ?? [];
    const ways = /** @type {[string, string][]} */ ([
      ["", t("to.chosen")],
      ["best", t("to.best")],
      ...areas.map(({ name }) => [`area:${name}`, name]),
    ]);
    const allocations = /** @type {[string, string][]} */ ([
      ["", t("none")],
      ...(target.allocations ?? []).map(({ name }) => [name, name]),
    ]);
    return [
      html`<h2>${t("moving", { buyer: order.buyer })}</h2>
        <fieldset class="stack tight bare">
          <legend>${t("tickets")}</legend>
          ${boxes}
        </fieldset>`,
      selectField(t("to"), draft, "to", ways),
      when(allocations.length > 1, () =>
        selectField(t("alsoFrom"), draft, "allocation", allocations),
      ),
      checkField(t("elsewhere"), draft, "elsewhere"),
      when(draft.elsewhere, () => chooser([target.name], ({ name }) => (draft.target = name))),
      when(operator.may("admin"), () => checkField(t("blockOld"), draft, "block")),
      checkField(t("payDifference"), draft, "pay"),
    ];
  }

  /** @type {(showing: Managed, order: Order | null) => unknown} */
  function view(showing, order) {
    const tickets = order && isMovable(order) ? ticketsAt(order, showing.name) : [];
    const back = button(t("otherOrder"), close, "quiet");
    if (!order || tickets.length === 0)
      return [action.notice(), notice("warn", t("nothingToMove")), html`<p>${back}</p>`];
    const target = (draft.elsewhere && draft.target && targetOf(draft.target).value) || showing;
    const map = choice.mapView(target);
    const given = () => tickets.filter((ticket, at) => gives[keyOf(ticket, at)]);
    return html`<div class="beside-map">
      <section class="card stack">
        <p><b>${t("newPlaces")}</b> <span class="small muted">${showingLabel(target)}</span></p>
        ${map}
        <div class="row seat-tools" ?hidden=${draft.to !== ""}>${choice.input(t("newSeats"))}</div>
      </section>
      ${action.form(fields(order, tickets, target), t("move"), () => move(order, given(), target), {
        classes: "card stack move-form",
        beside: back,
      })}
    </div>`;
  }

  return {
    draft: () => [draft, gives, choice.text],
    view: (/** @type {Managed} */ showing) => loaded(orderOf(), (order) => view(showing, order), t),
  };
}
