// What a page reads from the server. A view asks for a value by its key, so it can never get the
// value of another key; and a value is read and kept fresh only for as long as a view asks for it.

import { afterDraws, redraw } from "./draw.js";

/**
 * @template T
 * @typedef {object} Reading
 * @property {T | undefined} value the last good answer
 * @property {unknown} error why the last try failed, or null
 * @property {boolean} stale the value is older than it should be, as when requests hang
 */

/**
 * @template T
 * @typedef {number | ((value: T) => number)} Pace the time between readings, which may depend on the last
 */

const USUAL_EVERY_MS = 5000;
const RETRY_MS = 2000;
const GRACE_MS = 4000;

/** @type {Set<Entry<any>>} */
const entries = new Set();

/** @template T */
class Entry {
  /** @type {T | undefined} */
  value;
  /** @type {unknown} */
  error = null;
  asked = true;
  #askedAt = -Infinity;
  #dueAt = 0;
  #reads = 0;
  #shown = 0;
  #underWay = 0;

  /**
   * @param {() => Promise<T>} load
   * @param {{everyMs: Pace<T>, whileHidden: boolean, dispose?: (value: T) => void}} options
   * @param {() => void} forget
   */
  constructor(load, options, forget) {
    this.load = load;
    this.options = options;
    this.forget = forget;
  }

  get #everyMs() {
    const { everyMs } = this.options;
    if (typeof everyMs === "number") return everyMs;
    return this.value === undefined ? USUAL_EVERY_MS : everyMs(this.value);
  }

  get stale() {
    const age = performance.now() - this.#askedAt;
    return this.value !== undefined && age > 2 * this.#everyMs + GRACE_MS;
  }

  async read() {
    const [number, askedAt] = [++this.#reads, performance.now()];
    this.#underWay += 1;
    const answer = await this.load().then(
      (value) => ({ value, error: null }),
      (/** @type {unknown} */ error) => ({ value: undefined, error }),
    );
    this.#underWay -= 1;
    // The answer to an earlier question must not replace that to a later one.
    if (number < this.#shown || !entries.has(this)) {
      if (answer.value !== undefined) this.options.dispose?.(answer.value);
      return;
    }
    [this.#shown, this.error] = [number, answer.error];
    if (!answer.error) [this.value, this.#askedAt] = [answer.value, askedAt];
    // A reading with a pace of its own keeps it, or a crowd would press hardest on a failing server.
    const isPaced = typeof this.options.everyMs !== "number" && this.value !== undefined;
    const wait = answer.error && !isPaced ? Math.min(RETRY_MS, this.#everyMs) : this.#everyMs;
    this.#dueAt = performance.now() + wait;
    redraw();
  }

  afterDraw() {
    if (!this.asked) {
      entries.delete(this);
      this.forget();
      if (this.value !== undefined) this.options.dispose?.(this.value);
      return;
    }
    this.asked = false;
    const resting = document.hidden && !this.options.whileHidden && this.#reads > 0;
    if (this.#underWay === 0 && !resting && performance.now() >= this.#dueAt) this.read();
  }
}

afterDraws(() => entries.forEach((entry) => entry.afterDraw()));

/**
 * Returns the function by which views ask for the value. Its arguments are the key, as JSON.
 * @template {unknown[]} Key
 * @template T
 * @param {(...key: Key) => Promise<T>} load must not give undefined
 * @param {object} [options]
 * @param {Pace<T>} [options.everyMs] Infinity for what never changes
 * @param {boolean} [options.whileHidden] whether a hidden tab goes on reading
 * @param {(value: T) => void} [options.dispose] for what is read once and must be closed
 * @returns {(...key: Key) => Reading<T>}
 */
export function remote(load, { everyMs = USUAL_EVERY_MS, whileHidden = false, dispose } = {}) {
  /** @type {Map<string, Entry<T>>} */
  const byKey = new Map();
  const options = { everyMs, whileHidden, dispose };
  return (...key) => {
    const name = JSON.stringify(key);
    const forget = () => byKey.delete(name);
    const entry = byKey.get(name) ?? new Entry(() => load(...key), options, forget);
    byKey.set(name, entry);
    entries.add(entry);
    entry.asked = true;
    return { value: entry.value, error: entry.error, stale: entry.stale };
  };
}

/** Reads afresh all that is shown and can change. Resolves once the answers are in. */
export function refresh() {
  const changing = [...entries].filter(({ options }) => options.everyMs !== Infinity);
  return Promise.all(changing.map((entry) => entry.read()));
}

addEventListener("online", refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
