import { ENUMS } from "./generated/wire.js";

/**
 * @import { SeatState, SeatStates as Declared } from "./index.js"
 * @import { Seating } from "./plans.js"
 */

const STATES = /** @type {SeatState[]} */ (ENUMS.SeatState);

/**
 * It stays packed at two bits a seat, since a stadium's map may come twenty times a second.
 * @implements {Declared}
 */
export class SeatStates {
  #seating;
  #packed;

  /** @param {Seating} seating @param {Uint8Array} packed */
  constructor(seating, packed) {
    this.#seating = seating;
    this.#packed = packed;
    this.size = seating.ids.length;
  }

  /** @param {string} seat */
  get(seat) {
    const index = this.#seating.indexes.get(seat);
    return index === undefined ? undefined : this.#stateAt(index);
  }

  /** @returns {Iterator<[string, SeatState]>} */
  *[Symbol.iterator]() {
    for (const [index, seat] of this.#seating.ids.entries()) yield [seat, this.#stateAt(index)];
  }

  toJSON() {
    return Object.fromEntries(this);
  }

  /** A copy with these changes. @param {string[]} seats @param {SeatState[]} states */
  after(seats, states) {
    const packed = this.#packed.slice();
    seats.forEach((seat, i) => {
      const index = /** @type {number} */ (this.#seating.indexes.get(seat));
      const shift = (index & 3) * 2;
      packed[index >> 2] &= ~(3 << shift);
      packed[index >> 2] |= (STATES.indexOf(states[i]) & 3) << shift;
    });
    return new SeatStates(this.#seating, packed);
  }

  /** @param {number} index */
  #stateAt(index) {
    return STATES[(this.#packed[index >> 2] >> ((index & 3) * 2)) & 3];
  }
}
