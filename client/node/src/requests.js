// Checks requests and writes them as frames, by the generated table REQUESTS.
//
// That gives each field a kind: one of KINDS, a table, STORAGE:ENUM, a [list], or a {map} of a
// table's two fields. Marks may follow it:
//   nullable  null stands for absent
//   new       a random id unless it is given
//   filter    an empty one would stand for everything
//   needed    an absent one would be an amount of zero

import { ENUMS, OPERATIONS, REQUESTS } from "./generated/wire.js";
import { newUuid } from "./uuid.js";
import { Writer } from "./writer.js";

/**
 * @import { Seating } from "./plans.js"
 * @typedef {{ number: number, role: string, answer: string, answerNumber: number,
 *   changes?: boolean, lists?: string }} Operation
 * @typedef {Record<string, any>} Message
 *
 * @typedef {object} Kind
 * @property {number} size What it takes in a table or a list.
 * @property {(value: any, seated: Message[]) => any} check Gives a copy that nobody else changes.
 * @property {(out: Writer, at: number, value: any) => void} write
 *
 * @typedef {{ kind: Kind, entry: number, offset: number, nullable: boolean, filter: boolean }} Field
 */

/** A bad value. Each table and list around it adds to the path. */
class Invalid extends Error {
  path = "";
  type = TypeError;
}

/** @param {string} wanted @param {unknown} value @returns {never} */
function expected(wanted, value) {
  const isNumber = typeof value === "number" || typeof value === "bigint";
  const shape = Array.isArray(value) ? "an array" : typeof value;
  const isShown = isNumber || value == null || typeof value === "boolean";
  throw new Invalid(`expected ${wanted}, not ${isShown ? value : shape}`);
}

/** @param {string} message @returns {never} */
function refuse(message) {
  throw Object.assign(new Invalid(message), { type: RangeError });
}

/** @param {unknown} error @param {string} step */
function within(error, step) {
  if (error instanceof Invalid) error.path = step + error.path;
  return error;
}

/** @param {any} value */
const isRecord = (value) =>
  value?.constructor === Object || Object.prototype.toString.call(value) === "[object Object]";

/** @param {string} wanted @param {number} least @param {number} most @returns {Kind["check"]} */
const whole = (wanted, least, most) => (value) => {
  if (!Number.isInteger(value)) expected(wanted, value);
  return value >= least && value <= most ? value : refuse(`${value} is not ${least} to ${most}`);
};

/** @param {unknown} value */
function text(value) {
  if (typeof value !== "string") expected("a string", value);
  return /\p{Surrogate}/u.test(value) ? refuse("it has half of a surrogate pair") : value;
}

/** @param {unknown} value */
const finite = (value) => (Number.isFinite(value) ? value : expected("a number", value));
const SAFE = Number.MAX_SAFE_INTEGER;
const UUID = /^(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32})$/i;

/** @type {(size: number, check: Kind["check"], write: Kind["write"]) => Kind} */
const kind = (size, check, write) => ({ size, check, write });
/** @type {Kind["write"]} */
const writeByte = (out, at, value) => out.view.setUint8(at, Number(value));
/** @type {Kind["write"]} */
const writeUint = (out, at, value) => out.view.setUint32(at, value, true);
/** @type {Kind["write"]} */
const writeLong = (out, at, value) => out.long(at, Number(value));
/** @type {Kind["write"]} */
const writeText = (out, at, value) => out.string(at, value);

