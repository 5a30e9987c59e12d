// One call: its deadline and signal, the plans that it needs, and what its failure means.

import { Alarm } from "./alarm.js";
import { BadReply, NotDone, OutcomeUnknown, Refused } from "./errors.js";
import { OPERATIONS } from "./generated/wire.js";
import { Seating } from "./plans.js";
import { checkRequest, encode } from "./requests.js";

/**
 * @import { Line } from "./line.js"
 * @import { Store } from "./plans.js"
 * @import { Reply } from "./replies.js"
 * @import { Message } from "./requests.js"
 * @import { Session } from "./session.js"
 */

const LONGEST_WAIT_MS = 30_000;
// An engine that routes is told to give up this much sooner, so that its reason still arrives.
const REPLY_TIME_MS = 250;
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
  isOver = false;
  /** Of its latest frame. */
  id = 0;
  /** The connection's `reads` when that was sent. */
  readsBefore = 0;
  sentAt = 0;
  /** @type {Line | undefined} */
  line;
  /** @type {Call | undefined} */
  before;
  /** @type {Call | undefined} */
  after;
  /** The plan of each of `#seated`. @type {Seating[]} */
  #seatings = [];
  /** The parts of the request that name seats. @type {Message[]} */
  #seated = [];
  /** The cache may drop a plan that this call still needs. @type {Map<number, Seating> | undefined} */
  #fetched;
  /** @type {Set<Call> | undefined} */
  #sameSignal;
  /** @type {Alarm | undefined} */
  #alarm;
  #placeInAlarm = 0;
  #isLookUp = false;
  #detours = 0;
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
   * The alarms of callers' calls are all that keeps the process alive.
   * @param {number} timeoutMs @param {AbortSignal | undefined} signal @param {boolean} isLookUp
   */
  start(timeoutMs, signal, isLookUp) {
    if (signal?.aborted) throw aborted(signal);
    if (!isLookUp) this.#session.admit();
    this.deadline += timeoutMs + this.waitMs;
    this.#alarm = isLookUp ? new Alarm(this.deadline, false) : Alarm.shared(this.deadline);
    this.#placeInAlarm = this.#alarm.add(this);
    if (signal) this.#sameSignal = callsOf(signal).add(this);
    this.#isLookUp = isLookUp;
    const seatings = this.#knownSeatings();
    if (seatings) this.#send(seatings);
    else void this.#detour(async () => this.#send(await this.#lookUp(() => this.#fetchSeatings())));
  }

  /** Adds its frame to the writer, with the times that are left. @param {number} now */
  encode(now) {
    let { request } = this;
    // After a resend, the whole wait once more would outlast the deadline.
    const waitMs = Math.max(0, Math.ceil(this.startedAt + this.waitMs - now));
    if (this.waitMs) request = { ...request, waitMs };
    const leftMs = this.deadline - now;
    const timeoutMs = Math.max(1, Math.floor(leftMs - Math.min(REPLY_TIME_MS, leftMs / 2)));
    return encode(this.name, request, this.id, timeoutMs, this.#seatings);
  }

  /** @param {Reply} reply */
  replied(reply) {
    if (this.isOver) return;
    try {
      const answer = reply.decode(this.name, this);
      if (!reply.missing) return this.#weigh(answer);
      void this.#detour(async () => this.#weigh(await this.#lookUp(() => this.#reread(reply))));
    } catch (error) {
      this.fail(error);
    }
  }

  /** Takes the answer, or the error that stands for it. @param {unknown} answer */
  settle(answer) {
    if (!(answer instanceof Error)) return void (this.#end() && this.#resolve(answer));
    if (!(answer instanceof Refused)) return this.fail(answer);
    if (answer.status === "unreachable" || answer.status === "outcome_unknown") {
      return this.fail(new NotDone("unreachable", answer.message));
    }
    if (!this.#mayBeStale(answer)) return this.fail(answer);
    void this.#detour(() => this.#retryWithNewPlans(answer));
  }

  /** Ends it without an answer. It is not sent again. @param {unknown} error */
  fail(error) {
    if (!this.#end()) return;
    this.#session.withdraw(this);
    if (error instanceof BadReply) error = new NotDone("bad_reply", error.message);
    if (this.doubts && (error instanceof Refused || error instanceof NotDone)) {
      error = new OutcomeUnknown(this.name, this.request, error);
    }
    this.#reject(error);
  }

  /** @param {number} planId */
  known(planId) {
    return this.store.plans.known.get(planId) ?? this.#fetched?.get(planId);
  }

  expire() {
    const cause = this.#session.trouble;
    const span = Math.round(this.deadline - this.startedAt);
    this.fail(new NotDone("timeout", `no answer within ${span} ms${cause && `: ${cause}`}`));
    this.#session.giveUpOn(this);
  }

  /** Gives false if it had ended before. */
  #end() {
    if (this.isOver) return false;
    this.#alarm?.remove(this.#placeInAlarm);
    this.#sameSignal?.delete(this);
    if (!this.#isLookUp && !this.#detours) this.#session.pending--;
    return (this.isOver = true);
  }

  /** @param {Seating[]} seatings */
  #send(seatings) {
    this.#seatings = seatings;
    if (!this.isOver) this.#session.send(this);
  }

  /**
   * Runs steps that wait for look-ups. Those hold the call in memory even once it has been aborted,
   * so it counts as pending until they end.
   * @param {() => Promise<void>} steps
   */
  async #detour(steps) {
    this.#detours++;
    await steps().catch((error) => this.fail(error));
    if (--this.#detours === 0 && this.isOver && !this.#isLookUp) this.#session.pending--;
  }

  /** Settles it with the server's answer, noting what a refusal says of the tries so far.
   * @param {unknown} answer */
  #weigh(answer) {
    if (answer instanceof Refused && this.doubts && answer.status !== "outcome_unknown") {
      const isUnexamined = answer.status === "unreachable" || UNEXAMINED.includes(answer.status);
      this.doubts = isUnexamined || this.#mayBeStale(answer) ? this.doubts - 1 : 0;
    }
    this.settle(answer);
  }

  /** @param {Refused} refusal */
  #mayBeStale(refusal) {
    return this.#seated.length > 0 && MAY_BE_STALE.includes(refusal.status);
  }

  /** @param {Refused & { planId?: number }} refusal */
  async #retryWithNewPlans(refusal) {
    const tried = this.#seatings;
    for (const part of this.#seated) this.store.showings.known.delete(part.showing);
    // Each shard has its own id for a new plan, which only the refusal tells.
    const planId = this.request.plan && refusal.status === "plan_changed" && refusal.planId;
    const fresh = await this.#lookUp(async () =>
      planId ? [await this.store.plans.get(planId)] : this.#fetchSeatings(),
    );
    if (fresh.every((seating, index) => seating.planId === tried[index].planId)) throw refusal;
    this.#send(fresh);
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
        if (this.isOver || !(error instanceof NotDone && error.reason === "timeout")) throw error;
      }
    }
  }

  #knownSeatings() {
    const { known } = this.store.showings;
    const found = this.#seated.map((it) => !it.plan && this.known(known.get(it.showing) ?? 0));
    return found.every(Boolean) ? /** @type {Seating[]} */ (found) : undefined;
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
  async #reread(reply) {
    const fetched = (this.#fetched ??= new Map());
    for (;;) {
      for (const id of reply.missing ?? []) fetched.set(id, await this.store.plans.get(id));
      const answer = reply.decode(this.name, this);
      if (!reply.missing) return answer;
    }
  }
}
