// Finding orders. One box takes an order's id, a buyer or a payment reference, and tries them all.

import { orNull, path } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { formatMoney } from "../../lib/i18n.js";
import { outcomeLine } from "../../lib/outcome.js";
import { actionButton, field } from "../../lib/widgets.js";
import { watchedShowing } from "../live/live.js";
import { t } from "../messages.js";
import { OrderCard } from "./order-card.js";

/** @import { Api } from "../../lib/api.js" */
/** @import { FullOrder } from "./order-card.js" */
/** @import { Operator } from "../sign-in.js" */
/** @typedef {{orders: FullOrder[], next: string, news: string}} Found */

const PAGE = 12;
const UUID = /^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$/i;

/**
 * @param {Api} api
 * @param {string} text empty for the sold orders of the showing on the first screen
 * @param {string} after
 * @returns {Promise<Found>}
 */
async function search(api, text, after) {
  const showing = watchedShowing();
  const filter = text ? { buyer: text } : { showing, state: "sold" };
  const page = await api.get("/v1/orders", { ...filter, limit: PAGE, after });
  if (!text) return { ...page, news: t(showing ? "soldOf" : "soldOfAll", { showing }) };
  if (after) return { ...page, news: "" };

  /** @param {string} route */
  const find = (route) => orNull(api.get(route), "unknown_order", "unknown_payment");
  const payment = await find(path`/v1/payments/${text}`);
  const ids = [UUID.test(text) && text, payment?.order].filter(Boolean);
  const others = await Promise.all(ids.map((id) => find(path`/v1/orders/${id}`)));
  const orders = [...others.filter(Boolean), ...page.orders];
  let news = orders.length === 0 && !page.next ? t("nothingFound", { text }) : "";
  if (payment && !payment.accepted) {
    news = t("unmatched", { amount: formatMoney(payment.amount, payment.currency) });
  }
  return { orders, next: page.next, news };
}

/** @param {Operator} operator */
export function ordersView(operator) {
  const outcome = outcomeLine(t);
  const input = h("input", { type: "search", autocomplete: "off", spellcheck: "false" });
  const results = h("div.results");
  const more = actionButton(t("more"), () => load());
  let listing = { text: "", after: "", shown: new Set() };

  async function load() {
    const own = listing;
    try {
      const { orders, next, news } = await search(operator.api, own.text, own.after);
      if (own !== listing) return;
      for (const order of orders) {
        if (!own.shown.has(order.order)) results.append(new OrderCard(operator, order).element);
        own.shown.add(order.order);
      }
      own.after = next;
      more.hidden = !next;
      outcome.say("info", own.text || own.shown.size > 0 ? news : t("noOrders"));
    } catch (error) {
      if (own === listing) outcome.report(error);
    }
  }

  function find() {
    listing = { text: input.value.trim(), after: "", shown: new Set() };
    more.hidden = true;
    outcome.report(null);
    fill(results);
    load();
  }

  const element = h(
    "div.view.stack",
    h("h1", t("view.orders")),
    h(
      "form.row.filters",
      { role: "search", onsubmit: find },
      field(t("search"), input),
      h("button.button.primary", t("find")),
    ),
    outcome.element,
    results,
    h("div", more),
  );
  return { element, onShow: () => listing.text || find() };
}
