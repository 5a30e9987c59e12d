// What the address asks to buy, and when that is on sale.

import { path, publicApi, serverNow } from "../lib/api.js";
import { orderLink } from "../lib/showings.js";
import { remote } from "../ui/remote.js";
import { loadSeason } from "./season.js";

/** @import { Order, Showing } from "../lib/types.js" */
/** @typedef {Showing & {season?: string, parts?: Showing[]}} Sale a showing, or a season as if it were one */

const address = new URLSearchParams(location.search);

export const asked = {
  showing: address.get("showing") ?? "",
  season: address.get("season") ?? "",
  exchange: address.get("exchange") ?? "",
  give: address.get("give") ?? "",
};

/** Where the buyer goes on. A frame on a shop's page does otherwise. */
export const host = {
  orderLink,
  /** @type {(order: Order) => void} */
  onOrder: ({ order }) => location.assign(orderLink(order)),
};

/** @param {Sale} sale */
export const hasQueue = ({ policy }) => Number(policy.admit_per_second) > 0;

const showingOf = remote(
  /** @returns {Promise<Sale>} */
  () => publicApi.get(path`/v1/showings/${asked.showing}`),
  // Those in a queue are many, and hear of a change when they ask for their place.
  { everyMs: (sale) => (hasQueue(sale) ? 30_000 : 15_000) },
);
const seasonOf = remote(() => loadSeason(asked.season), { everyMs: 60_000 });

export const readSale = asked.season ? seasonOf : showingOf;

/** @type {(sale: Sale, category: string) => number} */
export const opensFor = ({ stages, opens_at }, category) =>
  Date.parse(stages.find((stage) => stage.category === category)?.opens_at ?? opens_at);

/** @param {Sale} sale */
export const firstOpening = (sale) =>
  Math.min(...sale.prices.map(({ category }) => opensFor(sale, category)));

/**
 * Goes by the clock, so that nobody waits for the next reading at the moment of opening.
 * @param {Sale} sale
 */
export const isUpcoming = (sale) => sale.state === "upcoming" && firstOpening(sale) > serverNow();

/**
 * Before the sale, the categories that open first can be chosen already.
 * @param {Sale} sale
 * @param {string} category
 */
export const isOffered = (sale, category) =>
  opensFor(sale, category) <= Math.max(serverNow(), firstOpening(sale));

/** @param {Sale} sale */
export const orderLimit = ({ policy }) => Number(policy.seats_per_order) || Infinity;
