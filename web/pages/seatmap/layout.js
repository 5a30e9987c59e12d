// A plan, ready to draw. Its unit is the usual distance between two seats, whatever the file's was.

import { path, publicApi } from "../lib/api.js";
import { boundsOf, Grid } from "./grid.js";
import { t } from "./messages.js";

/**
 * @typedef {object} Columns
 * @property {string[]} id
 * @property {number[]} x
 * @property {number[]} y
 * @property {number[]} section
 * @property {string[]} row
 * @property {string[]} number
 * @property {number[]} category
 * @property {number[]} kind
 * @property {number[]} joins_next
 */

/**
 * @typedef {object} LayoutJson
 * @property {{x: number, y: number}} focus
 * @property {string[]} sections
 * @property {string[]} categories
 * @property {string[]} kinds
 * @property {{name: string, category: string}[]} areas
 * @property {Columns} seats
 */

const PITCH_SAMPLES = 25;
/** A buyer names a few seats, and searching for those is quicker than indexing a stadium. */
const MOST_SEARCHES = 32;

/**
 * The median distance from a seat to the nearest other; 0 if the seats have no positions.
 * @param {Columns} seats
 */
function pitchOf({ x, y }) {
  const distances = [];
  for (let seat = 0; seat < x.length; seat += Math.ceil(x.length / PITCH_SAMPLES)) {
    const [atX, atY] = [x[seat], y[seat]];
    let least = Infinity;
    for (let other = 0; other < x.length; other += 1) {
      const dx = x[other] - atX;
      if (dx * dx >= least) continue;
      const square = dx * dx + (y[other] - atY) ** 2;
      if (square < least && other !== seat) least = square;
    }
    distances.push(Math.sqrt(least));
  }
  const median = distances.sort((a, b) => a - b)[distances.length >> 1];
  return Number.isFinite(median) ? median : 0;
}

/**
 * The first and last seat of each row.
 * @param {Columns} seats
 */
function rowsOf({ section, row }) {
  const rows = [];
  for (let seat = 0; seat < row.length; seat += 1) {
    if (row[seat] === row[seat - 1] && section[seat] === section[seat - 1])
      rows[rows.length - 1].last = seat;
    else rows.push({ first: seat, last: seat });
  }
  return rows;
}

export class Layout {
  /** @type {Map<string, number>} */
  #indexes = new Map();

  /** @param {LayoutJson} json */
  constructor(json) {
    this.sections = json.sections;
    this.categories = json.categories;
    this.kinds = json.kinds;
    this.areas = json.areas;
    this.seats = json.seats;
    this.count = json.seats.id.length;
    this.rows = rowsOf(json.seats);
    // Worked out once, since a stadium's seats are too many to go through at each draw.
    this.seatCategories = json.categories.filter((_, at) => json.seats.category.includes(at));
    this.seatKinds = json.kinds.filter((_, at) => json.seats.kind.includes(at));

    const pitch = pitchOf(json.seats);
    this.x = new Float32Array(this.count);
    this.y = new Float32Array(this.count);
    this.focus = { x: 0, y: 0 };
    if (pitch > 0) {
      this.focus = { x: json.focus.x / pitch, y: json.focus.y / pitch };
      for (let seat = 0; seat < this.count; seat += 1) {
        this.x[seat] = json.seats.x[seat] / pitch;
        this.y[seat] = json.seats.y[seat] / pitch;
      }
    } else {
      this.#centreRows();
    }
    this.grid = new Grid(this.x, this.y);
  }

  #centreRows() {
    this.rows.forEach(({ first, last }, line) => {
      for (let seat = first + 1; seat <= last; seat += 1) {
        this.x[seat] = this.x[seat - 1] + (this.seats.joins_next[seat - 1] ? 1 : 2);
      }
      const middle = this.x[last] / 2;
      for (let seat = first; seat <= last; seat += 1) this.x[seat] -= middle;
      this.y.fill(line + 2 * this.seats.section[first], first, last + 1);
    });
  }

  /**
   * @param {string} id
   * @returns {number} -1 if there is no such seat
   */
  indexOf(id) {
    const known = this.#indexes;
    if (!known.has(id) && known.size <= MOST_SEARCHES) {
      if (known.size < MOST_SEARCHES) known.set(id, this.seats.id.indexOf(id));
      else this.seats.id.forEach((name, seat) => known.set(name, seat));
    }
    return known.get(id) ?? -1;
  }

  /** @param {number[]} seats */
  boundsOf(seats) {
    const [xs, ys] = [this.x, this.y].map((all) => seats.map((seat) => all[seat]));
    return boundsOf(xs, ys);
  }

  /** @param {number} seat */
  kindOf(seat) {
    return this.kinds[this.seats.kind[seat]];
  }

  /** @param {number} seat */
  sectionOf(seat) {
    return this.sections[this.seats.section[seat]];
  }

  /**
   * The seat, and the other of its pair. Couple seats pair up from the start of their stretch.
   * @param {number} seat
   */
  soldWith(seat) {
    if (this.kindOf(seat) !== "couple") return [seat];
    let start = seat;
    while (this.seats.joins_next[start - 1] && this.kindOf(start - 1) === "couple") start -= 1;
    const first = seat - ((seat - start) % 2);
    return [first, first + 1].filter((one) => one < this.count);
  }

  /**
   * Such as "Stalls · Row A, Seat 7".
   * @param {string} id
   */
  nameOf(id) {
    const seat = this.indexOf(id);
    return seat < 0 ? id : this.nameAt(seat);
  }

  /** @param {number} seat */
  nameAt(seat) {
    const [row, number] = [this.seats.row[seat], this.seats.number[seat]];
    const place = row ? t("place", { row, number }) : number;
    return [this.sectionOf(seat), place].filter(Boolean).join(" · ");
  }
}

/** @type {Map<number, Promise<Layout>>} */
const loaded = new Map();

/** @param {number} planId */
export function loadLayout(planId) {
  const layout =
    loaded.get(planId) ??
    publicApi.get(path`/v1/layouts/${planId}`).then((json) => new Layout(json));
  loaded.set(planId, layout);
  layout.catch(() => loaded.delete(planId));
  return layout;
}
