// Seat ids, the indexes that stand for them on the wire, and the cache that knows which is which.

import { NotDone } from "./errors.js";
import { refusal } from "./replies.js";
import { SeatNames } from "./seat_names.js";

/**
 * @import { Plan } from "./index.js"
 * @typedef {(operation: string, request: object) => Promise<any>} Ask
 */

const CACHED_PLANS = 64;
const CACHED_NAMES = 10_000;

/** A whole plan, with its seats by id. It never changes. */
export class Seating {
  /** @type {SeatNames | undefined} */
  #names;

  /** @param {Plan} plan @param {number} planId What requests call it. */
  constructor(plan, planId = plan.planId) {
    this.plan = plan;
    this.planId = planId;
    this.ids = plan.seats.map((seat) => seat.id);
    this.indexes = new Map(this.ids.map((id, index) => [id, index]));
  }

  /**
   * The indexes for ids, or else for seats as people type them. Throws UnknownSeat.
   * @param {string[]} seats @param {string} showing @returns {number[]}
   */
  find(seats, showing) {
    const exact = seats.map((seat) => this.indexes.get(seat) ?? -1);
    if (!exact.includes(-1)) return exact;
    const names = (this.#names ??= new SeatNames(this.plan));
    /** @type {import("./seat_names.js").Refuse} */
    const refuse = (message, named) => {
      throw refusal("unknown_seat", { message, showing, planId: this.planId, seats: named });
    };
    return seats.flatMap((seat) => this.indexes.get(seat) ?? names.find(seat, showing, refuse));
  }
}

/**
 * Values that are fetched once, however many calls want them at a time.
 * @template K, V
 */
class Cache {
  /** @type {Map<K, V>} */
  known = new Map();
  /** @type {Map<K, Promise<V>>} */
  #coming = new Map();
  #limit;
  #fetch;

  /** @param {number} limit @param {(key: K) => Promise<V>} fetch */
  constructor(limit, fetch) {
    this.#limit = limit;
    this.#fetch = fetch;
  }

  /** @param {K} key @returns {V | Promise<V>} */
  get(key) {
    return this.known.get(key) ?? this.#coming.get(key) ?? this.#begin(key);
  }

  /** @param {K} key */
  #begin(key) {
    const coming = this.#fetch(key)
      .then((value) => {
        for (const oldest of this.known.keys()) {
          if (this.known.size < this.#limit) break;
          this.known.delete(oldest);
        }
        this.known.set(key, value);
        return value;
      })
      .finally(() => this.#coming.delete(key));
    this.#coming.set(key, coming);
    return coming;
  }
}

/** What is known of the data of one server, or of all shards. */
export class Store {
  /** One for each shard; none until a server has been reached. @type {(string | null)[]} */
  ids = [];

  /** @param {Ask} ask Sends a look-up that belongs to no caller, so that none can abort it. */
  constructor(ask) {
    /** @type {Cache<number, Seating>} */
    this.plans = new Cache(
      CACHED_PLANS,
      async (planId) => new Seating(await readPlan(ask, planId)),
    );
    /** The id of each showing's plan. @type {Cache<string, number>} */
    this.showings = new Cache(
      CACHED_NAMES,
      async (showing) => (await ask("GetShowing", { showing })).planId,
    );
    /** The first showing of each season. @type {Cache<string, string>} */
    this.seasons = new Cache(
      CACHED_NAMES,
      async (season) => (await ask("GetSeason", { season })).showings[0],
    );
    /** The id of a name's latest plan. @param {string} name @returns {Promise<number>} */
    this.latestPlan = async (name) => (await ask("GetPlan", { name })).planId;
  }

  /** Takes these ids if they are of the same data. Shards are only ever added.
   * @param {(string | null)[]} ids */
  adopt(ids) {
    const fits = ids.every((id, index) => index >= this.ids.length || id === this.ids[index]);
    if (fits && ids.length > this.ids.length) this.ids = ids;
    return fits;
  }
}

/** @param {Ask} ask @param {number} planId @param {Plan} [first] Its first page, if that has come. */
export async function readPlan(ask, planId, first) {
  /** @type {Plan} */
  const plan = first ?? (await ask("GetPlan", { planId }));
  while (plan.seats.length < plan.seatCount) {
    const page = await ask("GetPlan", { planId, firstSeat: plan.seats.length });
    if (!page.seats.length) throw new NotDone("bad_reply", "the server sent only part of a plan");
    plan.seats = plan.seats.concat(page.seats);
  }
  return plan;
}
