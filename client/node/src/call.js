// One call: its deadline and signal, the plans that it needs, and what its failure means.

import { BadReply, NotDone, OutcomeUnknown, Refused } from "./errors.js";
import { OPERATIONS } from "./generated/wire.js";
import { Seating } from "./plans.js";
import { checkRequest, encode } from "./requests.js";

/**
 * @import { Store } from "./plans.js"
 * @import { Reply } from "./replies.js"
 * @import { Message } from "./requests.js"
 * @import { Session, Trip } from "./session.js"
 */

const LONGEST_WAIT_MS = 30_000;
// The server gives these before it looks whether it knows the request. After a resend they say
// nothing about the first try.
const UNEXAMINED = ["busy", "at_capacity", "unauthorized", "internal_error", "no_quorum"];
// With a plan that is out of date, even a resend looks like another request.
const MAY_BE_STALE = ["plan_changed", "unknown_seat", "order_id_reused"];

/**
 * Each signal gets one listener, since Node warns of a leak at the eleventh.
 * @type {WeakMap<AbortSignal, Set<Call>>}
 */
const callsBySignal = new WeakMap();

/** @param {AbortSignal} signal */
function callsOf(signal) {
  const known = callsBySignal.get(signal);
  if (known) return known;
  /** @type {Set<Call>} */
  const calls = new Set();
  callsBySignal.set(signal, calls);
  const abort = () => calls.forEach((call) => call.fail(aborted(signal)));
  signal.addEventListener("abort", abort, { once: true });
  return calls;
}

/** @param {AbortSignal} signal */
export const aborted = (signal) => new NotDone("aborted", "it was aborted", signal.reason);

export class Call {
  /** How many times a change was sent, and may have counted. */
  doubts = 0;
  /** @type {Trip | undefined} */
  #trip;
  /** The parts of the request that name seats. @type {Message[]} */
  #seated = [];
  /** The cache may drop a plan that this call still needs. @type {Map<number, Seating> | undefined} */
  #fetched;
  /** @type {Set<Call> | undefined} */
  #sameSignal;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  #isOver = false;
  #session;
  #resolve;
  #reject;

