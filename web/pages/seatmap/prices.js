// What each seat of a showing costs, and the order of its categories from dear to cheap.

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
 * @param {string} category
 */
export const categoryPrice = ({ prices }, category) =>
  prices.find((price) => price.category === category)?.amount ?? "0";

/**
 * The categories that have seats, from dear to cheap.
 * @param {Showing} showing
 * @param {Layout} layout
 */
export const rankCategories = (showing, layout) =>
  [...new Set(layout.seats.category)]
    .map((category) => layout.categories[category])
    .sort((a, b) => Number(categoryPrice(showing, b)) - Number(categoryPrice(showing, a)));

/**
 * @param {Showing} showing
 * @param {Layout} layout
 * @param {{seats: string[], amount: string}[]} own the seats that have a price of their own
 */
export const pricesOf = (showing, layout, own) => ({
  currency: showing.currency,
  /** @param {number} seat */
  ofSeat: (seat) =>
    own.find(({ seats }) => seats.includes(layout.seats.id[seat]))?.amount ??
    categoryPrice(showing, layout.categories[layout.seats.category[seat]]),
});

/** @typedef {ReturnType<typeof pricesOf>} Prices */
