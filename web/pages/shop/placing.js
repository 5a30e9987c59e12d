// Makes an order exactly once. Its id is stored before the request leaves, and stays until an answer
// has come, so a second click, a retry or a reload sends the same order and not another.

import { isTransient, newId, orNull, path, refused } from "../lib/api.js";
import { buyerApi } from "../lib/session.js";
import { tabStore } from "../lib/store.js";

/** @import { Order, Showing } from "../lib/types.js" */
/** @typedef {{route: string, fields: object}} Wish */
/** @typedef {{wish: Wish, id: string, sentAt: number}} Pending */

/** After this long a buyer no longer expects a reload to take seats. */
const RESEND_WITHIN_MS = 120_000;

/**
 * @param {string} id
 * @returns {Promise<Order | null>}
 */
const findOrder = (id) => orNull(buyerApi.get(path`/v1/orders/${id}`), "unknown_order");

/**
 * @param {object} fields
 * @param {boolean} free what costs nothing is booked at once
 * @returns {Wish}
 */
export const wishFor = (fields, free) => ({ route: free ? "/v1/bookings" : "/v1/orders", fields });

/** @param {Showing} showing */
export const hasFees = (showing) => Boolean(showing.ticket_fees ?? showing.order_fees);

/** @param {string} showing */
export function orderPlacer(showing) {
  const key = `pending.${showing}`;
  /** @returns {Pending | null} */
  const pending = () => tabStore.get(key);

  /**
   * @param {Wish} wish
   * @returns {Promise<Order>}
   */
  async function place(wish) {
    const earlier = pending();
    const same = earlier && JSON.stringify(earlier.wish) === JSON.stringify(wish);
    // The buyer has changed their mind, but what they asked for first may have been granted.
    const granted = earlier && !same && (await findOrder(earlier.id));
    if (granted) return granted;
    const id = same ? earlier.id : newId();
    tabStore.set(key, { wish, id, sentAt: Date.now() });
    try {
      return await buyerApi.post(wish.route, { ...wish.fields, showings: [showing], order: id });
    } catch (error) {
      // The gateway's own rate limit says nothing of an earlier attempt.
      const turnedBack =
        refused(error, "rate_limited") && error.facts.limit === "requests_per_second";
      if (!isTransient(error) && !turnedBack) tabStore.set(key, null);
      throw error;
    }
  }

  return {
    place,
    /** Whether an order was sent whose fate is not known. */
    inDoubt: () => pending() !== null,
    /**
     * Settles the order that is in doubt.
     * @returns {Promise<Order | null>} null if it was never made
     */
    async resume() {
      const earlier = pending();
      if (!earlier) return null;
      if (Date.now() - earlier.sentAt < RESEND_WITHIN_MS) return place(earlier.wish);
      const order = await findOrder(earlier.id);
      if (!order) tabStore.set(key, null);
      return order;
    },
  };
}

/**
 * Called by the order's page: only once that has loaded can nothing be lost any more.
 * @param {Order} order
 */
export function forgetPlaced({ order, items }) {
  for (const { showing } of items) {
    if (tabStore.get(`pending.${showing}`)?.id !== order) continue;
    tabStore.set(`pending.${showing}`, null);
    tabStore.set(`basket.${showing}`, null);
  }
}
