// One order: its tickets, its money, its whole history, and what staff can do to it.

import { orNull, path } from "../../lib/api.js";
import { sumOf } from "../../lib/amounts.js";
import { formatDateTime } from "../../lib/i18n.js";
import { placeLabel } from "../../lib/places.js";
import { titleOf } from "../../lib/showings.js";
import { endReason, historyView, refundReason } from "../../order/history.js";
import { labelOf } from "../../seatmap/prices.js";
import { money } from "../../staff/money.js";
import { showingBadge, whenAndWhere } from "../../staff/showings.js";
import { twoLines } from "../../staff/table.js";
import { Action } from "../../ui/action.js";
import { html, when } from "../../ui/draw.js";
import { remote } from "../../ui/remote.js";
import { badge, loaded, orderBadge } from "../../ui/widgets.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";
import { OrderChanges } from "./order-changes.js";
import { choiceBox, orderAddress } from "./parts.js";
import { settle } from "./settling.js";

/** @import { ShowingBrief, Ticket, WholeOrder } from "../../lib/types.js" */
/** @import { Operator } from "../../staff/operator.js" */
/** @import { Content } from "../../ui/draw.js" */
/** @import { Refund } from "./settling.js" */
/** @typedef {Ticket & {key: string}} KeyedTicket */
/** @typedef {Omit<WholeOrder, "tickets"> & {tickets: KeyedTicket[], due: Refund[]}} Card */

/**
 * Those of one area come in the same order in every list.
 * @param {Ticket[]} tickets
 * @returns {KeyedTicket[]}
 */
function withKeys(tickets) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return tickets.map((ticket) => {
    const place = JSON.stringify([ticket.showing, ticket.seat, ticket.area]);
    counts.set(place, (counts.get(place) ?? 0) + 1);
    return { ...ticket, key: place + counts.get(place) };
  });
}

/**
 * The order is read first, so that its version is no newer than the codes.
 * @param {Operator} operator
 * @param {string} id
 * @returns {Promise<Card>}
 */
async function readCard({ api, may }, id) {
  const order = await api.get(path`/v1/orders/${id}`);
  const hasCodes = may("sales") && order.state === "sold" && !order.archived;
  const [coded, { refunds }] = await Promise.all([
    hasCodes && orNull(api.get(path`/v1/orders/${id}/tickets`), "wrong_state", "unknown_order"),
    api.get("/v1/refunds", { order: id, limit: 100 }),
  ]);
  const codes = new Map(withKeys(coded?.tickets ?? []).map((ticket) => [ticket.key, ticket]));
  const tickets = withKeys(order.tickets).map((ticket) => ({
    ...codes.get(ticket.key),
    ...ticket,
  }));
  return { ...order, tickets, due: refunds };
}

/** @param {[label: string, value: Content][]} facts those without a value are left out */
const factList = (facts) =>
  html`<dl class="order-facts">
    ${facts.map(([label, value]) =>
      when(
        value,
        () =>
          html`<div>
            <dt>${label}</dt>
            <dd>${value}</dd>
          </div>`,
      ),
    )}
  </dl>`;

/** @param {Card} order */
function sums(order) {
  const shown = (/** @type {string} */ amount) => money(amount, order.currency);
  const ifAny = (/** @type {string} */ amount) => Number(amount) !== 0 && shown(amount);
  /** @type {[string, Content][]} */
  const adjustments = order.adjustments.map(({ label, amount }) => [
    t.or(`adjustment.${label}`, labelOf(label, order.showings[0])),
    shown(amount),
  ]);
  const prices = sumOf(
    [order.total],
    order.adjustments.map(({ amount }) => amount),
  );
  return factList([
    [t("tickets"), adjustments.length > 0 && shown(prices)],
    ...adjustments,
    [t("total"), html`<b>${shown(order.total)}</b>`],
    [t("credit"), ifAny(order.credit)],
    [t("paid"), shown(order.paid)],
    [t("toPay"), ifAny(order.to_pay)],
    [t("refunded"), ifAny(order.refunded)],
    [t("passedOn"), ifAny(order.passed_on)],
  ]);
}

