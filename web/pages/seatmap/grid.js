// Finds the seats in a rectangle without looking at the others.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

const MOST_CELLS_A_SIDE = 256;
const LEAST_CELL_SIZE = 4;

/**
 * @param {number} x
 * @param {number} y
 * @param {number} reach
 * @returns {Box}
 */
export const around = (x, y, reach) => ({
  left: x - reach,
  top: y - reach,
  right: x + reach,
  bottom: y + reach,
});

/** @type {(box: Box, x: number, y: number) => boolean} */
export const contains = ({ left, top, right, bottom }, x, y) =>
  x >= left && x <= right && y >= top && y <= bottom;

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * @param {ArrayLike<number>} xs
 * @param {ArrayLike<number>} ys
 * @returns {Box}
 */
export function boundsOf(xs, ys) {
  const box = around(xs[0] ?? 0, ys[0] ?? 0, 0);
  for (let at = 1; at < xs.length; at += 1) {
    box.left = Math.min(box.left, xs[at]);
    box.right = Math.max(box.right, xs[at]);
    box.top = Math.min(box.top, ys[at]);
    box.bottom = Math.max(box.bottom, ys[at]);
  }
  return box;
}

export class Grid {
  #xs;
  #ys;
  #cellSize;
  #columns;
  #rows;
  /** Cell c holds #seats[#starts[c]] up to #seats[#starts[c + 1]]. */
  #starts;
  #seats;

  /**
   * @param {Float32Array} xs
   * @param {Float32Array} ys
   */
  constructor(xs, ys) {
    this.#xs = xs;
    this.#ys = ys;
    this.bounds = boundsOf(xs, ys);
    const width = this.bounds.right - this.bounds.left;
    const height = this.bounds.bottom - this.bounds.top;
    this.#cellSize = Math.max(LEAST_CELL_SIZE, Math.max(width, height) / MOST_CELLS_A_SIDE);
    this.#columns = Math.floor(width / this.#cellSize) + 1;
    this.#rows = Math.floor(height / this.#cellSize) + 1;

    const cells = new Uint32Array(xs.length).map(
      (_, seat) => this.#row(ys[seat]) * this.#columns + this.#column(xs[seat]),
    );
    const starts = new Uint32Array(this.#columns * this.#rows + 1);
    for (let seat = 0; seat < cells.length; seat += 1) starts[cells[seat]] += 1;
    for (let cell = 1; cell < starts.length; cell += 1) starts[cell] += starts[cell - 1];
    this.#seats = new Uint32Array(xs.length);
    for (let seat = xs.length - 1; seat >= 0; seat -= 1) this.#seats[--starts[cells[seat]]] = seat;
    this.#starts = starts;
  }

  /** @param {number} x */
  #column(x) {
    return clamp(Math.floor((x - this.bounds.left) / this.#cellSize), 0, this.#columns - 1);
  }

  /** @param {number} y */
  #row(y) {
    return clamp(Math.floor((y - this.bounds.top) / this.#cellSize), 0, this.#rows - 1);
  }

  /**
   * @param {Box} box
   * @param {(seat: number) => void} visit
   */
  each({ left, top, right, bottom }, visit) {
    const [first, last, lastRow] = [this.#column(left), this.#column(right), this.#row(bottom)];
    for (let row = this.#row(top); row <= lastRow; row += 1) {
      const end = this.#starts[row * this.#columns + last + 1];
      for (let at = this.#starts[row * this.#columns + first]; at < end; at += 1) {
        const seat = this.#seats[at];
        const x = this.#xs[seat];
        const y = this.#ys[seat];
        if (x >= left && x <= right && y >= top && y <= bottom) visit(seat);
      }
    }
  }

  /**
   * The seat within `reach` that costs least, or -1.
   * @param {number} x
   * @param {number} y
   * @param {number} reach
   * @param {(dx: number, dy: number) => number} [cost] Infinity rules a seat out
   */
  nearest(x, y, reach, cost = Math.hypot) {
    let [best, least] = [-1, Infinity];
    this.each(around(x, y, reach), (seat) => {
      const price = cost(this.#xs[seat] - x, this.#ys[seat] - y);
      if (price < least) [best, least] = [seat, price];
    });
    return best;
  }
}
