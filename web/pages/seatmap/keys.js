// Where a key moves the cursor.

import { FREE } from "./feed.js";

/** @import { Layout } from "./layout.js" */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The nearest seat in a direction, where a step aside counts for more than a step ahead.
 * @param {Layout} layout
 * @param {number} seat
 * @param {number[]} direction
 */
function neighbour({ grid, x, y }, seat, [aheadX, aheadY]) {
  /** @type {(dx: number, dy: number) => number} */
  const cost = (dx, dy) => {
    const [ahead, aside] = [dx * aheadX + dy * aheadY, Math.abs(dx * aheadY + dy * aheadX)];
    return ahead > 0.3 && aside <= 2 * ahead ? ahead + 3 * aside : Infinity;
  };
  for (const reach of [4, 32, Infinity]) {
    const found = grid.nearest(x[seat], y[seat], reach, cost);
    if (found >= 0) return found;
  }
  return seat;
}

/**
 * @param {KeyboardEvent} event
 * @param {Layout} layout
 * @param {Uint8Array} states
 * @param {number} seat
 * @returns {number} -1 for a key that is not one of these
 */
export function seatAfterKey({ key, shiftKey }, layout, states, seat) {
  const { section } = layout.seats;
  const step = shiftKey || key === "PageUp" ? -1 : 1;
  const { count } = layout;
  /**
   * The next seat in the plan's order that is wanted, going round at the end.
   * @param {(seat: number) => boolean} wanted
   */
  function next(wanted) {
    for (let moved = 1; moved < count; moved += 1) {
      const other = (seat + moved * step + count) % count;
      if (wanted(other)) return other;
    }
    return seat;
  }
  if (key in ARROWS) return neighbour(layout, seat, ARROWS[key]);
  if (key === "Home") return 0;
  if (key === "End") return count - 1;
  if (key === "PageUp" || key === "PageDown")
    return next((other) => section[other] !== section[other - 1]);
  if (key.toLowerCase() === "f") return next((other) => states[other] === FREE);
  if (key.toLowerCase() === "a")
    return next((other) => states[other] === FREE && layout.kindOf(other) === "accessible");
  return -1;
}
