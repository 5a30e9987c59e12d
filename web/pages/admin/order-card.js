// One order, with what staff can do to it: refund all or some tickets, or check its buyer in.

import { isTransient, newId, path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatDateTime, formatMoney, translator } from "../lib/i18n.js";
import { ignoreSecondClicks, outcomeLine } from "../lib/outcome.js";
import { actionButton, confirmDialog, orderBadge } from "../lib/widgets.js";
import { asAmount, minorUnits, sumOf } from "./amounts.js";
import messages from "./messages.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Ticket } from "../lib/types.js" */
/** @import { Booking } from "../room/booking-card.js" */
/** @import { Operator } from "./sign-in.js" */
/** @typedef {Booking & {buyer: string, payment: string}} FullOrder */

const t = translator(messages);

/**
 * Seats are named, and the places of an area counted.
 * @param {Ticket[]} tickets
 */
function itemsOf(tickets) {
  /** @type {Map<string, {showing: string, seats?: string[], area?: string, quantity?: number}>} */
  const items = new Map();
  for (const { showing, seat, area } of tickets) {
    const key = JSON.stringify([showing, area]);
    const { seats = [], quantity = 0 } = items.get(key) ?? {};
    items.set(
      key,
      seat ? { showing, seats: [...seats, seat] } : { showing, area, quantity: quantity + 1 },
    );
  }
  return [...items.values()];
}

/**
 * The engine's own rule: the tickets' prices or, for the last ones, all that is left of the payment.
 * @param {FullOrder} order
 * @param {Ticket[]} tickets
 */
function amountFor(order, tickets) {
  const left = minorUnits(order.paid) - minorUnits(order.refunded);
  const price = sumOf(tickets.map((ticket) => ticket.price));
  return asAmount(
    tickets.length === order.tickets.length || price > left ? left : price,
    order.paid,
  );
}

/** @param {FullOrder} order */
function factsOf(order) {
  const money = (/** @type {string} */ amount) => formatMoney(amount, order.currency);
  /** @type {[string, Child][]} */
  const facts = [
    ["order", h("code", null, order.order)],
    ["payment", order.payment ? h("code", null, order.payment) : "–"],
    ["made", formatDateTime(order.created_at)],
    ["total", money(order.total)],
    ["paid", money(order.paid)],
    ["refunded", money(order.refunded)],
  ];
  const pairs = facts.map(([key, value]) =>
    h("div", null, h("dt", null, t(key)), h("dd", null, value)),
  );
  return h("dl", { class: "facts" }, pairs);
}

export class OrderCard {
  element = ignoreSecondClicks(h("article", { class: "card stack order", tabindex: -1 }));
  #outcome = outcomeLine(messages);
  /** @type {Map<string, string>} the ids of refunds that may have been made, by their request */
  #unsure = new Map();
  #operator;
  #order;

  /**
   * @param {Operator} operator
   * @param {FullOrder} order
   */
  constructor(operator, order) {
    this.#operator = operator;
    this.#order = order;
    this.#draw();
  }

  #draw() {
    const order = this.#order;
    const { may } = this.#operator;
    const refundable = may("sales") && order.state === "sold";
    const awaited = order.state === "away" || (order.state === "sold" && order.check_in_closes_at);
    const chosen = () => order.tickets.filter((_, at) => boxes[at].checked);
    const some = actionButton(t("refundSome"), () => this.#refund(chosen()), "small");
    const onchange = () => (some.disabled = chosen().length === 0);
    const boxes = order.tickets.map(() => h("input", { type: "checkbox", onchange }));
    onchange();
    const tickets = order.tickets.map(({ showing, seat, area, price }, at) =>
      h(
        "label",
        { class: "check" },
        refundable && boxes[at],
        h("b", null, seat ?? area),
        h("span", { class: "muted" }, showing),
        h("span", { class: "number" }, formatMoney(price, order.currency)),
      ),
    );
    fill(
      this.element,
      h("div", { class: "row spread" }, h("h2", null, order.buyer), orderBadge(order.state)),
      factsOf(order),
      tickets.length > 0 && h("div", { class: "ticket-list" }, tickets),
      this.#outcome.element,
      h(
        "div",
        { class: "row actions" },
        may("door") &&
          awaited &&
          actionButton(t("checkIn"), () => this.#checkIn(), "small primary"),
        refundable && some,
        refundable &&
          actionButton(t("refundAll"), () => this.#refund(order.tickets), "small danger"),
      ),
    );
  }

  /**
   * Runs a change, and then shows the order as it stands, whether that worked or not.
   * @param {() => Promise<string>} change
   */
  async #apply(change) {
    await this.#outcome.attempt(change);
    const fresh = await this.#operator.api
      .get(path`/v1/orders/${this.#order.order}`)
      .catch(() => null);
    if (!fresh || fresh.version === this.#order.version) return;
    this.#order = fresh;
    this.#draw();
    this.element.focus();
  }

  #checkIn() {
    const { order, buyer, version } = this.#order;
    return this.#apply(async () => {
      await this.#operator.api.post(path`/v1/orders/${order}/check-in`, { buyer, version });
      return t("checkedIn");
    });
  }

  /** @param {Ticket[]} tickets */
  async #refund(tickets) {
    const order = this.#order;
    const amount = formatMoney(amountFor(order, tickets), order.currency);
    const question = t("refund.question", { count: tickets.length });
    const places = tickets.map(({ seat, area }) => seat ?? area).join(", ");
    const result = t("refund.result", { places, amount, buyer: order.buyer });
    if (!(await confirmDialog(question, result, t("refund.yes", { amount })))) return;

    // The tickets are always named, so that nothing goes that the operator did not see.
    const items = itemsOf(tickets);
    const key = JSON.stringify(items);
    const refund = this.#unsure.get(key) ?? newId();
    this.#unsure.delete(key);
    await this.#apply(async () => {
      try {
        const made = await this.#operator.api.post(path`/v1/orders/${order.order}/refunds`, {
          refund,
          items,
        });
        return t(made.settled_at ? "refund.nothing" : "refund.done", {
          amount: formatMoney(made.amount, made.currency),
        });
      } catch (error) {
        if (isTransient(error)) this.#unsure.set(key, refund);
        throw error;
      }
    });
  }
}
