// A showing's ticket types and fees, for a running total. The order's own total is what counts.

import { sumOf } from "./amounts.js";

/** @import { Showing } from "./types.js" */

/**
 * What each type costs in a category, leaving out those that are not sold in it.
 * @param {Showing} showing
 * @param {string} category
 * @param {boolean} [forStaff] whether to include the types that only staff can sell
 * @returns {Map<string, string>}
 */
export function typePrices({ types = [], staff_types: kept = [] }, category, forStaff = false) {
  const offered = types.filter(({ type }) => forStaff || !kept.includes(type));
  const rows = ["", category].flatMap((name) => offered.filter((row) => row.category === name));
  return new Map(rows.map(({ type, amount }) => [type, amount]));
}

/**
 * @param {Showing} showing
 * @param {number} count of the tickets that pay fees, which those of a staff type do not
 * @returns {{label: string, amount: string}[]}
 */
export function feesFor({ ticket_fees: each = [], order_fees: once = [] }, count) {
  if (count === 0) return [];
  const sums = each.map(({ label, amount }) => ({
    label,
    amount: sumOf(Array(count).fill(amount)),
  }));
  return [...sums, ...once];
}
