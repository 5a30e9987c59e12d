// The room's seats where they stand, with the free ones lit. The plan is stretched to fill the
// screen, since what matters from afar is the names. A phone gets the free seats as a list.

import { publicApi } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { readSlot } from "../room/rooms.js";

/** Beyond this many seats no name could be read in its place. */
const MOST_PLACED = 600;

/**
 * The side of the largest tile that overlaps no other.
 * @param {number[]} xs
 * @param {number[]} ys
 */
function pitchOf(xs, ys) {
  let pitch = Infinity;
  for (let one = 0; one < xs.length; one += 1) {
    for (let other = 0; other < one; other += 1) {
      const apart = Math.max(Math.abs(xs[one] - xs[other]), Math.abs(ys[one] - ys[other]));
      if (apart > 0) pitch = Math.min(pitch, apart);
    }
  }
  return Number.isFinite(pitch) ? pitch : 1;
}

/**
 * @param {number[]} positions
 * @param {number} pitch
 */
function inTiles(positions, pitch) {
  const least = Math.min(...positions);
  return positions.map((position) => (position - least) / pitch);
}

export class Floor {
  element = h("ul.floor");
  #plan = 0;
  /** @type {Map<string, HTMLElement>} */
  #tiles = new Map();

  /** @param {string} slot whose plan is laid out, unless it already is */
  async load(slot) {
    const { plan_id: plan } = await readSlot(slot);
    if (plan === this.#plan) return;
    /** @type {{seats: {id: string[], x: number[], y: number[]}}} */
    const { seats } = await publicApi.get(`/v1/layouts/${plan}`);
    this.#plan = plan;
    this.#tiles = new Map(seats.id.map((id) => [id, h("li", id)]));
    const tiles = [...this.#tiles.values()];
    fill(this.element, tiles);
    if (!this.element.classList.toggle("placed", tiles.length <= MOST_PLACED)) return;

    const pitch = pitchOf(seats.x, seats.y);
    const [xs, ys] = [inTiles(seats.x, pitch), inTiles(seats.y, pitch)];
    tiles.forEach((tile, at) => {
      tile.style.setProperty("--x", String(xs[at]));
      tile.style.setProperty("--y", String(ys[at]));
    });
    const { style } = this.element;
    style.setProperty("--columns", String(Math.max(...xs) + 1));
    style.setProperty("--rows", String(Math.max(...ys) + 1));
    style.setProperty("--letters", String(Math.max(...seats.id.map((id) => id.length))));
  }

  /**
   * @param {string[]} ids
   * @param {(seat: number) => "free" | "brief" | "taken"} lookOf
   */
  show(ids, lookOf) {
    ids.forEach((id, seat) => {
      const [tile, look] = [this.#tiles.get(id), lookOf(seat)];
      if (!tile || tile.className === look) return;
      tile.className = look;
      tile.ariaHidden = String(look === "taken");
    });
  }
}
