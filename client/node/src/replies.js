// Reads replies, through the generated READERS. A field that they do not know is never looked at.

import { BadReply, Refused, toJSON } from "./errors.js";
import * as api from "./generated/api.js";
import { ENUMS, nameOf, OPERATIONS, READERS } from "./generated/wire.js";
import { SeatStates } from "./seat_states.js";
import { readUuid } from "./uuid.js";

/**
 * @import { Refusal, Status } from "./index.js"
 * @import { Seating } from "./plans.js"
 * @typedef {(table: Cursor) => any} Reader
 * @typedef {{ known(planId: number): Seating | undefined }} KnownPlans
 */

const REFUSAL_NUMBER = 1;
const LAST_DATE = 8.64e15;

/** The error of the status's own class. @param {Status} status @param {Partial<Refusal>} facts */
export function refusal(status, facts) {
  const name = status.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
  /** @type {typeof Refused} */
  const Kind = Reflect.get(api, name) ?? Refused;
  return new Kind(status, facts);
}

/** A DataView throws a RangeError for whatever lies outside the frame. @param {unknown} error */
const asBadReply = (error) =>
  error instanceof RangeError ? new BadReply("a reply is damaged") : error;

/** A frame whose envelope has been read. */
export class Reply {
  /** @type {KnownPlans | undefined} */
  plans;
  /** That of the latest table to have one. */
  planId = 0;
  /** The plans that the last `decode` lacked. @type {Set<number> | undefined} */
  missing;

  /** @param {Buffer} bytes @param {number} start @param {number} size */
  constructor(bytes, start, size) {
    this.bytes = bytes;
    this.start = start;
    this.size = size;
    this.view = new DataView(bytes.buffer, bytes.byteOffset + start, size);
    try {
      this.envelope = new Cursor(this, 4 + this.view.getUint32(4, true), 0);
      this.id = this.envelope.duration(0);
      this.status = /** @type {Status} */ (nameOf(ENUMS.Status, this.envelope.ushort(1)));
    } catch (error) {
      throw asBadReply(error);
    }
  }

  /** Gives the answer, or a Refused. Throws BadReply.
   * @param {string} operation @param {KnownPlans} [plans] */
  decode(operation, plans) {
    const { answer, answerNumber } = OPERATIONS[operation];
    this.plans = plans;
    this.planId = 0;
    this.missing = undefined;
    try {
      const type = this.envelope.at(3) && this.envelope.ubyte(2);
      if (this.status !== "ok") {
        const facts = type === REFUSAL_NUMBER ? this.envelope.table(3, READERS.Refusal) : {};
        return refusal(this.status, facts);
      }
      if (type !== answerNumber) throw new BadReply(`the reply is no ${answer}`);
      return this.envelope.table(3, READERS[answer]);
    } catch (error) {
      throw asBadReply(error);
    }
  }

  seating() {
    const seating = this.plans?.known(this.planId);
    if (!seating && this.planId) (this.missing ??= new Set()).add(this.planId);
    return seating;
  }
}

/** The fields of a table by their slots, or the elements of a vector by their indexes. */
export class Cursor {
  /** @param {Reply} reply @param {number} place @param {number} stride 0 for a table. */
  constructor(reply, place, stride) {
    this.reply = reply;
    this.view = reply.view;
    this.place = place;
    this.stride = stride;
    this.vtable = stride ? 0 : place - this.view.getInt32(place, true);
    this.slots = stride ? 0 : (this.view.getUint16(this.vtable, true) >> 1) - 2;
  }

  /** The place of a value, or 0 if it is absent. @param {number} n */
  at(n) {
    if (this.stride) return this.place + n * this.stride;
    const offset = n < this.slots ? this.view.getUint16(this.vtable + 4 + 2 * n, true) : 0;
    return offset && this.place + offset;
  }

  /** @param {number} n */
  bool(n) {
    return this.ubyte(n) !== 0;
  }

  /** @param {number} n */
  ubyte(n) {
    const at = this.at(n);
    return at && this.view.getUint8(at);
  }

