// The buyer's picks as they stand now: which can still be had, at what price, and which cannot.

import { sumOf } from "../lib/amounts.js";
import { feesFor, typePrices } from "../lib/tariff.js";
import { categoryPrice, labelOf } from "../seatmap/prices.js";
import { choice, hasTypes, voucher } from "./choice.js";
import { isOffered } from "./sale.js";

/** @import { Placed, Ticket } from "../lib/types.js" */
/** @import { SeatMap } from "../seatmap/seat-map.js" */
/** @import { Pick } from "./choice.js" */
/** @import { Sale } from "./sale.js" */
/** @typedef {Pick & {name: string, category: string, plain: string}} Known `plain` is the price without a type */
/** @typedef {Known & {type: string, amount: string, types: Map<string, string>, seen?: string}} Line */

/**
 * @param {Sale} sale
 * @param {SeatMap} map
 * @param {Pick} pick
 * @returns {Known}
 */
export function lookUp(sale, { layout, prices }, pick) {
  if (pick.area) {
    const category = layout.areas.find(({ name }) => name === pick.area)?.category ?? "";
    const name = labelOf(pick.area, sale);
    return { ...pick, name, category, plain: categoryPrice(sale, category) };
  }
  const seat = layout.indexOf(pick.seat ?? "");
  const category = layout.categories[layout.seats.category[seat]];
  return { ...pick, name: layout.nameAt(seat), category, plain: prices.ofSeat(seat) };
}

/**
 * A voucher may open a presale, which only the engine can tell.
 * @param {Sale} sale
 * @param {string} category
 */
export const canChoose = (sale, category) => Boolean(voucher()) || isOffered(sale, category);

/**
 * @param {Sale} sale
 * @param {SeatMap} map
 * @param {object} facts
 * @param {Placed[]} facts.ours may look taken only because this very choice has been sent
 * @param {string[]} facts.refused seats that the engine has called taken, if the map does not yet
 * @param {Ticket[]} facts.given the old tickets of an exchange, whose types the new ones take
 */
export function basketOf(sale, map, { ours, refused, given }) {
  const { layout } = map;
  // In another plan the same names may be other places.
  const planChanged = choice.picks.length > 0 && choice.planId !== sale.plan_id;
  const picks = planChanged ? [] : choice.picks.map((pick) => lookUp(sale, map, pick));

  /** @param {string} id */
  const isFree = (id) =>
    ours.some(({ seat }) => seat === id) || (map.stateOf(id) === "free" && !refused.includes(id));
  /** @param {Known} pick */
  function isThere(pick) {
    if (pick.seat)
      return layout.soldWith(layout.indexOf(pick.seat)).every((at) => isFree(layout.seats.id[at]));
    /** @param {Placed} other */
    const isAlike = (other) => other.area === pick.area;
    const left = map.freeIn(pick.area ?? "") + ours.filter(isAlike).length;
    return picks.filter(isAlike).indexOf(pick) < left;
  }
  const taken = picks.filter((pick) => !isThere(pick));
  const early = picks.filter((pick) => !taken.includes(pick) && !canChoose(sale, pick.category));

  /** @type {Line[]} */
  const lines = picks
    .filter((pick) => !taken.includes(pick) && !early.includes(pick))
    .map((pick, at) => {
      const types = typePrices(sale, pick.category);
      const wanted = (hasTypes ? pick.type : given[at]?.type) ?? "";
      const [type, amount] = [types.has(wanted) ? wanted : "", types.get(wanted) ?? pick.plain];
      return { ...pick, type, types, amount, seen: hasTypes ? pick.amount : undefined };
    });
  const fees = feesFor(sale, lines.length);
  const total = sumOf([...lines, ...fees].map(({ amount }) => amount));
  return { sale, map, lines, fees, total, taken, early, planChanged };
}

/** @typedef {ReturnType<typeof basketOf>} Basket */

/**
 * The `items` and `types` of a request. The engine gives types to the first tickets, so those with
 * one go first, but for an exchange, in which it carries the old ones over by position.
 * @param {Sale} sale
 * @param {Line[]} lines
 */
export function requestFor(sale, lines) {
  const typed = hasTypes ? lines.filter(({ type }) => type) : [];
  /** @type {Record<string, any>[]} */
  const items = [];
  for (const { seat, area } of new Set([...typed, ...lines])) {
    const last = items.at(-1);
    if (seat && last?.seats) last.seats.push(seat);
    else if (area && last?.area === area) last.quantity += 1;
    else items.push(seat ? { seats: [seat], plan_id: sale.plan_id } : { area, quantity: 1 });
  }
  return { items, types: typed.map(({ type }) => ({ type, count: 1 })) };
}
