// What the buyer must be told of their money and of tickets that have gone, from the order's history.

import { sumOf } from "../lib/amounts.js";
import { formatMoney } from "../lib/i18n.js";
import { orderLink } from "../lib/showings.js";
import { html, when } from "../ui/draw.js";
import { notice } from "../ui/widgets.js";
import { entryDetails, entryTitle, refundReason, ticketNames } from "./history.js";
import { t } from "./words.js";

/** @import { Entry, Order, WholeOrder } from "../lib/types.js" */
/** @import { Paying } from "./readings.js" */

/**
 * The address of another order that this one names, if that is the buyer's too.
 * @param {WholeOrder} order
 * @param {string} [id]
 */
export function ownOrderLink({ history }, id = "") {
  const isExchange = (/** @type {Entry} */ { kind, by_transfer: byTransfer }) =>
    kind === "exchanged" || (kind === "made" && !byTransfer);
  const isOwn = history.some((entry) => entry.other_order === id && isExchange(entry));
  return isOwn ? orderLink(id) : null;
}

/**
 * Refunds that differ only in their tickets are told as one, as when a room closes for a day.
 * @param {Entry[]} history
 */
function refundsIn(history) {
  /** @type {Map<string, Entry>} */
  const alike = new Map();
  for (const entry of history) {
    if (entry.kind !== "refunded" && entry.kind !== "payment_unmatched") continue;
    const { kind, reason, refund_state: state, currency, to_payer: toPayer } = entry;
    const key = JSON.stringify([kind, reason, state, currency, toPayer]);
    const { amount = "0", kept = "0", tickets = [] } = alike.get(key) ?? {};
    alike.set(key, {
      ...entry,
      amount: sumOf([amount, entry.amount ?? "0"]),
      kept: sumOf([kept, entry.kept ?? "0"]),
      tickets: [...tickets, ...(entry.tickets ?? [])],
    });
  }
  return [...alike.values()];
}

/**
 * @param {WholeOrder} order
 * @param {Entry} entry
 */
function refundNotice(order, entry) {
  const { kind, amount = "0", kept = "0", currency = order.currency, tickets = [] } = entry;
  const state = Number(amount) === 0 ? "nothing" : entry.to_payer ? "to_payer" : entry.refund_state;
  const facts = [
    refundReason(entry.reason),
    ticketNames(tickets, order.showings),
    Number(kept) > 0 && t("money.kept", { amount: formatMoney(kept, currency) }),
  ];
  const key = `money.${kind === "refunded" ? "refund" : "unused"}.${state}`;
  return notice(
    "info",
    html`<b>${t(key, { amount: formatMoney(amount, currency) })}</b>
      <p>${facts.filter(Boolean).join(" · ")}</p>`,
  );
}

/** @param {WholeOrder} order */
export function moneyNotices(order) {
  const refunds = refundsIn(order.history);
  const needsSum =
    order.history_cut || refunds.filter((one) => one.refund_state === "due").length > 1;
  return [
    refunds.map((entry) => refundNotice(order, entry)),
    when(needsSum, () => dueNotice(order)),
  ];
}

/** @param {Order} order */
export const dueNotice = ({ refund_due: due, currency }) =>
  when(due, (sum) => notice("good", t("money.allDue", { amount: formatMoney(sum, currency) })));

/** @param {WholeOrder} order */
export const changeNotices = (order) =>
  order.history
    .filter(({ kind }) => ["moved", "exchanged", "transferred"].includes(kind))
    .map((entry) =>
      notice(
        "info",
        html`<b>${entryTitle(entry)}</b>
          <p>
            ${entryDetails(entry, order.showings)}
            ${when(
              ownOrderLink(order, entry.other_order),
              (href) => html`<a href=${href}>${t("newTickets")}</a>`,
            )}
          </p>`,
      ),
    );

/**
 * What only a provider knows: payments under way and, once the order is forgotten, their refunds.
 * @param {Paying | undefined} paying
 * @param {boolean} isForgotten
 */
export function attemptNotices(paying, isForgotten) {
  /** @type {Record<string, string | false>} */
  const keys = {
    processing: "attempt.processing",
    refund_due: isForgotten && "money.unused.due",
    refunded: isForgotten && "money.unused.paid_back",
  };
  return paying?.attempts.map(({ state, amount, currency }) =>
    when(keys[state], (key) => notice("info", t(key, { amount: formatMoney(amount, currency) }))),
  );
}
