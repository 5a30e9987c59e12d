// Prices, ticket types and fees while they are edited, and the requests that they make.

import { amountOf } from "./fields.js";

/** @typedef {{label: string, amount: string}} Fee */
/**
 * As a showing and a price list have them. The category "" stands for all the others.
 * @typedef {object} Terms
 * @property {{category: string, amount: string}[]} [prices]
 * @property {{type: string, category: string, amount: string}[]} [types]
 * @property {string[]} [staff_types]
 * @property {Fee[]} [ticket_fees]
 * @property {Fee[]} [order_fees]
 */
/** @typedef {ReturnType<typeof priceDraft>} PriceDraft */

/** @param {Terms} [terms] */
export const priceDraft = (terms = {}) => ({
  base: terms.prices?.find(({ category }) => !category)?.amount ?? "",
  prices: (terms.prices ?? []).filter(({ category }) => category).map((price) => ({ ...price })),
  types: (terms.types ?? []).map((row) => ({
    ...row,
    staff: terms.staff_types?.includes(row.type) ?? false,
  })),
  fees: [
    ...(terms.ticket_fees ?? []).map((fee) => ({ ...fee, per: "ticket" })),
    ...(terms.order_fees ?? []).map((fee) => ({ ...fee, per: "order" })),
  ],
});

/**
 * The fields of a request that makes a price list, a showing or slots.
 * @param {PriceDraft} draft
 */
export function priceFields({ base, prices, types, fees }) {
  /** @param {{category: string, amount: string}} row */
  const priced = (row) => ({ category: row.category.trim() || null, amount: amountOf(row.amount) });
  /** @param {string} per */
  const feesPer = (per) =>
    fees
      .filter((fee) => fee.per === per)
      .map(({ label, amount }) => ({ label: label.trim(), amount: amountOf(amount) }));
  return {
    prices: [...(base ? [{ category: "", amount: base }] : []), ...prices].map(priced),
    types: types.map((row) => ({ type: row.type.trim(), ...priced(row) })),
    staff_types: [...new Set(types.filter(({ staff }) => staff).map(({ type }) => type.trim()))],
    ticket_fees: feesPer("ticket"),
    order_fees: feesPer("order"),
  };
}

/**
 * The fields of the PATCH that changes a showing. What the user left alone is not named, so a
 * colleague's change to it stays.
 * @param {Terms} before what the draft was made from
 * @param {PriceDraft} draft
 */
export function priceChanges(before, draft) {
  const [old, now] = [priceFields(priceDraft(before)), priceFields(draft)];
  /** @type {<Row>(rows: Row[], others: Row[], except?: string[]) => Row[]} */
  const notIn = (rows, others, except = []) => {
    /** @param {unknown} row */
    const text = (row) => JSON.stringify(row, (key, value) => (except.includes(key) ? "" : value));
    return rows.filter((row) => !others.map(text).includes(text(row)));
  };
  /** @type {(key: "types" | "ticket_fees" | "order_fees", none: string | null) => object[]} */
  const changed = (key, none) => {
    const [was, is] = /** @type {object[][]} */ ([old[key], now[key]]);
    const removed = notIn(was, is, ["amount"]).map((row) => ({ ...row, amount: none }));
    return [...notIn(is, was), ...removed];
  };
  const changes = {
    prices: notIn(now.prices, old.prices),
    types: changed("types", null),
    staff_types: notIn(now.staff_types, old.staff_types),
    public_types: notIn(old.staff_types, now.staff_types),
    ticket_fees: changed("ticket_fees", "0"),
    order_fees: changed("order_fees", "0"),
  };
  return Object.fromEntries(Object.entries(changes).filter(([, rows]) => rows.length > 0));
}