/** @type {Record<string, Kind>} */
const KINDS = {
  bool: kind(1, (it) => (typeof it === "boolean" ? it : expected("true or false", it)), writeByte),
  ubyte: kind(1, whole("a whole number", 0, 0xff), writeByte),
  ushort: kind(2, whole("a whole number", 0, 0xffff), (out, at, value) =>
    out.view.setUint16(at, value, true),
  ),
  uint: kind(4, whole("a whole number", 0, 0xffffffff), writeUint),
  ulong: kind(
    8,
    (value) => {
      if (typeof value !== "bigint" && !Number.isSafeInteger(value)) expected("a bigint", value);
      return value >= 0 && value < 2n ** 64n ? value : refuse(`${value} does not fit in 64 bits`);
    },
    (out, at, value) => out.view.setBigUint64(at, BigInt(value), true),
  ),
  float: kind(4, finite, (out, at, value) => out.view.setFloat32(at, value, true)),
  double: kind(8, finite, (out, at, value) => out.view.setFloat64(at, value, true)),
  money: kind(8, whole("whole minor units, such as 4500 for 45.00", -SAFE, SAFE), writeLong),
  duration: kind(8, whole("whole milliseconds", -SAFE, SAFE), writeLong),
  time: kind(
    8,
    (value) => {
      if (Object.prototype.toString.call(value) !== "[object Date]") expected("a Date", value);
      return Number.isNaN(value.getTime()) ? refuse("the Date is invalid") : new Date(value);
    },
    writeLong,
  ),
  string: kind(4, text, writeText),
  // Payment providers write it in lower case.
  currency: kind(4, (value) => text(value).toUpperCase(), writeText),
  uuid: kind(
    16,
    (value) => (UUID.test(text(value)) ? value : refuse("it is not a UUID")),
    (out, at, value) => out.uuid(at, value),
  ),
  planId: kind(4, () => refuse("the client fills it in: leave it out"), writeUint),
};

/** @param {Kind} storage @param {string[]} names */
const enumOf = (storage, names) =>
  kind(
    storage.size,
    (value) => (names.includes(value) ? value : refuse(`it must be one of ${names.join(", ")}`)),
    (out, at, value) => storage.write(out, at, names.indexOf(value)),
  );

/** @param {Kind} element */
const listOf = (element) =>
  kind(
    4,
    (values, seated) => {
      if (!Array.isArray(values)) expected("an array", values);
      const copy = [];
      try {
        for (const value of values) copy.push(element.check(value, seated));
      } catch (error) {
        throw within(error, `[${copy.length}]`);
      }
      return copy;
    },
    (out, at, values) => {
      const first = out.vector(at, values.length, element.size);
      for (let i = 0; i < values.length; i++)
        element.write(out, first + i * element.size, values[i]);
    },
  );

// One entry may be a range, so they are not written one by one.
KINDS["[seat]"] = kind(4, listOf(KINDS.string).check, (out, at, seats) => out.seats(at, seats));

/** @param {string} pair A table of a key and a value. */
function mapOf(pair) {
  const [key, value] = Object.keys(REQUESTS[pair]);
  const list = listOf(kindNamed(pair));
  /** @param {Message} map */
  const pairs = (map) => Object.entries(map).map((one) => ({ [key]: one[0], [value]: one[1] }));
  const values = kindNamed(REQUESTS[pair][value]);
  return kind(
    4,
    (map, seated) => {
      if (!isRecord(map)) expected("a plain object", map);
      for (const name of Object.keys(map)) {
        try {
          values.check(map[text(name)], seated);
        } catch (error) {
          throw within(error, `.${name}`);
        }
      }
      return { ...map };
    },
    (out, at, map) => list.write(out, at, pairs(map)),
  );
}

/** @param {Message} message */
const namesSeats = (message) => message.seats?.length > 0 || message.seatPrices?.length > 0;

/** Each field has a fixed place, so that a table can be written in one pass, front to back. */
class Table {
  size = 4;
  /** @type {Map<string, Field>} */
  #fields = new Map();
  /** @type {string[]} */
  #newIds = [];
  /** @type {string[]} */
  #needed = [];
  /** @type {Field | undefined} */
  #planId;
  #bytes = 4;

