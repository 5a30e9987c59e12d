// The run of slots that a visitor is choosing for one seat. Slots and seats are a day's indexes.

import { isOpen } from "./rooms.js";

/** @import { Day } from "./rooms.js" */
/** @typedef {{seat: number, first: number, last: number}} Run `last` is included */

/**
 * True if the whole run is free and on sale, and the room does not close in between.
 * @param {Day} day
 * @param {Run} run
 */
export function isBookable(day, { seat, first, last }) {
  const slots = day.slots.slice(first, last + 1);
  return slots.every(
    (slot, at) =>
      isOpen(slot) &&
      slot.states[seat] === "free" &&
      (at === 0 || slots[at - 1].ends_at === slot.starts_at),
  );
}

/**
 * A press outside the run stretches it if it can, and otherwise begins anew. A press on either end
 * drops that slot, and one in between makes it the last.
 * @param {Day} day
 * @param {Run | null} run
 * @param {number} seat
 * @param {number} slot a bookable one
 * @returns {Run | null}
 */
export function afterPress(day, run, seat, slot) {
  const alone = { seat, first: slot, last: slot };
  if (run?.seat !== seat) return alone;
  const { first, last } = run;
  if (slot === first) return first === last ? null : { seat, first: first + 1, last };
  if (slot === last) return { seat, first, last: last - 1 };
  if (slot > first && slot < last) return { seat, first, last: slot };
  const longer = { seat, first: Math.min(first, slot), last: Math.max(last, slot) };
  return isBookable(day, longer) ? longer : alone;
}

/**
 * The next seat after `run`'s that is free for the same slots, going round to the first.
 * @param {Day} day
 * @param {Run} run its seat may be -1
 * @returns {Run | null}
 */
export function nextFreeRun(day, run) {
  for (let step = 1; step <= day.seats.length; step += 1) {
    const other = { ...run, seat: (run.seat + step) % day.seats.length };
    if (isBookable(day, other)) return other;
  }
  return null;
}
