// What each seat of a showing costs, and the order of its categories from dear to cheap.

import { formatMoney, language } from "../lib/i18n.js";
import { detail } from "../lib/showings.js";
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
 * A category, area, ticket type or fee in the page's language: as the showing's detail `label_NAME`
 * has it, or else translated if it is a common word.
 * @param {string} name
 * @param {Pick<Showing, "details">} [showing]
 */
export function labelOf(name, showing) {
  const key = `label.${name.toLowerCase()}`;
  const common = language === "zh" && key in t.catalogue && t(key);
  const plain = name.charAt(0).toUpperCase() + name.slice(1);
  return detail(showing ?? {}, `label_${name}`) ?? (common || plain);
}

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
  [...layout.seatCategories].sort(
    (a, b) => Number(categoryPrice(showing, b)) - Number(categoryPrice(showing, a)),
  );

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
