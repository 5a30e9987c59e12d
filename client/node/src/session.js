// A series of connections, of which the servers let only the newest decide anything. It pipelines
// frames on that one, and sends the unanswered ones again, in order, on the next.

import { Backoff, SILENCE_MS } from "./backoff.js";
import { Call } from "./call.js";
import { Connection, OWN_ID, Silent } from "./connection.js";
import { NotDone, Refused } from "./errors.js";
import { ENUMS } from "./generated/wire.js";
import { Line } from "./line.js";
import { Store } from "./plans.js";
import { refusal } from "./replies.js";
import { writer } from "./requests.js";
import { newUuid } from "./uuid.js";

/**
 * @import { Welcome } from "./connection.js"
 * @import { ShardMap } from "./index.js"
 * @import { Reply } from "./replies.js"
 * @import { Settings } from "./settings.js"
 */

// A server reads 2048 ahead by default, and one is the heartbeat's. The rest wait here, where they
// are surely not done.
const MAX_IN_FLIGHT = 2047;
// Small enough for the server to work on one write while this process makes the next.
const FRAMES_A_WRITE = 256;
const TICK_MS = 250;
// Refusals of a hello that another connection may not meet.
const PASSING = ["too_many_connections", "timed_out", "busy", "not_leader", "no_quorum"];

export class Session {
  /** Calls under way. */
  pending = 0;
  #unsent = new Line();
  #inFlight = new Line();
  #lastId = OWN_ID;
  #hello = { session: newUuid(), attempt: 0, home: "" };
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
    if (this.pending >= this.#settings.maxPending) {
      throw new NotDone("overloaded", `${this.pending} calls are waiting for the server already`);
    }
    this.pending++;
  }

  /** @param {Call} call */
  send(call) {
    if (this.#isClosed) return call.fail(new NotDone("closed", "the client is closed"));
    call.id = ++this.#lastId;
    this.#unsent.add(call);
    if (!this.#connection && !this.#pause) this.#connect();
    else if (this.#unsent.size === FRAMES_A_WRITE) this.#flush();
    else this.#flushSoon();
  }

  /** One in flight keeps its place, which the server has yet to free. @param {Call} call */
  withdraw(call) {
    this.#unsent.remove(call);
  }

  /** Frees the place of a call that is over and past its deadline. @param {Call} call */
  giveUpOn(call) {
    const connection = this.#connection;
    if (!connection || call.line !== this.#inFlight) return;
    if (call.readsBefore !== connection.reads) {
      this.#inFlight.remove(call);
      this.#flushSoon();
    } else if (performance.now() - call.sentAt >= SILENCE_MS) {
      // Frames would otherwise pile up in the socket of a server that does not read. Until then the
      // deadline may just be short, and all other calls would pay for it with a resend.
      connection.end(new Silent("it did not answer"));
    }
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

  #calls() {
    return [...this.#inFlight.toArray(), ...this.#unsent.toArray()];
  }

  /** @param {Refused | NotDone} error */
  #failAll(error) {
    for (const call of this.#calls()) call.fail(error);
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
    /** @type {[Call, unknown][]} */
    const rejected = [];
    for (let call; (call = this.#unsent.first) && this.#inFlight.size < MAX_IN_FLIGHT;) {
      if (call.store !== this.store) {
        call.fail(new NotDone("other_store", "the server now holds other data"));
        continue;
      }
      try {
        checkSize(call, call.encode(now), connection.welcome);
        if (call.operation.changes) call.doubts++;
        call.readsBefore = connection.reads;
        call.sentAt = now;
        this.#inFlight.add(call);
      } catch (error) {
        writer.undo();
        this.#unsent.remove(call);
        rejected.push([call, error]);
      }
    }
    const frames = writer.take();
    if (frames.length) connection.write(frames);
    this.#ticker ??= this.#watch(connection);
    for (const [call, error] of rejected) call.settle(error);
  }

  /** @param {Reply} reply */
  #replied(reply) {
    const { id, status } = reply;
    // Sending a malformed frame again could never help, so that refusal is the oldest request's.
    const isOfOldest = id === 0 && status === "malformed_frame";
    const call = isOfOldest ? this.#inFlight.first : this.#inFlight.find(id);
    // An engine that routes has already tried the others.
    const lacksQuorum = status === "no_quorum" && !this.#connection?.welcome?.routes;
    if (status === "not_leader" || lacksQuorum || (id === 0 && !call)) {
      if (call?.doubts) call.doubts--;
      throw new Error(reply.decode("Hello").message);
    }
    this.#patienceMs = SILENCE_MS;
    this.#backoff.reset();
    if (!call) return;
    this.#inFlight.remove(call);
    call.replied(reply);
    if (this.#unsent.size) this.#flushSoon();
  }

  /** @param {Error} error */
  #ended(error) {
    const wasIdle = this.#connection?.welcome && !this.#inFlight.size && !this.#unsent.size;
    this.#connection = undefined;
    this.#stopWatching();
    for (const call of this.#calls()) {
      if (call.isOver) this.#inFlight.remove(call);
      else this.#unsent.add(call);
    }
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
      // Those that are over have no alarm left.
      const now = performance.now();
      for (const call of this.#inFlight.toArray()) {
        if (call.isOver && call.deadline < now) this.giveUpOn(call);
      }
    }, TICK_MS).unref();
  }

  #stopWatching() {
    clearInterval(this.#ticker);
    this.#ticker = undefined;
  }
}

/** @param {Call} call @param {number} size @param {Welcome} welcome */
function checkSize(call, size, { maxFrameBytes, role }) {
  if (size <= maxFrameBytes) return;
  // A role that cannot import plans has a lower limit, and then the role is the thing to fix.
  const needed = call.operation.role;
  if (ENUMS.Role.indexOf(role) < ENUMS.Role.indexOf(needed)) {
    const message = `this needs the role ${needed}, and the token has the role ${role}`;
    throw refusal("unauthorized", { message });
  }
  const message = `the request is over the limit of ${maxFrameBytes} bytes`;
  const facts = { message, limit: "max_frame_bytes", allowed: BigInt(maxFrameBytes) };
  throw refusal("frame_too_large", facts);
}
