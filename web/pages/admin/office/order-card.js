// One order, with what staff can do to it: refund all or some tickets, or check its buyer in.

import { sumOf } from "../../lib/amounts.js";
import { isTransient, newId, orNull, path, Problem } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { formatDateTime, formatMoney } from "../../lib/i18n.js";
import { ignoreSecondClicks, outcomeLine } from "../../lib/outcome.js";
import { placeName } from "../../lib/places.js";
import { actionButton, confirmDialog, orderBadge } from "../../lib/widgets.js";
import { t } from "../messages.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Ticket } from "../../lib/types.js" */
/** @import { Booking } from "../../room/booking-card.js" */
/** @import { Operator } from "../sign-in.js" */
/** @typedef {Booking & {buyer: string, payment: string}} FullOrder */

/** @param {Ticket} ticket */
const placeOf = ({ showing, seat, area }) => JSON.stringify([showing, seat, area]);

/** @param {Ticket} ticket */
const itemOf = ({ showing, seat, area }) =>
  seat ? { showing, seats: [seat] } : { showing, area, quantity: 1 };

/**
 * An order's tickets have no codes. Those of one area come in the same order in both lists.
 * @param {Ticket[]} chosen
 * @param {FullOrder} order
 * @param {Ticket[]} coded
 */
function codesOf(chosen, order, coded) {
  return chosen.map((ticket) => {
    const isAlike = (/** @type {Ticket} */ other) => placeOf(other) === placeOf(ticket);
    const code = coded.filter(isAlike)[order.tickets.filter(isAlike).indexOf(ticket)]?.code;
    if (!code) throw new Problem("stale_version", 409);
    return code;
  });
}

/**
 * The engine's own rule: the tickets' shares, as far as the payment still covers them.
 * @param {FullOrder} order
 * @param {Ticket[]} tickets
 */
function amountFor(order, tickets) {
  const left = sumOf([order.paid], [order.refunded, order.passed_on]);
  const shares = sumOf(tickets.map(({ share, price }) => share ?? price));
  return Number(shares) < Number(left) ? shares : left;
}

/**
 * @param {Ticket} ticket
 * @param {string} currency
 */
function costOf({ price, share = price }, currency) {
  const amounts = { price: formatMoney(price, currency), share: formatMoney(share, currency) };
  return share === price ? amounts.price : t("shareOfPrice", amounts);
}

/** @param {FullOrder} order */
function factsOf(order) {
  const money = (/** @type {string} */ amount) => formatMoney(amount, order.currency);
  /** @type {[string, Child][]} */
  const facts = [
    ["order", h("code", order.order)],
    ["payment", order.payment ? h("code", order.payment) : "–"],
    ["made", formatDateTime(order.created_at)],
    ["total", money(order.total)],
    ["paid", money(order.paid)],
    ["refunded", money(order.refunded)],
  ];
  if (Number(order.credit) > 0) facts.push(["credit", money(order.credit)]);
  if (Number(order.passed_on) > 0) facts.push(["passedOn", money(order.passed_on)]);
  if (Number(order.to_pay) > 0) facts.push(["toPay", money(order.to_pay)]);
  const pairs = facts.map(([key, value]) => h("div", h("dt", t(key)), h("dd", value)));
  return h("dl.facts", pairs);
}

/** @param {{amount: string, currency: string, settled_at: string | null, tickets: (Ticket & {used: boolean})[], further?: {amount: string}[]}} made */
function describeRefund({ amount, currency, settled_at, tickets, further = [] }) {
  const money = t(settled_at ? "refund.nothing" : "refund.done", {
    amount: formatMoney(sumOf([amount, ...further.map((part) => part.amount)]), currency),
  });
  const used = tickets.filter((ticket) => ticket.used).map(placeName);
  return used.length === 0 ? money : t("refund.used", { money, places: used.join(", ") });
}

export class OrderCard {
  element = ignoreSecondClicks(h("article.card.stack.order", { tabindex: -1 }));
  #outcome = outcomeLine(t);
  /** @type {Map<string, object>} the refunds that may have been made, by what was chosen */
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
    const tickets = order.tickets.map((ticket, at) =>
      h(
        "label.check",
        refundable && boxes[at],
        h("b", placeName(ticket)),
        h("span.muted", [ticket.showing, ticket.type].filter(Boolean).join(" · ")),
        h("span.number", costOf(ticket, order.currency)),
      ),
    );
    fill(
      this.element,
      h("div.row.spread", h("h2", order.buyer), orderBadge(order.state)),
      factsOf(order),
      tickets.length > 0 && h("div.ticket-list", tickets),
      this.#outcome.element,
      h(
        "div.row.actions",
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
    const places = tickets.map(placeName).join(", ");
    const result = t("refund.result", { places, amount, buyer: order.buyer });
    if (!(await confirmDialog(question, result, t("refund.yes", { amount })))) return;

    const { api } = this.#operator;
    const key = String([order.version, tickets.map((ticket) => order.tickets.indexOf(ticket))]);
    await this.#apply(async () => {
      // With the tickets and the version named, nothing goes that the operator did not see.
      const request = this.#unsure.get(key) ?? {
        refund: newId(),
        version: order.version,
        // A season's code stands for its seat in every showing.
        ...(order.season
          ? { items: tickets.map(itemOf) }
          : { tickets: codesOf(tickets, order, await this.#codedTickets()) }),
      };
      this.#unsure.delete(key);
      try {
        return describeRefund(await api.post(path`/v1/orders/${order.order}/refunds`, request));
      } catch (error) {
        if (isTransient(error)) this.#unsure.set(key, request);
        throw error;
      }
    });
  }

  /** @returns {Promise<Ticket[]>} */
  async #codedTickets() {
    const request = this.#operator.api.get(path`/v1/orders/${this.#order.order}/tickets`);
    // It is refused if someone else has refunded all of them.
    return (await orNull(request, "wrong_state"))?.tickets ?? [];
  }
}
