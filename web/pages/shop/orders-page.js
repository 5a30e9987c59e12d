// The buyer's orders, newest first.

import { path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatDateTime } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { setBanner, startPage } from "../lib/page.js";
import { itemsOf, seatNamer } from "../lib/places.js";
import { readOwnOrders } from "../lib/session.js";
import { actionButton, orderBadge, reportIn } from "../lib/widgets.js";
import { formatPrice } from "../seatmap/prices.js";
import { poster } from "./poster.js";
import { loadShowing, orderLink, t, titleOf } from "./words.js";

/** @import { Order, Showing } from "../lib/types.js" */

const PAGES = { limit: 100, mostPages: 20 };
const SHOWN_AT_ONCE = 20;
/** A study room's slot is named ROOM/DATE/TIME. */
const SLOT = /^(.+)\/(\d{4}-\d\d-\d\d)\/\d\d:\d\d/;

/**
 * @param {Order} order
 * @param {Showing} showing
 */
function orderCard(order, showing) {
  const slot = SLOT.exec(showing.name);
  const places = new Set(
    itemsOf(order).flatMap(
      ({ seats, area, quantity }) => seats?.map(seatNamer(order)) ?? `${area} × ${quantity}`,
    ),
  );
  return h(
    "a.card.link-card",
    {
      href: slot ? path`/room?room=${slot[1]}&date=${slot[2]}` : orderLink(order.order),
    },
    slot ? h("span.emblem", icon("book")) : poster(showing),
    h(
      "div",
      h("h2", titleOf(showing)),
      h("p.small.muted", formatDateTime(showing.starts_at, showing.zone)),
      h("p.small", [...places].join(", ")),
    ),
    h(
      "p.outcome",
      orderBadge(order.state),
      h("b.number", formatPrice(order.total, order.currency)),
    ),
  );
}

startPage({ title: t("myOrders") }, async (main) => {
  setBanner(h("h1", t("myOrders")));
  /** @type {Order[]} */
  const orders = (await readOwnOrders(PAGES)).reverse();
  if (orders.length === 0) {
    const browse = h("a.button.primary", { href: "/" }, t("otherShowings"));
    return fill(main, h("div.card.narrow.empty", icon("ticket"), h("h2", t("noOrders")), browse));
  }

  /** @type {Map<string, Showing>} */
  const showings = new Map();
  const [list, trouble] = [h("div.stack"), h("div.slot")];
  const more = actionButton(t("more"), () => reportIn(trouble, showMore));
  async function showMore() {
    for (let count = 0; count < SHOWN_AT_ONCE && orders.length > 0; count += 1) {
      const name = itemsOf(orders[0])[0].showing;
      const showing = showings.get(name) ?? (await loadShowing(name));
      showings.set(name, showing);
      list.append(orderCard(orders[0], showing));
      orders.shift();
    }
    more.hidden = orders.length === 0;
  }
  await showMore();
  fill(main, h("div.stack.narrow", list, trouble, more));
});
