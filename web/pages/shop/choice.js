// What the buyer has picked and typed. It outlives a reload. What of it can be had is for basket.js.

import { tabStore } from "../lib/store.js";
import { afterDraws } from "../ui/draw.js";
import { asked } from "./sale.js";

/**
 * @typedef {object} Pick
 * @property {string} [seat]
 * @property {string} [area]
 * @property {string} [type]
 * @property {string} [amount] the price that the buyer saw
 */

const KEY = `choice.${JSON.stringify(asked)}`;

const blank = () => ({
  planId: 0,
  picks: /** @type {Pick[]} */ ([]),
  voucher: new URLSearchParams(location.search).get("voucher") ?? "",
  best: { count: "2", category: "", split: false, accessible: false },
  /** How many of the best seats have each type. */
  bestTypes: /** @type {Record<string, string>} */ ({}),
});

/** @type {ReturnType<typeof blank>} */
export const choice = { ...blank(), ...tabStore.get(KEY) };

/** Differs whenever the choice does. */
export const stamp = () => JSON.stringify(choice);

export function clearChoice() {
  tabStore.set(KEY, null);
  Object.assign(choice, blank());
}

/** A season's showings and an exchange's old order settle their own terms. */
export const hasTypes = !asked.season && !asked.exchange;

export const voucher = () => (asked.exchange ? "" : choice.voucher.trim());

let saved = stamp();
afterDraws(() => {
  if (stamp() !== saved) tabStore.set(KEY, choice);
  saved = stamp();
});
