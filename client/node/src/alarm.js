/** @import { Call } from "./call.js" */

const MAX_CALLS = 256;

/** One timer for the calls of a burst, whose deadlines are within a millisecond. */
export class Alarm {
  /** @type {Alarm | undefined} */
  static #latest;
  /** @type {(Call | undefined)[]} */
  #calls = [];
  #open = 0;
  #at;
  #timer;

  /** @param {number} at @param {boolean} keepsAlive Whether the process must wait for it. */
  constructor(at, keepsAlive) {
    this.#at = at;
    const ring = () => this.#calls.forEach((call) => call?.expire());
    this.#timer = setTimeout(ring, Math.ceil(at - performance.now()) + 1);
    if (!keepsAlive) this.#timer.unref();
  }

  /** One that keeps the process alive. @param {number} at */
  static shared(at) {
    const latest = Alarm.#latest;
    const hasRoom = latest && latest.#open > 0 && latest.#calls.length < MAX_CALLS;
    return hasRoom && Math.abs(at - latest.#at) < 1
      ? latest
      : (Alarm.#latest = new Alarm(at, true));
  }

  /** Gives the place for `remove`. @param {Call} call */
  add(call) {
    this.#open++;
    return this.#calls.push(call) - 1;
  }

  /** @param {number} place */
  remove(place) {
    this.#calls[place] = undefined;
    if (--this.#open === 0) clearTimeout(this.#timer);
  }
}
