// Lays out the FlatBuffers of requests. Offsets only point forward, so whatever a table holds is
// appended after it.

/** @import { Seating } from "./plans.js" */

const USUAL_BYTES = 1 << 18;
// Where the parts of a Request are. The frame begins with its size and the offset of the table.
const [TABLE, BODY, ID, TIMEOUT, TYPE, END] = [24, 28, 32, 40, 48, 52];
const VTABLE_BYTES = 12;
const SLOTS = [ID, TYPE, BODY, TIMEOUT];

/** @param {number} code Of a hexadecimal digit. */
const nibble = (code) => (code & 15) + 9 * (code >> 6);

/** Gathers frames for one write. `view` changes when they grow, and is zero where not written. */
export class Writer {
  #bytes = Buffer.alloc(USUAL_BYTES);
  view = new DataView(this.#bytes.buffer);
  /** Of the last frame. */
  #start = 0;
  #end = 0;
  /** @type {Seating[]} */
  #seatings = [];
  #seated = 0;
  #showing = "";

  /**
   * Starts a frame, and gives the place of its body's offset.
   * @param {number} type @param {number} id @param {number} timeoutMs @param {Seating[]} seatings
   */
  begin(type, id, timeoutMs, seatings) {
    const start = (this.#start = this.#append(0, 8, 8));
    const table = this.table(start + 4, VTABLE_BYTES, END - TABLE);
    for (let slot = 0; slot < SLOTS.length; slot++) {
      this.view.setUint16(table - VTABLE_BYTES + 4 + 2 * slot, SLOTS[slot] - TABLE, true);
    }
    this.view.setUint8(start + TYPE, type);
    this.long(start + ID, id);
    this.long(start + TIMEOUT, timeoutMs);
    this.#seatings = seatings;
    this.#seated = 0;
    return start + BODY;
  }

  /** Ends the frame, and gives its size. */
  finish() {
    const size = this.#append(0, 8, 0) - this.#start;
    this.view.setUint32(this.#start, size - 4, true);
    return size;
  }

  /** Takes back the last frame, whole or not. */
  undo() {
    this.#bytes.fill(0, this.#start, this.#end);
    this.#end = this.#start;
  }

  /** Gives all the frames, and starts afresh. */
  take() {
    const frames = Buffer.from(this.#bytes.subarray(0, this.#end));
    this.#start = 0;
    this.undo();
    if (this.#bytes.length > USUAL_BYTES) this.#resize(USUAL_BYTES);
    return frames;
  }

  /** Moves on to the next part that names seats, and gives its plan's id.
   * @param {{ showing?: string }} part */
  nextSeating(part) {
    this.#showing = part.showing ?? "";
    return this.#seatings[this.#seated++].planId;
  }

  /** @param {number} at @param {string[]} seats */
  seats(at, seats) {
    const indexes = seats.length ? this.#seatings[this.#seated - 1].find(seats, this.#showing) : [];
    const first = this.vector(at, indexes.length, 4);
    for (let i = 0; i < indexes.length; i++) this.view.setUint32(first + 4 * i, indexes[i], true);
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
