// What each seat of a showing costs, and the order of its categories from dear to cheap.

import { path, publicApi } from "../lib/api.js";
import { formatMoney } from "../lib/i18n.js";
import { t } from "./messages.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { Layout } from "./layout.js" */

/**
 * @param {string} amount
 * @param {string} currency
 */
export const formatPrice = (amount, currency) =>
  Number(amount) === 0 ? t("noCharge") : formatMoney(amount, currency);

/**
 * Only the default category has a translation: the others are the venue's own words.
 * @param {string} category
 */
export const categoryName = (category) =>
  category === "standard" ? t("standard") : category.charAt(0).toUpperCase() + category.slice(1);

/**
 * @param {Showing} showing
 * @param {Layout} layout
 */
export async function loadPrices(showing, layout) {
  /** @type {{seats: string[], amount: string}[]} */
  const groups = showing.priced_seats
    ? (await publicApi.get(path`/v1/showings/${showing.name}/prices`)).seat_prices
    : [];
  const own = new Map(groups.flatMap(({ seats, amount }) => seats.map((id) => [id, amount])));
  const amounts = new Map(showing.prices.map(({ category, amount }) => [category, amount]));
  /** @param {string} category */
  const ofCategory = (category) => amounts.get(category) ?? "0";
  const ranked = [...new Set(layout.seats.category)]
    .map((category) => layout.categories[category])
    .sort((a, b) => Number(ofCategory(b)) - Number(ofCategory(a)));
  return {
    currency: showing.currency,
    /** The categories that have seats. */
    ranked,
    ofCategory,
    /** @param {number} seat */
    ofSeat: (seat) =>
      own.get(layout.seats.id[seat]) ?? ofCategory(layout.categories[layout.seats.category[seat]]),
  };
}

/** @typedef {Awaited<ReturnType<typeof loadPrices>>} Prices */
