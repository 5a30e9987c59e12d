// Asks what a sale costs, and makes it exactly once and only at that total.

import { isInDoubt, orNull, path, Problem } from "../lib/api.js";
import { tabStore } from "../lib/store.js";
import { redraw } from "../ui/draw.js";
import { remote } from "../ui/remote.js";

/** @import { Api } from "../lib/api.js" */
/**
 * @typedef {object} Sale
 * @property {string} order
 * @property {string} amount
 * @property {string} currency
 * @property {string} method
 * @property {string} received the cash that was handed over, or ""
 */
/** @typedef {Sale & {request: object}} Pending */

/**
 * The engine's own total under the counter's rules, which a lock would not give.
 * @param {Api} api
 * @param {object} request
 * @returns {Promise<{total?: string, refusal?: Problem}>}
 */
async function askTotal(api, request) {
  try {
    return { total: (await api.post("/v1/quotes", request)).total };
  } catch (refusal) {
    if (!(refusal instanceof Problem) || refusal.transient) throw refusal;
    return { refusal };
  }
}

/**
 * @param {Api} api
 * @param {(sale: Sale) => void} onSold
 */
export function seller(api, onSold) {
  /** @returns {Pending | null} the sale that was sent, until its fate is known */
  const pending = () => tabStore.get("selling");

  /** @param {Pending} sale */
  function finish(sale) {
    if (pending()?.order !== sale.order) return;
    tabStore.set("selling", null);
    onSold(sale);
    redraw();
  }

  /** @param {Pending} sale */
  async function find(sale) {
    const found = await orNull(api.get(path`/v1/orders/${sale.order}`), "unknown_order");
    if (found?.order === sale.order) finish(sale);
    return found !== null;
  }

  /** @param {Pending} sale */
  async function send(sale) {
    const { request, order, amount, currency, method } = sale;
    const payment = { counter: true, payment: `counter-${order}`, amount, currency, method };
    tabStore.set("selling", sale);
    redraw();
    try {
      const reply = await api.post("/v1/bookings", { ...request, order, ...payment });
      if (reply.order === order) finish(sale);
    } catch (error) {
      if (error instanceof Problem && !isInDoubt(error)) tabStore.set("selling", null);
      throw error;
    }
  }

  return {
    pending,
    /** For views. A total stands still once the customer may have heard it. */
    quote: remote((/** @type {object} */ request) => askTotal(api, request), {
      everyMs: ({ refusal }) => (refusal && refusal.status !== "unknown_voucher" ? 5000 : Infinity),
    }),
    /** For views: finishes a sale in doubt as soon as its order is seen. */
    lookFor: remote(find, { everyMs: 2000 }),
    send,
    /**
     * @param {Pending} sale
     * @returns {Promise<boolean>} false if it turns out to be made
     */
    async drop(sale) {
      if (await find(sale)) return false;
      tabStore.set("selling", null);
      return true;
    },
  };
}

/** @typedef {ReturnType<typeof seller>} Seller */
