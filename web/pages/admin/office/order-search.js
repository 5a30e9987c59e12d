// One text may be an order's id, a payment, the shop's reference or a buyer. Each is tried, in full.

import { orNull, path } from "../../lib/api.js";

/** @import { Api } from "../../lib/api.js" */
/** @import { Order, ShowingBrief } from "../../lib/types.js" */
/** @typedef {{amount: string, currency: string, accepted: boolean}} Payment */
/** @typedef {{orders: Order[], showings: ShowingBrief[], next: string, payment?: Payment}} Found */

export const PAGE = 25;
const UUID = /^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$/i;
/** A text that is too long to be a buyer may still be a payment. */
const NO_MATCH = ["unknown_order", "unknown_payment", "invalid_request", "not_found"];

/**
 * @param {Api} api
 * @param {{search: string, after?: string}} query `after` has a cursor for each listing that goes on
 * @returns {Promise<Found>}
 */
export async function searchOrders(api, { search, after }) {
  /** @type {Api["get"]} */
  const find = (route, query) => orNull(api.get(route, query), ...NO_MATCH);
  /** @type {[string, string][]} */
  const cursors = after ? JSON.parse(after) : Object.entries({ reference: "", buyer: "" });
  const [payment, ...pages] = await Promise.all([
    after ? undefined : find(path`/v1/payments/${search}`),
    ...cursors.map(([by, after]) => find("/v1/orders", { [by]: search, after, limit: PAGE })),
  ]);
  const ids = [!after && UUID.test(search) && search, payment?.order].filter(Boolean);
  const named = await Promise.all(ids.map((id) => find(path`/v1/orders/${id}`)));
  const orders = [...named, ...pages.flatMap((page) => page?.orders)].filter(Boolean);
  const further = cursors.map(([by], at) => [by, pages[at]?.next]).filter(([, next]) => next);
  return {
    orders: [...new Map(orders.map((order) => [order.order, order])).values()],
    showings: [...named, ...pages].flatMap((reply) => reply?.showings ?? []),
    next: further.length > 0 ? JSON.stringify(further) : "",
    payment,
  };
}
