// A series of connections, of which the servers let only the newest decide anything. It pipelines
// frames on that one, and sends the unanswered ones again, in order, on the next.

import { randomUUID } from "node:crypto";
import { Backoff, SILENCE_MS } from "./backoff.js";
import { Call } from "./call.js";
import { Connection, OWN_ID, Silent } from "./connection.js";
import { NotDone, Refused } from "./errors.js";
import { ENUMS } from "./generated/wire.js";
import { Store } from "./plans.js";
import { refusal } from "./replies.js";
import { encode } from "./requests.js";
import { stamp } from "./writer.js";

/**
 * @import { Welcome } from "./connection.js"
 * @import { ShardMap } from "./index.js"
 * @import { Reply } from "./replies.js"
 * @import { Settings } from "./settings.js"
 *
 * @typedef {object} Trip A frame that awaits its reply.
 * @property {number} id
 * @property {Call} call
 * @property {Buffer} frame
 * @property {number} readsBefore The connection's `reads` when it was sent; -1 until then.
 * @property {boolean} isWithdrawn
 * @property {(reply: Reply) => void} resolve
 * @property {(error: Error) => void} reject
 */

// A server reads 2048 ahead by default, and one is the heartbeat's. The rest wait here, where they
// are surely not done.
const MAX_IN_FLIGHT = 2047;
const MAX_HELD_BYTES = 256 << 20;
// Small enough for the server to work on one write while this process makes the next.
const FRAMES_A_WRITE = 128;
const TICK_MS = 250;
// An engine that routes is told to give up this much sooner, so that its reason still arrives.
const REPLY_TIME_MS = 250;
// Refusals of a hello that another connection may not meet.
const PASSING = ["too_many_connections", "timed_out", "busy", "not_leader", "no_quorum"];

export class Session {
  /** Calls under way. */
  pending = 0;
  /** @type {Map<number, Trip>} */
  #unsent = new Map();
  /** @type {Map<number, Trip>} */
  #inFlight = new Map();
  #heldBytes = 0;
  #lastId = OWN_ID;
  #hello = { session: randomUUID(), attempt: 0, home: "" };
  /** @type {Connection | undefined} */
  #connection;
  /** @type {NodeJS.Timeout | undefined} */
  #pause;
  /** @type {NodeJS.Timeout | undefined} */
  #ticker;
  #patienceMs = SILENCE_MS;
  #isFlushDue = false;
  #isClosed = false;
  #settings;
  #backoff;

  /** @param {Settings} settings */
  constructor(settings) {
    this.#settings = settings;
    this.#backoff = new Backoff(settings);
    this.store = this.#newStore();
  }

  /** Why the latest connections failed, if they did. */
  get trouble() {
    return this.#backoff.trouble;
  }

  /** Counts a new call in `pending`, or throws. */
  admit() {
    if (this.pending >= this.#settings.maxPending || this.#heldBytes > MAX_HELD_BYTES) {
      throw new NotDone("overloaded", `${this.pending} calls are waiting for the server already`);
    }
    this.pending++;
  }

