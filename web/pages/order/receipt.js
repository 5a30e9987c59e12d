// An order's bill, and its receipt: the bill with all money that came and went.

import { sumOf } from "../lib/amounts.js";
import { formatDateTime, formatMoney } from "../lib/i18n.js";
import { ticketsIn } from "../lib/places.js";
import { orderLink } from "../lib/showings.js";
import { formatPrice, labelOf } from "../seatmap/prices.js";
import { html, nothing, when } from "../ui/draw.js";
import { entryDetails, historyView, refundBadge, ticketNames } from "./history.js";
import { ownOrderLink } from "./money.js";
import { printButton, printClass } from "./printing.js";
import { needsPaying } from "./rules.js";
import { orderNumber, orderTitle, showingsOf, t, describeTicket, whenAndWhere } from "./words.js";

/** @import { Entry, WholeOrder } from "../lib/types.js" */
/** @import { Content } from "../ui/draw.js" */

/**
 * @param {Content} what
 * @param {string} amount
 * @param {{note?: Content, classes?: string}} [options]
 */
const line = (what, amount, { note, classes = "" } = {}) =>
  html`<li class=${classes}>
    <span>${what}${when(note, () => html`<small class="muted">${note}</small>`)}</span>
    <span class="number">${amount}</span>
  </li>`;

/** @param {WholeOrder} order */
function billLines(order) {
  const { tickets, adjustments, total, credit, currency } = order;
  const money = (/** @type {string} */ amount) => formatMoney(amount, currency);
  // The total stays what it was, and the prices of tickets that have gone are what it has more.
  const rest = sumOf(
    [total],
    [...tickets.map((one) => one.price), ...adjustments.map((one) => one.amount)],
  );
  const gone = ticketsIn(order, [...order.refunded_items, ...(order.given_back_items ?? [])]);
  const isGift = order.history.some((entry) => entry.by_transfer);
  const surplus = sumOf([credit], [total]);
  const surplusNote = () =>
    html`<a href=${orderLink(order.from_order ?? "")}
      >${t("credit.surplus", { amount: money(surplus) })}</a
    >`;
  return [
    tickets.map((ticket) => {
      const { what, time } = describeTicket(order, ticket);
      return line(what, formatPrice(ticket.price, currency), { note: time });
    }),
    when(Number(rest) > 0, () =>
      line(t("goneTickets"), money(rest), { note: ticketNames(gone, order.showings) }),
    ),
    adjustments.map(({ label, amount }) =>
      line(t.or(`adjustment.${label}`, labelOf(label, order.showings[0])), money(amount)),
    ),
    line(t("total"), formatPrice(total, currency), { classes: "sum" }),
    when(Number(credit) > 0, () =>
      line(t(isGift ? "credit.gift" : "credit"), money(`-${sumOf([credit], [surplus])}`), {
        note: Number(surplus) > 0 && surplusNote(),
      }),
    ),
  ];
}

/** @param {WholeOrder} order */
const toPayLine = ({ to_pay: toPay, currency }) =>
  line(t("leftToPay"), formatMoney(toPay, currency), { classes: "sum" });

/** @param {WholeOrder} order one that is held */
export const bill = (order) =>
  html`<ul class="sums">
    ${billLines(order)} ${when(Number(order.credit) > 0, () => toPayLine(order))}
  </ul>`;

/**
 * @param {WholeOrder} order
 * @param {Entry} entry
 */
function moneyLine(order, entry) {
  const { kind, at, amount = "0", currency = order.currency } = entry;
  if (!(`receipt.${kind}` in t.catalogue) || Number(amount) === 0) return nothing;
  const time = at && formatDateTime(at, order.showings[0].zone);
  const note = [time, entryDetails(entry, order.showings)].filter(Boolean).join(" · ");
  const what = html`${t(`receipt.${kind}`)} ${refundBadge(entry)}`;
  const isIn = kind === "paid" || kind === "payment_unmatched";
  return line(what, formatMoney(isIn ? amount : `-${amount}`, currency), { note });
}

/** @param {WholeOrder} order */
export function receiptCard(order) {
  const showings = showingsOf(order, order);
  const isReceipt =
    order.history.some(({ amount }) => Number(amount) > 0) || Number(order.paid) > 0;
  return html`<section class="card stack receipt ${printClass("receipt")}">
    <div class="row spread">
      <h2>${t(isReceipt ? "receipt" : "summary")}</h2>
      ${when(isReceipt, () => printButton("receipt", "small"))}
    </div>
    <div class="print-only">
      <h3>${orderTitle(order, showings)}</h3>
      ${whenAndWhere(showings)}
    </div>
    <ul class="sums">
      ${billLines(order)} ${order.history.map((entry) => moneyLine(order, entry))}
      ${when(needsPaying(order), () => toPayLine(order))}
    </ul>
    ${orderNumber(order.order)}
    <details class="no-print">
      <summary>${t("history")}</summary>
      ${historyView(order, { linkTo: (id) => ownOrderLink(order, id) })}
    </details>
  </section>`;
}
