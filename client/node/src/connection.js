// One socket: it greets an engine, cuts its bytes into replies, and notices when it falls silent.

import { connect, isIP } from "node:net";
import { connect as connectTls } from "node:tls";
import { BadReply, Refused } from "./errors.js";
import { Reply } from "./replies.js";
import { encode, writer } from "./requests.js";

/**
 * @import { ShardMap } from "./index.js"
 * @import { Address, Settings } from "./settings.js"
 * @typedef {{ store: string | null, role: string, maxFrameBytes: number, shard: string,
 *   routes: boolean }} Welcome
 *
 * @typedef {object} Listener
 * @property {(welcome: Welcome, map?: ShardMap) => void} ready Again with each new map.
 * @property {(reply: Reply) => void} replied What it throws ends the connection.
 * @property {(error: Error) => void} ended Once, and nothing follows.
 */

/** Of the connection's own requests. */
export const OWN_ID = 1;
const MAX_WELCOME_BYTES = 4096;
const MAX_REPLY_BYTES = 64 << 20;
// A firewall forgets an idle connection without a word, and the next call would wait out its time.
const KEEP_ALIVE_MS = 30_000;

export class Silent extends Error {}

export class Connection {
  /** Set once calls may be sent. @type {Welcome | undefined} */
  welcome;
  /** How many times bytes have come. */
  reads = 0;
  awaitsMap = false;
  /** @type {Welcome | undefined} */
  #greeting;
  /** The start of a frame. @type {Buffer[]} */
  #chunks = [];
  /** How many more bytes that needs. */
  #lacking = 0;
  #isOver = false;
  #socket;
  #timer;
  #listener;

  /**
   * @param {Address} address @param {Settings["tls"]} tls @param {object} hello
   * @param {number} timeoutMs @param {Listener} listener
   */
  constructor({ host, port }, tls, hello, timeoutMs, listener) {
    this.#listener = listener;
    this.#timer = setTimeout(() => this.end(new Silent("it did not answer")), timeoutMs).unref();
    const servername = isIP(host) ? undefined : host;
    this.#socket = tls
      ? connectTls({ host, port, servername, ...tls, rejectUnauthorized: true })
      : connect({ host, port });
    this.#socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MS).unref();
    // The token must not leave before the certificate has been checked.
    this.#socket.once(tls ? "secureConnect" : "connect", () => {
      this.#ask("Hello", { protocolVersion: 1, route: true, ...hello });
    });
    this.#socket.on("data", (chunk) => {
      try {
        this.#read(chunk);
      } catch (error) {
        this.end(/** @type {Error} */ (error));
      }
    });
    this.#socket.on("error", (error) => this.end(error));
    this.#socket.on("close", () => this.end(new Error("the connection closed")));
  }

  /** @param {Buffer} bytes */
  write(bytes) {
    this.#socket.write(bytes);
  }

  /** The engine answers this itself, however long other shards take. */
  askForMap() {
    this.awaitsMap = true;
    this.#ask("GetShardMap", {});
  }

  /** @param {Error} error */
  end(error) {
    if (this.#isOver) return;
    this.#isOver = true;
    clearTimeout(this.#timer);
    this.#socket.destroy();
    this.#listener.ended(error);
  }

  /** @param {string} name @param {object} request */
  #ask(name, request) {
    encode(name, request, OWN_ID);
    this.write(writer.take());
  }

  /** @param {Buffer} chunk */
  #read(chunk) {
    this.reads++;
    this.#chunks.push(chunk);
    this.#lacking -= chunk.length;
    if (this.#lacking > 0) return;
    const bytes = this.#chunks.length > 1 ? Buffer.concat(this.#chunks) : chunk;
    for (let at = 0; !this.#isOver;) {
      const left = bytes.length - at;
      const size = left < 4 ? 4 : 4 + bytes.readUInt32LE(at);
      if (!this.#greeting && size > MAX_WELCOME_BYTES) {
        throw new BadReply("it does not answer like an Usher server: check the port");
      }
      if (size > MAX_REPLY_BYTES) throw new BadReply(`a reply of ${size} bytes is over the limit`);
      if (size > left) {
        this.#chunks = left ? [bytes.subarray(at)] : [];
        this.#lacking = size - left;
        return;
      }
      const reply = new Reply(bytes, at, size);
      at += size;
      if (this.welcome && reply.id !== OWN_ID) this.#listener.replied(reply);
      else this.#takeOwn(reply);
    }
  }

  /** @param {Reply} reply */
  #takeOwn(reply) {
    const answer = reply.decode(this.#greeting ? "GetShardMap" : "Hello");
    if (answer instanceof Refused) throw answer;
    const map = this.#greeting && answer;
    const welcome = (this.#greeting ??= answer);
    if (welcome.shard && !map) return this.askForMap();
    if (welcome.shard && !welcome.routes) {
      throw new BadReply(`its release, ${welcome.serverVersion}, does not route: upgrade it`);
    }
    clearTimeout(this.#timer);
    this.awaitsMap = false;
    this.welcome = welcome;
    this.#listener.ready(welcome, map);
  }
}