  /**
   * Throws if the request is not valid.
   * @param {Session} session @param {string} name @param {unknown} request
   * @param {(answer: any) => void} resolve @param {(error: unknown) => void} reject
   */
  constructor(session, name, request, resolve, reject) {
    this.name = name;
    this.request = checkRequest(name, request, this.#seated);
    this.operation = OPERATIONS[name];
    /** All its round trips must be with this data. @type {Store} */
    this.store = session.store;
    /** How long the server may hold its answer back. */
    this.waitMs = Math.max(0, Math.min(this.request.waitMs ?? 0, LONGEST_WAIT_MS));
    this.startedAt = this.deadline = performance.now();
    this.#session = session;
    this.#resolve = resolve;
    this.#reject = reject;
  }

  /**
   * The timers of callers' calls are all that keeps the process alive.
   * @param {number} timeoutMs @param {AbortSignal | undefined} signal @param {boolean} isLookUp
   */
  start(timeoutMs, signal, isLookUp) {
    if (signal?.aborted) throw aborted(signal);
    if (!isLookUp) this.#session.admit();
    this.deadline += timeoutMs + this.waitMs;
    this.#timer = setTimeout(Call.#expire, timeoutMs + this.waitMs, this);
    if (isLookUp) this.#timer.unref();
    if (signal) this.#sameSignal = callsOf(signal).add(this);
    void this.#run(isLookUp);
  }

  /** Ends it without an answer. @param {Refused | NotDone} error */
  fail(error) {
    if (!this.#end()) return;
    this.#reject(this.doubts ? new OutcomeUnknown(this.name, this.request, error) : error);
    if (this.#trip) this.#session.withdraw(this.#trip, error);
  }

  /** @param {number} planId */
  known(planId) {
    return this.store.plans.known.get(planId) ?? this.#fetched?.get(planId);
  }

  /** @param {Call} call */
  static #expire(call) {
    const cause = call.#session.trouble;
    const span = Math.round(call.deadline - call.startedAt);
    call.fail(new NotDone("timeout", `no answer within ${span} ms${cause && `: ${cause}`}`));
  }

  /** Gives false if it had ended before. */
  #end() {
    if (this.#isOver) return false;
    clearTimeout(this.#timer);
    this.#sameSignal?.delete(this);
    return (this.#isOver = true);
  }

  /** @param {boolean} isLookUp */
  async #run(isLookUp) {
    try {
      let seatings = this.#knownSeatings() ?? (await this.#lookUp(() => this.#fetchSeatings()));
      while (!this.#isOver) {
        let answer = this.#encode(seatings);
        if (!(answer instanceof Refused)) {
          /** @type {Reply} */
          const reply = await new Promise((resolve, reject) => {
            this.#trip = this.#session.send(this, answer, resolve, reject);
          });
          if (reply.status !== "ok") this.#weigh(reply.status);
          answer = reply.decode(this.name, this);
          if (reply.missing) answer = await this.#lookUp(() => this.#decodeWithPlans(reply));
        }
        if (!(answer instanceof Refused)) return void (this.#end() && this.#resolve(answer));
        seatings = await this.#afterRefusal(answer, seatings);
      }
    } catch (error) {
      if (error instanceof BadReply) this.fail(new NotDone("bad_reply", error.message));
      else if (error instanceof Refused || error instanceof NotDone) this.fail(error);
      else if (this.#end()) this.#reject(error);
    } finally {
      if (!isLookUp) this.#session.pending--;
    }
  }

  /** Gives the frame, or the refusal of a seat. @param {Seating[]} seatings @returns {any} */
  #encode(seatings) {
    try {
      return encode(this.name, this.request, seatings);
    } catch (error) {
      if (error instanceof Refused) return error;
      throw error;
    }
  }

  /** Notes what a refusal says of the tries so far. @param {string} status */
  #weigh(status) {
    if (!this.doubts || status === "outcome_unknown") return;
    const isOfLastTry = status === "unreachable" || UNEXAMINED.includes(status);
    this.doubts = isOfLastTry || status === "plan_changed" ? this.doubts - 1 : 0;
  }

  /**
   * Gives newer plans to try with, or else throws.
   * @param {Refused & { planId?: number }} refusal @param {Seating[]} tried
   */
  async #afterRefusal(refusal, tried) {
    if (refusal.status === "unreachable" || refusal.status === "outcome_unknown") {
      throw new NotDone("unreachable", refusal.message);
    }
    if (!tried.length || !MAY_BE_STALE.includes(refusal.status)) throw refusal;
    for (const part of this.#seated) this.store.showings.known.delete(part.showing);
    // Each shard has its own id for a new plan, which only the refusal tells.
    const planId = this.request.plan && refusal.status === "plan_changed" && refusal.planId;
    const fresh = await this.#lookUp(async () =>
      planId ? [await this.store.plans.get(planId)] : this.#fetchSeatings(),
    );
    if (fresh.every((seating, index) => seating.planId === tried[index].planId)) throw refusal;
    return fresh;
  }

  /**
   * A look-up that this call shares may run out of time before the call does.
   * @template T @param {() => Promise<T>} step
   */
  async #lookUp(step) {
    for (;;) {
      try {
        return await step();
      } catch (error) {
        if (this.#isOver || !(error instanceof NotDone && error.reason === "timeout")) throw error;
      }
    }
  }

  #knownSeatings() {
    const seatings = [];
    for (const part of this.#seated) {
      const seating = !part.plan && this.known(this.store.showings.known.get(part.showing) ?? 0);
      if (!seating) return undefined;
      seatings.push(seating);
    }
    return seatings;
  }

  async #fetchSeatings() {
    const seatings = [];
    for (const part of this.#seated) seatings.push(await this.#fetchSeating(part));
    return seatings;
  }

  /** @param {Message} part */
  async #fetchSeating(part) {
    const { store, request } = this;
    // A season's seats need a plan, which any one of its showings has.
    if (request.season) part.showing ||= await store.seasons.get(request.season);
    if (part.plan) return store.plans.get(await store.latestPlan(part.plan));
    try {
      return await store.plans.get(await store.showings.get(part.showing));
    } catch (error) {
      /** @type {Message[]} */
      const changes = request.changes ?? [];
      const added = changes.find(({ add }) => add?.name === part.showing)?.add;
      if (!added || !(error instanceof Refused)) throw error;
      // The shard that is to get the showing has an id of its own for the plan.
      return new Seating((await store.plans.get(await store.latestPlan(added.plan))).plan, 0);
    }
  }

  /** @param {Reply} reply */
  async #decodeWithPlans(reply) {
    const fetched = (this.#fetched ??= new Map());
    for (;;) {
      for (const id of reply.missing ?? []) fetched.set(id, await this.store.plans.get(id));
      const answer = reply.decode(this.name, this);
      if (!reply.missing) return answer;
    }
  }
}
