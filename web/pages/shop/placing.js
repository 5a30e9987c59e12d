// Makes an order exactly once. Its id is stored before the request leaves, and stays until an answer
// has come, so a second click, a retry or a reload leads to the same order and not to another.

import { sumOf } from "../lib/amounts.js";
import { isTransient, newId, orNull, path, Problem, refused } from "../lib/api.js";
import { formatMoney } from "../lib/i18n.js";
import { buyerApi } from "../lib/session.js";
import { tabStore } from "../lib/store.js";
import { confirmDialog } from "../ui/dialog.js";
import { clearChoice, stamp } from "./choice.js";
import { t } from "./messages.js";
import { asked, host } from "./sale.js";

/** @import { Order } from "../lib/types.js" */
/**
 * @typedef {object} Wish
 * @property {object} fields
 * @property {boolean} mayBeFree what costs nothing is booked at once
 * @property {string} [expected] the total that the buyer saw, before any voucher
 */
/** @typedef {{wish: Wish, id: string, sentAt: number, choice: string}} Pending */

/** After this long a buyer no longer expects a reload to take seats. */
const RESEND_WITHIN_MS = 120_000;
const KEY = `pending.${JSON.stringify(asked)}`;

/** @returns {Pending | null} the order that was sent, and whose fate is not known */
export const inDoubt = () => tabStore.get(KEY);

/** The order that this page has made. */
export const placed = { order: /** @type {Order | null} */ (null) };

/** @param {Order} order */
export const isUnpaid = ({ state }) => state === "locked" || state === "awaiting_payment";

/** @type {(id: string) => Promise<Order | null>} */
const findOrder = (id) => orNull(buyerApi.get(path`/v1/orders/${id}`), "unknown_order");

/** @type {(order: Order | null) => order is Order} */
const isLive = (order) => order !== null && (isUnpaid(order) || order.state === "sold");

/** @param {Order} order */
const giveUp = (order) =>
  buyerApi.post(path`/v1/orders/${order.order}/` + (isUnpaid(order) ? "release" : "cancel"));

/** @type {(wish: Wish, id: string) => Promise<Order>} */
async function send({ fields, mayBeFree }, id) {
  if (asked.exchange) {
    const body = { ...fields, to: [asked.showing], new_order: id };
    return buyerApi.post(path`/v1/orders/${asked.exchange}/exchange`, body);
  }
  const what = asked.season ? { season: asked.season } : { showings: [asked.showing] };
  const body = { ...fields, ...what, order: id };
  // A booking is forbidden if there turns out to be something to pay.
  const booked = mayBeFree && (await orNull(buyerApi.post("/v1/bookings", body), "forbidden"));
  return booked || buyerApi.post("/v1/orders", body);
}

/** @type {(wish: Wish, order: Order) => Promise<boolean> | true} */
function agreesToPrice({ expected }, order) {
  const total = sumOf([...order.tickets.map(({ price }) => price), order.fees]);
  if (!expected || Number(expected) === Number(total) || !isUnpaid(order)) return true;
  const [was, now] = [expected, total].map((amount) => formatMoney(amount, order.currency));
  return confirmDialog(t("price.changed"), t("price.from", { was, now }), t("continue"));
}

/** @type {(wish: Wish, order: Order) => Promise<void>} */
async function finish(wish, order) {
  const agrees = await agreesToPrice(wish, order);
  if (!agrees) await giveUp(order);
  tabStore.set(KEY, null);
  if (!agrees) return;
  clearChoice();
  placed.order = order;
  host.onOrder(order);
}

/** @param {Wish} wish */
export async function place(wish) {
  const earlier = inDoubt();
  const isSame = JSON.stringify(earlier?.wish.fields) === JSON.stringify(wish.fields);
  const granted = earlier && (await findOrder(earlier.id));
  if (isLive(granted)) {
    if (isSame) return finish(wish, granted);
    if (asked.exchange && !isUnpaid(granted)) throw new Problem("exchanged_already", 409);
    // The buyer has changed their mind, and never saw what they asked for first.
    await giveUp(granted);
  }
  const id = earlier && isSame && !granted ? earlier.id : newId();
  tabStore.set(KEY, { wish, id, sentAt: Date.now(), choice: stamp() });
  const order = await send(wish, id).catch((error) => {
    // The gateway's own rate limit says nothing of an earlier attempt.
    const turnedBack =
      refused(error, "rate_limited") && error.facts.limit === "requests_per_second";
    if (!isTransient(error) && !turnedBack) tabStore.set(KEY, null);
    throw error;
  });
  return finish(wish, order);
}

/** Whether the order in doubt is still what the buyer wants. */
export const canResume = () => inDoubt()?.choice === stamp();

export async function resume() {
  const { wish, id, sentAt } = /** @type {Pending} */ (inDoubt());
  if (Date.now() - sentAt < RESEND_WITHIN_MS || isLive(await findOrder(id))) return place(wish);
  tabStore.set(KEY, null);
}