  /** @param {Call} call @param {Buffer} frame
   * @param {Trip["resolve"]} resolve @param {Trip["reject"]} reject */
  send(call, frame, resolve, reject) {
    if (this.#isClosed) throw new NotDone("closed", "the client is closed");
    const id = ++this.#lastId;
    /** @type {Trip} */
    const trip = { id, call, frame, readsBefore: -1, isWithdrawn: false, resolve, reject };
    this.#unsent.set(id, trip);
    this.#heldBytes += frame.length;
    if (!this.#connection && !this.#pause) this.#connect();
    else if (this.#unsent.size === FRAMES_A_WRITE) this.#flush();
    else this.#flushSoon();
    return trip;
  }

  /** It is not sent again. One in flight keeps its place, which the server has yet to free.
   * @param {Trip} trip @param {Error} error */
  withdraw(trip, error) {
    trip.isWithdrawn = true;
    this.#remove(this.#unsent, trip);
    trip.reject(error);
  }

  close() {
    const error = new NotDone("closed", "the client is closed");
    this.#isClosed = true;
    clearTimeout(this.#pause);
    this.#failAll(error);
    this.#connection?.end(error);
  }

  #newStore() {
    /** @type {Store} */
    const store = new Store(
      (name, request) =>
        new Promise((resolve, reject) => {
          const call = new Call(this, name, request, resolve, reject);
          call.store = store;
          call.start(this.#settings.lookUpTimeoutMs, undefined, true);
        }),
    );
    return store;
  }

  /** @param {Map<number, Trip>} trips @param {Trip} trip */
  #remove(trips, trip) {
    if (trips.delete(trip.id)) this.#heldBytes -= trip.frame.length;
  }

  /** @param {Refused | NotDone} error */
  #failAll(error) {
    for (const { call } of [...this.#inFlight.values(), ...this.#unsent.values()]) call.fail(error);
  }

  #connect() {
    this.#pause = undefined;
    if (!this.#unsent.size) return;
    const { token, tls } = this.#settings;
    this.#hello.attempt++;
    const timeoutMs = this.#backoff.beginAttempt();
    const hello = { ...this.#hello, token };
    this.#connection = new Connection(this.#backoff.address, tls, hello, timeoutMs, {
      ready: (welcome, map) => this.#ready(welcome, map),
      replied: (reply) => this.#replied(reply),
      ended: (error) => this.#ended(error),
    });
  }

  /** @param {Welcome} welcome @param {ShardMap} [map] */
  #ready(welcome, map) {
    const ids = map ? map.shards.map((shard) => shard.store) : [welcome.store];
    if (!this.store.adopt(ids)) (this.store = this.#newStore()).adopt(ids);
    if (map) this.#backoff.learn(map);
    this.#hello.home ||= welcome.shard;
    this.#flush();
  }

  /** All that is asked in one turn of the event loop leaves together. */
  #flushSoon() {
    if (this.#isFlushDue) return;
    this.#isFlushDue = true;
    process.nextTick(() => {
      this.#isFlushDue = false;
      this.#flush();
    });
  }

  #flush() {
    const connection = this.#connection;
    if (!connection?.welcome) return;
    const now = performance.now();
    const frames = [];
    for (const trip of this.#unsent.values()) {
      if (this.#inFlight.size >= MAX_IN_FLIGHT) break;
      const obstacle = this.#obstacle(trip, connection.welcome);
      if (obstacle) {
        trip.call.fail(obstacle);
        this.withdraw(trip, obstacle);
        continue;
      }
      frames.push(frameAt(trip, now));
      if (trip.call.operation.changes) trip.call.doubts++;
      trip.readsBefore = connection.reads;
      this.#unsent.delete(trip.id);
      this.#inFlight.set(trip.id, trip);
    }
    if (!frames.length) return;
    connection.write(frames.length > 1 ? Buffer.concat(frames) : frames[0]);
    this.#ticker ??= this.#watch(connection);
  }

  /** Why it cannot be sent, if it cannot. @param {Trip} trip @param {Welcome} welcome */
  #obstacle({ call, frame }, { maxFrameBytes, role }) {
    if (call.store !== this.store) {
      return new NotDone("other_store", "the server now holds other data, where seats may differ");
    }
    if (frame.length <= maxFrameBytes) return undefined;
    // A role that cannot import plans has a lower limit, and then the role is the thing to fix.
    const needed = call.operation.role;
    if (ENUMS.Role.indexOf(role) < ENUMS.Role.indexOf(needed)) {
      const message = `this needs the role ${needed}, and the token has the role ${role}`;
      return refusal("unauthorized", { message });
    }
    const message = `the request is over the limit of ${maxFrameBytes} bytes`;
    const facts = { message, limit: "max_frame_bytes", allowed: BigInt(maxFrameBytes) };
    return refusal("frame_too_large", facts);
  }

  /** @param {Reply} reply */
  #replied(reply) {
    const { id, status } = reply;
    // Sending a malformed frame again could never help, so that refusal is the oldest request's.
    const isOfOldest = id === 0 && status === "malformed_frame";
    const trip = isOfOldest ? this.#inFlight.values().next().value : this.#inFlight.get(id);
    // An engine that routes has already tried the others.
    const lacksQuorum = status === "no_quorum" && !this.#connection?.welcome?.routes;
    if (status === "not_leader" || lacksQuorum || (id === 0 && !trip)) {
      if (trip?.call.doubts) trip.call.doubts--;
      throw new Error(reply.decode("Hello").message);
    }
    this.#patienceMs = SILENCE_MS;
    this.#backoff.reset();
    if (!trip) return;
    this.#remove(this.#inFlight, trip);
    trip.resolve(reply);
    if (this.#unsent.size) this.#flushSoon();
  }

  /** @param {Error} error */
  #ended(error) {
    const wasIdle = this.#connection?.welcome && !this.#inFlight.size && !this.#unsent.size;
    this.#connection = undefined;
    this.#stopWatching();
    this.#unsent = new Map([...this.#inFlight, ...this.#unsent]);
    this.#inFlight.clear();
    for (const trip of this.#unsent.values())
      if (trip.isWithdrawn) this.#remove(this.#unsent, trip);
    if (wasIdle || this.#isClosed) return;

    const pauseMs = this.#backoff.setback(error, this.store.ids.length > 0);
    const isFinal = error instanceof Refused && !PASSING.includes(error.status);
    if (isFinal || pauseMs === undefined) {
      this.#failAll(isFinal ? error : new NotDone("unreachable", this.trouble, error));
      this.#backoff.reset();
    } else {
      this.#pause = setTimeout(() => this.#connect(), pauseMs).unref();
    }
  }

  /**
   * While replies are awaited, leaves an engine that has gone silent. It counts ticks and not time,
   * so that a busy event loop is not taken for a dead server.
   * @param {Connection} connection
   */
  #watch(connection) {
    let reads = connection.reads;
    let silentMs = 0;
    let sinceMapMs = 0;
    return setInterval(() => {
      if (!this.#inFlight.size) return this.#stopWatching();
      silentMs = connection.awaitsMap && reads === connection.reads ? silentMs + TICK_MS : 0;
      sinceMapMs += TICK_MS;
      reads = connection.reads;
      if (silentMs >= this.#patienceMs && this.#backoff.addresses.length > 1) {
        // It may only be slow, and so may the next.
        this.#patienceMs *= 2;
        return connection.end(new Silent("it is silent"));
      }
      if (connection.welcome?.routes && !connection.awaitsMap && sinceMapMs >= SILENCE_MS / 2) {
        sinceMapMs = 0;
        connection.askForMap();
      }
      this.#dropOverdue(connection);
    }, TICK_MS).unref();
  }

  #stopWatching() {
    clearInterval(this.#ticker);
    this.#ticker = undefined;
  }

  /** @param {Connection} connection */
  #dropOverdue(connection) {
    const now = performance.now();
    for (const trip of this.#inFlight.values()) {
      if (!trip.isWithdrawn || trip.call.deadline > now) continue;
      // Frames would otherwise pile up in the socket of a server that does not read.
      const isStuck = trip.readsBefore === connection.reads;
      if (isStuck) return connection.end(new Silent("it did not answer"));
      this.#remove(this.#inFlight, trip);
      this.#flushSoon();
    }
  }
}

/** The frame, with the times that are left. @param {Trip} trip @param {number} now */
function frameAt({ id, call, frame, readsBefore }, now) {
  if (call.waitMs && readsBefore >= 0) {
    // The whole wait once more would outlast the deadline.
    const waitMs = Math.max(0, Math.floor(call.startedAt + call.waitMs - now));
    frame = encode(call.name, { ...call.request, waitMs });
  }
  const leftMs = call.deadline - now;
  return stamp(frame, id, Math.max(1, Math.floor(leftMs - Math.min(REPLY_TIME_MS, leftMs / 2))));
}
