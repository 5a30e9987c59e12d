// Which address a session tries next, for how long, and when it gives up.

import { Silent } from "./connection.js";
import { parseAddress } from "./settings.js";

/**
 * @import { ShardMap } from "./index.js"
 * @import { Settings } from "./settings.js"
 */

const FIRST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 500;
/** An engine that says nothing for this long may be dead, and another may do. */
export const SILENCE_MS = 1000;
/** By this time a failover would be over, so a hello that still hangs may only be slow. */
const HURRY_MS = 4000;

export class Backoff {
  /** Why each address failed, since the last reply. @type {Map<string, string>} */
  #reasons = new Map();
  /** Those tried in this round. @type {Set<string>} */
  #tried = new Set();
  #pauseMs = FIRST_PAUSE_MS;
  #hurryUntil = 0;
  #setbackAt = 0;
  #isHurried = false;
  #wasCutShort = false;
  #settings;

  /** @param {Settings} settings */
  constructor(settings) {
    this.#settings = settings;
    this.addresses = settings.addresses;
    this.address = this.addresses[0];
  }

  get trouble() {
    return [...this.#reasons].map(([address, reason]) => `${address}: ${reason}`).join("; ");
  }

  /** The given addresses stay first: the map's may be out of reach from here. @param {ShardMap} map */
  learn(map) {
    const known = new Map(this.#settings.addresses.map((address) => [address.text, address]));
    for (const text of map.shards.flatMap((shard) => shard.addresses)) {
      const address = parseAddress(text);
      if (address) known.set(address.text, address);
    }
    this.addresses = [...known.values()];
  }

  /** Gives the time that a new connection to `address` has to be ready. */
  beginAttempt() {
    const now = performance.now();
    const { connectTimeoutMs } = this.#settings;
    if (now - this.#setbackAt > 2 * LONGEST_PAUSE_MS) this.reset();
    this.#hurryUntil ||= now + HURRY_MS;
    const hasChoice = this.addresses.length > 1;
    this.#isHurried = hasChoice && now < this.#hurryUntil && SILENCE_MS < connectTimeoutMs;
    return this.#isHurried ? SILENCE_MS : connectTimeoutMs;
  }

  reset() {
    if (!this.#hurryUntil) return;
    this.#reasons.clear();
    this.#tried.clear();
    this.#pauseMs = FIRST_PAUSE_MS;
    this.#hurryUntil = 0;
    this.#wasCutShort = false;
  }

  /**
   * Moves to the next address. Gives the pause before trying it, or undefined to give up.
   * @param {Error & { code?: string }} error @param {boolean} wasEverReached
   */
  setback(error, wasEverReached) {
    const now = (this.#setbackAt = performance.now());
    const { text } = this.address;
    this.#hurryUntil ||= now + HURRY_MS;
    this.#tried.add(text);
    this.#reasons.set(text, error.message || String(error.code));
    this.#wasCutShort ||= this.#isHurried && error instanceof Silent;

    const next = this.addresses.findIndex((address) => address.text === text) + 1;
    const inTurn = [...this.addresses.slice(next), ...this.addresses.slice(0, next)];
    const untried = inTurn.find((address) => !this.#tried.has(address.text));
    this.address = untried ?? inTurn[0];
    if (untried) return 0;

    this.#tried.clear();
    if (!wasEverReached) {
      // That is more likely a mistake than a restart.
      if (!this.#wasCutShort) return undefined;
      this.#hurryUntil = now;
      this.#wasCutShort = false;
    }
    const pauseMs = this.#pauseMs;
    this.#pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
    return pauseMs;
  }
}
