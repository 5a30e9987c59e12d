import { randomFillSync } from "node:crypto";

const HEX = Buffer.from("0123456789abcdef");
const PLACES = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34];
const text = Buffer.alloc(36, "-");
const random = new DataView(new ArrayBuffer(16 * 1024));
let used = random.byteLength;

/** Gives null for all zeros, which mean none. @param {DataView} view @param {number} at */
export function readUuid(view, at) {
  let bits = 0;
  for (let i = 0; i < 16; i++) {
    const byte = view.getUint8(at + i);
    text[PLACES[i]] = HEX[byte >> 4];
    text[PLACES[i] + 1] = HEX[byte & 15];
    bits |= byte;
  }
  return bits ? text.toString() : null;
}

/** Of version 4. Node's randomUUID joins twenty strings, which costs a tenth of a whole lock. */
export function newUuid() {
  if (used === random.byteLength) {
    randomFillSync(random);
    used = 0;
  }
  const at = used;
  used += 16;
  random.setUint8(at + 6, (random.getUint8(at + 6) & 0x0f) | 0x40);
  random.setUint8(at + 8, (random.getUint8(at + 8) & 0x3f) | 0x80);
  return readUuid(random, at);
}
