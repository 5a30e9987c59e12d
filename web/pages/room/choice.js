// The seat and time that a visitor is choosing. They are kept as an id and two instants, so the choice
// outlasts a reload, and slots that pass or are added.

import { tabStore } from "../lib/store.js";
import { isOnSale } from "./rooms.js";

/** @import { Slot } from "./rooms.js" */
/** @typedef {{seat: string, from: string, until: string}} Choice the seat is "" until there is one */

const KEY = `room.${new URLSearchParams(location.search).get("room")}`;

/** @type {(seat: string, first?: Slot, last?: Slot) => void} */
export const choose = (seat, first, last = first) =>
  tabStore.set(KEY, first ? { seat, from: first.starts_at, until: last?.ends_at } : null);

/** @returns {Choice | null} */
export const savedChoice = () => tabStore.get(KEY);

/**
 * What is left of the choice in these slots. Without one, the times are those of the first.
 * @param {Slot[]} slots
 */
export function choiceIn(slots) {
  const { seat = "", from = "", until = "" } = savedChoice() ?? {};
  const run = slots.filter((slot) => slot.starts_at >= from && slot.ends_at <= until);
  return run.length > 0 ? { seat, run } : { seat: "", run: slots.slice(0, 1) };
}

/** @type {(seat: string, run: Slot[]) => boolean} the room must not close in between */
export const isBookable = (seat, run) =>
  run.every(
    (slot, at) =>
      isOnSale(slot) &&
      slot.seats.get(seat) === "free" &&
      (at === 0 || run[at - 1].ends_at === slot.starts_at),
  );

/**
 * A press outside the run stretches it if it can, and otherwise begins anew. A press on either end
 * drops that slot, and one in between makes it the last.
 * @type {(slots: Slot[], seat: string, at: number) => void}
 */
export function press(slots, seat, at) {
  const { seat: chosen, run } = choiceIn(slots);
  const [first, last] = [slots.indexOf(run[0]), slots.indexOf(run[run.length - 1])];
  if (chosen !== seat) return choose(seat, slots[at]);
  if (at === first) return choose(seat, run[1], slots[last]);
  if (at > first && at <= last) return choose(seat, run[0], slots[Math.min(at, last - 1)]);
  const longer = slots.slice(Math.min(first, at), Math.max(last, at) + 1);
  return isBookable(seat, longer)
    ? choose(seat, longer[0], longer.at(-1))
    : choose(seat, slots[at]);
}
