// The buyer's orders, newest first.

import { path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatDateTime } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { setBanner, startPage } from "../lib/page.js";
import { seatNamer } from "../lib/places.js";
import { buyerApi, hasSession } from "../lib/session.js";
import { actionButton, orderBadge, refusalNotice } from "../lib/widgets.js";
import { formatPrice } from "../seatmap/prices.js";
import { poster } from "./poster.js";
import { loadShowing, orderLink, t, titleOf } from "./words.js";

/** @import { Order, Showing } from "../lib/types.js" */

const MOST_PAGES = 20;
const SHOWN_AT_ONCE = 20;
/** A study room's slot is named ROOM/DATE/TIME. */
const SLOT = /^(.+)\/(\d{4}-\d\d-\d\d)\/\d\d:\d\d/;

/** The engine lists the oldest first, so the newest are on the last page. */
async function loadOrders() {
  /** @type {Order[]} */
  const orders = [];
  let after = "";
  for (let count = 0; count < MOST_PAGES && (count === 0 || after); count += 1) {
    const page = await buyerApi.get("/v1/orders", { after, limit: 100 });
    orders.push(...page.orders);
    after = page.next;
  }
  return orders.reverse();
}

/**
 * @param {Order} order
 * @param {Order["items"]} items
 * @param {Showing} showing
 */
function orderCard(order, items, showing) {
  const slot = SLOT.exec(showing.name);
  const places = new Set(
    items.flatMap(
      ({ seats, area, quantity }) => seats?.map(seatNamer(order)) ?? `${area} × ${quantity}`,
    ),
  );
  return h(
    "a",
    {
      class: "card link-card",
      href: slot ? path`/room?room=${slot[1]}&date=${slot[2]}` : orderLink(order.order),
    },
    slot ? h("span", { class: "emblem" }, icon("book")) : poster(showing),
    h(
      "div",
      null,
      h("h2", null, titleOf(showing)),
      h("p", { class: "small muted" }, formatDateTime(showing.starts_at, showing.zone)),
      h("p", { class: "small" }, [...places].join(", ")),
    ),
    h(
      "p",
      { class: "outcome" },
      orderBadge(order.state),
      h("b", { class: "number" }, formatPrice(order.total, order.currency)),
    ),
  );
}

startPage({ title: t("myOrders") }, async (main) => {
  setBanner(h("h1", null, t("myOrders")));
  const orders = hasSession() ? await loadOrders() : [];
  if (orders.length === 0) {
    const browse = h("a", { class: "button primary", href: "/" }, t("otherShowings"));
    return fill(
      main,
      h(
        "div",
        { class: "card narrow empty" },
        icon("ticket"),
        h("h2", null, t("noOrders")),
        browse,
      ),
    );
  }

  /** @type {Map<string, Showing>} */
  const showings = new Map();
  const [list, trouble] = [h("div", { class: "stack" }), h("div", { class: "slot" })];
  const more = actionButton(t("more"), () =>
    showMore().catch((error) => fill(trouble, refusalNotice(error))),
  );
  async function showMore() {
    for (let count = 0; count < SHOWN_AT_ONCE && orders.length > 0; count += 1) {
      const items = orders[0].items.length > 0 ? orders[0].items : orders[0].refunded_items;
      const name = items[0].showing;
      showings.set(name, showings.get(name) ?? (await loadShowing(name)));
      list.append(orderCard(orders[0], items, /** @type {Showing} */ (showings.get(name))));
      orders.shift();
    }
    fill(trouble);
    more.hidden = orders.length === 0;
  }
  await showMore();
  fill(main, h("div", { class: "stack narrow" }, list, trouble, more));
});