  /** @param {number} n */
  ushort(n) {
    const at = this.at(n);
    return at && this.view.getUint16(at, true);
  }

  /** @param {number} n */
  uint(n) {
    const at = this.at(n);
    return at && this.view.getUint32(at, true);
  }

  /** @param {number} n */
  ulong(n) {
    const at = this.at(n);
    return at ? this.view.getBigUint64(at, true) : 0n;
  }

  /** @param {number} n */
  float(n) {
    const at = this.at(n);
    return at && this.view.getFloat32(at, true);
  }

  /** @param {number} n */
  double(n) {
    const at = this.at(n);
    return at && this.view.getFloat64(at, true);
  }

  /** @param {number} n */
  duration(n) {
    const at = this.at(n);
    return at && this.view.getInt32(at + 4, true) * 2 ** 32 + this.view.getUint32(at, true);
  }

  /** @param {number} n */
  money(n) {
    const amount = this.duration(n);
    if (!Number.isSafeInteger(amount)) throw new BadReply("an amount is over the protocol's limit");
    return amount;
  }

  /** @param {number} n */
  time(n) {
    const time = this.duration(n);
    return time ? new Date(Math.max(-LAST_DATE, Math.min(time, LAST_DATE))) : null;
  }

  /** @param {number} n */
  uuid(n) {
    const at = this.at(n);
    return at ? readUuid(this.view, at) : null;
  }

  /** @param {number} n */
  string(n) {
    const first = this.#first(n, 1);
    const count = this.#count(first);
    const start = this.reply.start + first;
    return count ? this.reply.bytes.toString(undefined, start, start + count) : "";
  }

  /** A copy, which keeps no other reply in memory. @param {number} n */
  bytes(n) {
    const first = this.#first(n, 1);
    const start = this.reply.start + first;
    return new Uint8Array(this.reply.bytes.subarray(start, start + this.#count(first)));
  }

  /** @param {number} n */
  planId(n) {
    return (this.reply.planId = this.uint(n));
  }

  /** @param {number} n */
  seat(n) {
    return this.reply.seating()?.ids[this.uint(n)] ?? `#${this.uint(n)}`;
  }

  /** @param {number} n */
  area(n) {
    return this.reply.seating()?.plan.areas[this.uint(n)]?.name ?? `#${this.uint(n)}`;
  }

  /** @param {number} n */
  seatState(n) {
    return nameOf(ENUMS.SeatState, this.ubyte(n));
  }

  /** @param {number} n */
  seatStates(n) {
    const packed = this.bytes(n);
    const seating = packed.length ? this.reply.seating() : undefined;
    if (seating && packed.length * 4 < seating.ids.length) throw new RangeError();
    return seating ? new SeatStates(seating, packed) : null;
  }

  /** @param {number} n @param {Reader} read */
  table(n, read) {
    const at = this.at(n);
    return at ? read(new Cursor(this.reply, at + this.view.getUint32(at, true), 0)) : null;
  }

  /** @param {number} n @param {number} size @param {(vector: Cursor, i: number) => any} read */
  list(n, size, read) {
    const first = this.#first(n, size);
    const count = this.#count(first);
    if (!count) return [];
    const vector = new Cursor(this.reply, first, size);
    const values = new Array(count);
    for (let i = 0; i < count; i++) values[i] = read(vector, i);
    return values;
  }

  /** @param {number} n @param {Reader} read Of a key and a value. */
  map(n, read) {
    return Object.fromEntries(this.list(n, 4, (pairs, i) => Object.values(pairs.table(i, read))));
  }

  /** @param {object} table */
  withToJson(table) {
    return Object.defineProperty(table, "toJSON", { value: toJSON });
  }

  /** The place of a vector's first element, or 0. @param {number} n @param {number} size */
  #first(n, size) {
    const at = this.at(n);
    const first = at && at + this.view.getUint32(at, true) + 4;
    if (first + this.#count(first) * size > this.reply.size) throw new RangeError();
    return first;
  }

  /** @param {number} first */
  #count(first) {
    return first && this.view.getUint32(first - 4, true);
  }
}