  /** @param {Record<string, string>} fields */
  constructor(fields) {
    for (const [name, description] of Object.entries(fields)) {
      const [kindName, ...marks] = description.split(" ");
      const kind = kindNamed(kindName);
      const alignment = Math.min(kind.size, 8);
      const offset = Math.ceil(this.#bytes / alignment) * alignment;
      const [nullable, filter] = [marks.includes("nullable"), marks.includes("filter")];
      const field = { kind, entry: 4 + 2 * this.#fields.size, offset, nullable, filter };
      this.#fields.set(name, field);
      this.#bytes = offset + kind.size;
      if (marks.includes("new")) this.#newIds.push(name);
      if (marks.includes("needed")) this.#needed.push(name);
      if (kindName === "planId") this.#planId = field;
    }
  }

  /** @param {Message} message @param {Message[]} seated */
  check(message, seated) {
    if (!isRecord(message)) expected("an object", message);
    /** @type {Message} */
    const copy = {};
    let name = "";
    try {
      for (name in message) {
        const field = this.#fields.get(name);
        const value = message[name];
        if (!field) throw new Invalid(`no such field: there are ${[...this.#fields.keys()]}`);
        if (field.filter && (value == null || value.length === 0)) {
          refuse("it is empty: leave it out if you mean all");
        }
        if (value === undefined) continue;
        copy[name] = value === null && field.nullable ? null : field.kind.check(value, seated);
      }
      for (name of this.#needed) if (copy[name] === undefined) throw new Invalid("it is missing");
    } catch (error) {
      throw within(error, `.${name}`);
    }
    for (name of this.#newIds) copy[name] ??= newUuid();
    if (this.#planId && namesSeats(copy)) seated.push(copy);
    return copy;
  }

  /** @param {Writer} out @param {number} at @param {Message} message */
  write(out, at, message) {
    const vtableBytes = 4 + 2 * this.#fields.size;
    const table = out.table(at, vtableBytes, this.#bytes);
    const vtable = table - vtableBytes;
    if (this.#planId && namesSeats(message)) {
      out.view.setUint16(vtable + this.#planId.entry, this.#planId.offset, true);
      writeUint(out, table + this.#planId.offset, out.nextSeating(message));
    }
    for (const name in message) {
      const value = message[name];
      if (value === null) continue;
      const field = /** @type {Field} */ (this.#fields.get(name));
      out.view.setUint16(vtable + field.entry, field.offset, true);
      field.kind.write(out, table + field.offset, value);
    }
  }
}

/** @param {string} name @returns {Kind} */
function kindNamed(name) {
  const known = KINDS[name];
  if (known) return known;
  if (name[0] === "[") return listOf(kindNamed(name.slice(1, -1)));
  if (name[0] === "{") return mapOf(name.slice(1, -1));
  const [storage, names] = name.split(":");
  return (KINDS[name] = names ? enumOf(KINDS[storage], ENUMS[names]) : new Table(REQUESTS[name]));
}

/**
 * The server takes no tickets or seats for all of them, but an empty list is more likely a slip.
 * @param {string} name @param {Message} request
 */
function checkAll(name, request) {
  if (name === "RefundOrder") {
    const namesTickets = Boolean(request.items?.length || request.codes?.length);
    if (namesTickets === Boolean(request.all)) refuse("either name tickets, or say all: true");
  } else if (name === "UnblockSeats" && !request.all) {
    const namesPlaces = request.items?.some(
      (/** @type {Message} */ it) => namesSeats(it) || it.area,
    );
    if (!namesPlaces) refuse("name places, or say all: true to end the allocation");
  }
}

/**
 * Gives a copy of the request with its new ids, or throws a TypeError or RangeError.
 * @param {string} name @param {unknown} request
 * @param {Message[]} seated Gets the parts of the copy that name seats.
 * @returns {Message}
 */
export function checkRequest(name, request, seated) {
  if (!Object.hasOwn(OPERATIONS, name)) throw new TypeError(`there is no operation ${name}`);
  try {
    const copy = kindNamed(name).check(request, seated);
    checkAll(name, copy);
    return copy;
  } catch (error) {
    throw error instanceof Invalid
      ? new error.type(`${name}${error.path}: ${error.message}`)
      : error;
  }
}

/** All clients share it, so whoever encodes must `take` before anything else runs. */
export const writer = new Writer();

/**
 * Adds the frame of a checked request to `writer`, and gives its size. Throws UnknownSeat.
 * @param {string} name @param {Message} request @param {number} id
 * @param {Seating[]} seatings The plan of each part that names seats.
 */
export function encode(name, request, id, timeoutMs = 0, seatings = []) {
  const body = writer.begin(OPERATIONS[name].number, id, timeoutMs, seatings);
  kindNamed(name).write(writer, body, request);
  return writer.finish();
}
