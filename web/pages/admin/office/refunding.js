// Takes back an order's tickets, or pays back money that was kept, after saying what that will do.

import { decimalsOf, sumOf } from "../../lib/amounts.js";
import { isTransient, path } from "../../lib/api.js";
import { asItems } from "../../lib/places.js";
import { ticketNames } from "../../order/history.js";
import { money } from "../../staff/money.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html } from "../../ui/draw.js";
import { t } from "./messages.js";

/** @import { Api } from "../../lib/api.js" */
/** @import { Ticket } from "../../lib/types.js" */
/** @import { Action, News } from "../../ui/action.js" */
/** @import { Card, KeyedTicket } from "./order-card.js" */

/** @param {Card} order */
export const moneyLeft = (order) => sumOf([order.paid], [order.refunded, order.passed_on]);

/**
 * The engine's own rule: the tickets' shares, as far as the payment still covers them.
 * @type {(order: Card, tickets: Ticket[]) => string}
 */
function usualAmount(order, tickets) {
  const [shares, left] = [sumOf(tickets.map(({ share }) => share)), moneyLeft(order)];
  return Number(shares) < Number(left) ? shares : left;
}

/** @type {(order: Card, tickets: Ticket[], owed: string) => Promise<boolean>} */
function confirmRefund(order, tickets, owed) {
  const count = tickets.length;
  const amount = money(
    Number(owed).toFixed(Math.max(...[owed, order.total].map(decimalsOf))),
    order.currency,
  );
  const values = { buyer: order.buyer, places: ticketNames(tickets, order.showings), amount };
  const used = tickets.filter((ticket) => ticket.scanned_at);
  const lines = [
    t(count > 0 ? "refund.result" : "refund.result.money", values),
    used.length > 0 && t("refund.used", { places: ticketNames(used, order.showings) }),
    order.history.some((entry) => entry.by_transfer) && t("refund.toPayer"),
    order.history.some((entry) => entry.reason === "moved") && t("refund.moved"),
  ];
  return confirmDialog(
    t(count > 0 ? "refund.question" : "refund.question.money", { count }),
    lines.filter(Boolean).map((line) => html`<p>${line}</p>`),
    t("refund.yes", values),
  );
}

/** @type {(parts: {amount?: string}[], currency: string) => string} one for each payment */
function news(parts, currency) {
  const sum = sumOf(parts.map(({ amount = "0" }) => amount));
  return t(Number(sum) === 0 ? "refund.nothing" : "refund.done", { amount: money(sum, currency) });
}

export class Refunder {
  /** The id of a refund that had no answer, and the length of the history before it. */
  #unanswered = { refund: "", entries: 0 };
  #api;
  #action;
  #current;

  /**
   * @param {Api} api
   * @param {Action} action
   * @param {() => Card | undefined} current
   */
  constructor(api, action, current) {
    this.#current = current;
    this.#api = api;
    this.#action = action;
  }

  /** The news of a refund whose answer was lost, while the order's history ends with it. */
  madeUnanswered() {
    const { history = [], currency = "" } = this.#current() ?? {};
    const { refund, entries } = this.#unanswered;
    const since = history.slice(entries).filter(({ kind }) => kind !== "ended");
    const isIt = since[0]?.refund === refund && since.every(({ at }) => at === since[0].at);
    return isIt && news(since, currency);
  }

  /**
   * @param {Card} order
   * @param {KeyedTicket[]} tickets none for money alone
   * @param {string} amount "" for what was paid for them
   * @returns {Promise<News>}
   */
  async refund(order, tickets, amount) {
    const left = moneyLeft(order);
    this.#unanswered.refund = "";
    if (Number(amount) > Number(left))
      return { tone: "bad", content: t("refund.tooMuch", { left: money(left, order.currency) }) };
    if (!(await confirmRefund(order, tickets, amount || usualAmount(order, tickets)))) return;

    // Only a code tells an area's places apart, but a season's stands for its seat in every showing.
    const named = order.season
      ? { items: asItems(tickets) }
      : { tickets: tickets.map(({ code }) => code) };
    // With the version named, nothing goes that the operator did not see.
    const request = { version: order.version, amount: amount || null, ...(tickets[0] && named) };
    return this.#action.once([request, order.refunded], async (refund) => {
      try {
        const route = path`/v1/orders/${order.order}/refunds`;
        const made = await this.#api.post(route, { ...request, refund });
        return news([made, ...(made.further ?? [])], made.currency);
      } catch (error) {
        if (isTransient(error)) this.#unanswered = { refund, entries: order.history.length };
        return this.madeUnanswered() || Promise.reject(error);
      }
    });
  }
}
