// The places that the buyer has already, which the map shows only as taken.

import { placeList } from "../lib/places.js";
import { hasSession, readOwnOrders } from "../lib/session.js";
import { html } from "../ui/draw.js";
import { remote } from "../ui/remote.js";
import { notice } from "../ui/widgets.js";
import { t } from "./messages.js";
import { isUnpaid } from "./placing.js";
import { host } from "./sale.js";

/** @import { Order } from "../lib/types.js" */
/** @import { Reading } from "../ui/remote.js" */
/** @import { Sale } from "./sale.js" */

const ordersOf = remote(
  async (/** @type {[string, unknown]} */ ...[showing]) =>
    (await readOwnOrders({ showing })).orders.filter(
      (one) => isUnpaid(one) || one.state === "sold",
    ),
  { everyMs: (orders) => (orders.some(isUnpaid) ? 15_000 : 300_000) },
);

/**
 * @param {Sale} sale
 * @param {unknown} [since] they are read anew whenever this changes
 * @returns {Reading<Order[]>}
 */
export const ownOrders = (sale, since = null) =>
  hasSession() ? ordersOf(sale.name, since) : { value: [], error: null, stale: false };

/** @type {(text: string, order: Order) => unknown} */
export const withOrderLink = (text, order) =>
  html`${text}
    <a href=${host.orderLink(order.order)}>${t(isUnpaid(order) ? "finishOrder" : "seeOrder")}</a>`;

/**
 * The page is of use without these, so a failure to read them is not told.
 * @param {Sale} sale
 */
export const heldNotices = (sale) =>
  (ownOrders(sale).value ?? [])
    .filter((order) => isUnpaid(order) && !order.offer)
    .map((order) => {
      const tickets = order.tickets.filter(({ showing }) => showing === sale.name);
      const text = t("youHold", { count: tickets.length, places: placeList(tickets) });
      return notice("info", withOrderLink(text, order));
    });