/** @param {Card} order */
function references(order) {
  const code = (/** @type {string | undefined} */ text) => text && html`<code>${text}</code>`;
  return factList([
    [t("order"), code(order.order)],
    [t("reference"), code(order.reference)],
    [t("payment"), code(order.payment)],
    [t("voucher"), code(order.voucher)],
    [t("season"), order.season],
    [t("made"), formatDateTime(order.created_at, order.showings[0]?.zone)],
  ]);
}

/** @type {(order: Card, changes: OrderChanges, showing: ShowingBrief) => Content} */
function ticketsFor(order, changes, showing) {
  const canChange = changes.canRefund(order);
  /** @param {KeyedTicket} ticket */
  function line(ticket) {
    const { key, type, price, share, scanned_at: scanned } = ticket;
    const note = when(share !== price, () => t("price", { price: money(price, order.currency) }));
    return html`<label class="check">
      ${when(canChange, () => choiceBox(changes.chosenIn(order), [key]))}
      <span>
        <b>${placeLabel(ticket)}</b> <span class="muted">${type}</span>
        ${when(scanned, () => badge("info", t("scanned")))}
      </span>
      <span class="number">${twoLines(money(share, order.currency), note)}</span>
    </label>`;
  }
  const tickets = order.tickets.filter((ticket) => ticket.showing === showing.name);
  const move = linkTo("showing", { showing: showing.name, order: order.order });
  return html`<div class="ticket-list">
    <div class="row spread">
      ${twoLines(html`<b>${titleOf(showing)}</b>`, whenAndWhere(showing))}
      ${when(showing.state === "cancelled", () => showingBadge(showing.state))}
      ${when(canChange && tickets.length > 0, () => html`<a class="small" href=${move}>${t("move")}</a>`)}
    </div>
    ${tickets.map(line)}
  </div>`;
}

/** @type {(operator: Operator, settling: Action, refund: Refund) => Content} */
const dueLine = (operator, settling, refund) =>
  html`<div class="row spread notice warn">
    ${twoLines(
      html`<b>${t("isDue", { amount: money(refund.amount, refund.currency) })}</b>`,
      `${refundReason(refund.reason)} · ${refund.payment}`,
    )}
    ${when(operator.may("sales"), () => settling.button(t("settle"), () => settle(operator, settling, [refund]), { classes: "small", name: refund.refund }))}
  </div>`;

/**
 * @param {Operator} operator
 * @param {string} id
 */
export function orderCard(operator, id) {
  const read = remote(() => readCard(operator, id));
  const changes = new OrderChanges(operator, () => read().value);
  const settling = new Action({ t, about: () => read().value?.due });
  /** @param {Card} order */
  const card = (order) =>
    html`<article class="order">
      <section class="card stack">
        <div class="row">
          <h2>${order.buyer}</h2>
          ${orderBadge(order.state)} ${when(order.archived, () => badge("", t("archived")))}
          ${when(order.end_reason, (why) => html`<span class="small muted">${endReason(why)}</span>`)}
        </div>
        ${order.showings.map((showing) => ticketsFor(order, changes, showing))}
        ${changes.view(order)}
      </section>
      <section class="card stack">
        <h2>${t("money")}</h2>
        ${sums(order)} ${order.due.map((refund) => dueLine(operator, settling, refund))}
        ${settling.notice()} ${references(order)}
        <a class="small" href=${linkTo("orders", { search: order.buyer })}>${t("sameBuyer")}</a>
      </section>
      <section class="card stack">
        <h2>${t("history")}</h2>
        ${historyView(order, { money, linkTo: orderAddress })}
      </section>
    </article>`;
  return () => loaded(read(), card, t);
}
