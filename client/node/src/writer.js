// Lays out the FlatBuffer of a request. Offsets only point forward, so whatever a table holds is
// appended after it.

/** @import { Seating } from "./plans.js" */

const USUAL_BYTES = 1 << 16;
// Where the parts of a Request are. The frame begins with its size and the offset of the table.
const [TABLE, BODY, ID, TIMEOUT, TYPE, END] = [24, 28, 32, 40, 48, 52];
const ENVELOPE = Buffer.alloc(END);
ENVELOPE.writeUInt32LE(TABLE - 4, 4);
ENVELOPE.set([12, 0, END - TABLE], TABLE - 12);
[ID, TYPE, BODY, TIMEOUT].forEach((at, slot) => (ENVELOPE[TABLE - 8 + 2 * slot] = at - TABLE));
ENVELOPE[TABLE] = 12;

/** Fills in what differs each time that a frame is sent.
 * @param {Buffer} frame @param {number} id @param {number} timeoutMs */
export function stamp(frame, id, timeoutMs) {
  frame.writeUIntLE(id, ID, 6);
  frame.writeUInt32LE(timeoutMs, TIMEOUT);
  return frame;
}

/** @param {number} code Of a hexadecimal digit. */
const nibble = (code) => (code & 15) + 9 * (code >> 6);

/** One frame at a time. `view` changes when the frame grows, and is zero where not written. */
export class Writer {
  #bytes = Buffer.alloc(USUAL_BYTES);
  view = new DataView(this.#bytes.buffer);
  #end = 0;
  /** @type {Seating[]} */
  #seatings = [];
  #seated = 0;
  #showing = "";

  /** Gives the place of the body's offset. @param {number} type @param {Seating[]} seatings */
  begin(type, seatings) {
    this.#bytes.fill(0, END, this.#end);
    this.#bytes.set(ENVELOPE);
    this.#bytes[TYPE] = type;
    this.#end = END;
    this.#seatings = seatings;
    this.#seated = 0;
    return BODY;
  }

  finish() {
    this.#append(0, 8, 0);
    this.view.setUint32(0, this.#end - 4, true);
    const frame = Buffer.allocUnsafe(this.#end);
    this.#bytes.copy(frame, 0, 0, this.#end);
    if (this.#bytes.length > USUAL_BYTES) {
      this.#end = 0;
      this.#resize(USUAL_BYTES);
    }
    return frame;
  }

  /** Moves on to the next part that names seats, and gives its plan's id.
   * @param {{ showing?: string }} part */
  nextSeating(part) {
    this.#showing = part.showing ?? "";
    return this.#seatings[this.#seated++].planId;
  }

  /** @param {string} seat */
  indexOf(seat) {
    return this.#seatings[this.#seated - 1].indexOf(seat, this.#showing);
  }

  /** Appends an empty vtable and its table, and gives the table's place.
   * @param {number} at @param {number} vtableBytes @param {number} bytes */
  table(at, vtableBytes, bytes) {
    const table = this.#append(vtableBytes, 8, bytes);
    this.view.setUint32(at, table - at, true);
    this.view.setUint16(table - vtableBytes, vtableBytes, true);
    this.view.setUint16(table - vtableBytes + 2, bytes, true);
    this.view.setInt32(table, vtableBytes, true);
    return table;
  }

  /** Gives the place of the first element.
   * @param {number} at @param {number} count @param {number} size */
  vector(at, count, size, extraBytes = 0) {
    const first = this.#append(4, size < 8 ? 4 : 8, count * size + extraBytes);
    this.view.setUint32(at, first - 4 - at, true);
    this.view.setUint32(first - 4, count, true);
    return first;
  }

  /** @param {number} at @param {string} text */
  string(at, text) {
    // For a short name, a loop is quicker than a call of Node's encoder.
    let codes = text.length > 64 ? 0x80 : 0;
    for (let i = 0; codes < 0x80 && i < text.length; i++) codes |= text.charCodeAt(i);
    const first = this.vector(at, codes < 0x80 ? text.length : Buffer.byteLength(text), 1, 1);
    const bytes = this.#bytes;
    if (codes >= 0x80) bytes.write(text, first);
    else for (let i = 0; i < text.length; i++) bytes[first + i] = text.charCodeAt(i);
  }

  /** @param {number} at @param {number} value */
  long(at, value) {
    this.view.setUint32(at, value >>> 0, true);
    this.view.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
  }

  /** @param {number} at @param {string} text */
  uuid(at, text) {
    for (let i = 0; i < text.length; i += 2) {
      if (text[i] === "-") i++;
      this.#bytes[at++] = (nibble(text.charCodeAt(i)) << 4) | nibble(text.charCodeAt(i + 1));
    }
  }

  /** Makes room around an aligned place, and gives that place.
   * @param {number} before @param {number} alignment @param {number} after */
  #append(before, alignment, after) {
    const at = Math.ceil((this.#end + before) / alignment) * alignment;
    if (at + after > this.#bytes.length) this.#resize(2 * (at + after));
    this.#end = at + after;
    return at;
  }

  /** @param {number} size */
  #resize(size) {
    const bytes = Buffer.alloc(size);
    this.#bytes.copy(bytes, 0, 0, this.#end);
    this.#bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }
}
