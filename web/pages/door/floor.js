// The room's seats where they stand, with the free ones lit. The plan is stretched to fill the
// screen, since what matters from afar is the names. A phone gets the free seats as a list.

import { layoutOf } from "../room/rooms.js";
import { html } from "../ui/draw.js";

/** @import { Slot } from "../room/rooms.js" */
/** @typedef {{id: string[], x: number[], y: number[]}} Seats */

/** Beyond this many seats no name could be read in its place. */
const MOST_PLACED = 600;

/** @type {WeakMap<Seats, ReturnType<typeof place>>} */
const places = new WeakMap();

/** @param {Seats} seats gives styles, whose unit is the largest tile that overlaps no other */
function place({ id, x, y }) {
  let pitch = Infinity;
  for (let one = 0; one < id.length; one += 1) {
    for (let other = 0; other < one; other += 1) {
      const apart = Math.max(Math.abs(x[one] - x[other]), Math.abs(y[one] - y[other]));
      if (apart > 0) pitch = Math.min(pitch, apart);
    }
  }
  const [xs, ys] = [x, y].map((all) => all.map((at) => (at - Math.min(...all)) / pitch));
  const letters = Math.max(...id.map(({ length }) => length));
  return {
    floor: `--columns: ${Math.max(...xs) + 1}; --rows: ${Math.max(...ys) + 1}; --letters: ${letters}`,
    tiles: id.map((_, at) => `--x: ${xs[at]}; --y: ${ys[at]}`),
  };
}

/** @type {(seat: string, current?: Slot, next?: Slot) => string} */
function lookOf(seat, current, next) {
  if (current?.seats.get(seat) !== "free") return "taken";
  const then = next?.starts_at === current.ends_at ? next.seats.get(seat) : "free";
  return then === "free" ? then : then === "sold" || then === "locked" ? "brief" : "ending";
}

/** @type {(current?: Slot, next?: Slot) => unknown} */
export function floor(current, next) {
  // The next plan is read early, so that it is there even if the connection is not.
  const [seats] = [current, next].flatMap((slot) => (slot ? [layoutOf(slot.plan_id).value] : []));
  if (seats && seats.id.length <= MOST_PLACED && !places.has(seats))
    places.set(seats, place(seats));
  const styles = seats && places.get(seats);
  const tiles = seats?.id.map((seat, at) => {
    const look = lookOf(seat, current, next);
    return html`<li class=${look} aria-hidden=${look === "taken"} .style=${styles?.tiles[at] ?? ""}>
      ${seat}
    </li>`;
  });
  return html`<ul class="floor ${styles ? "placed" : ""}" .style=${styles?.floor ?? ""}>
    ${tiles}
  </ul>`;
}
