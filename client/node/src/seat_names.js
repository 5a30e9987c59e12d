// Reads seats as people type them, by the rules of client/cpp/seat_names.cpp.

/**
 * @import { Plan, Seat } from "./index.js"
 * @typedef {(message: string, seats: string[]) => never} Refuse
 * @typedef {{ prefix: string, number: bigint, suffix: string }} Numbered
 */

const WIDE_TO_PLAIN = 0xfee0;
const LONGEST_RANGE = 408;
// Most names are such. They take a short way, since the first slip has the whole plan read.
const PLAIN = /^[!-~]+(?: [!-~]+)*$/;

/** The spelling in which an import stores a name. @param {string} text */
function clean(text) {
  if (PLAIN.test(text)) return text;
  return text
    .replace(/[０-９Ａ-Ｚａ-ｚ－．]/g, (it) =>
      String.fromCharCode(it.charCodeAt(0) - WIDE_TO_PLAIN),
    )
    .replace(/[\u2010\u2011\u2212]/g, "-")
    .replace(/[\ufeff\u200b\u200e\u200f\u2060\xad]/g, "")
    .normalize("NFC")
    .replace(/\p{White_Space}+/gu, " ")
    .trim();
}

/** What all spellings of one name have in common. @param {string} text */
function folded(text) {
  // There is no case folding. Both ways round, ẞ, ß and ss meet, as do the two small sigmas.
  const caseless = PLAIN.test(text)
    ? text.toUpperCase()
    : clean(text).normalize("NFKC").toLowerCase().toUpperCase().normalize("NFKC");
  return caseless.replace(/[- \u2012-\u2015]/g, "_").replace(/[\u2018\u2019\u02bc]/g, "'");
}

/** @param {Seat} seat @param {string} number */
const inRow = ({ section, row }, number) =>
  clean([section, row, number].filter(Boolean).join("-").replaceAll(",", ""));

/** @param {Seat} seat @returns {Numbered | null} */
function numbered(seat) {
  const parts = /^(.*?)(\d+)(\D*)$/.exec(seat.number);
  return parts && { prefix: parts[1], number: BigInt(parts[2]), suffix: parts[3] };
}

/** For numbers with one prefix. @param {Numbered} one @param {Numbered} other */
const compare = (one, other) =>
  Number(one.number - other.number) ||
  Number(one.suffix > other.suffix) - Number(one.suffix < other.suffix);

export class SeatNames {
  /** The seats whose id, or section, row and number, fold to the key. @type {Map<string, number[]>} */
  #alike = new Map();
  #seats;

  /** @param {Plan} plan */
  constructor({ seats }) {
    this.#seats = seats;
    seats.forEach((seat, index) => {
      const label = inRow(seat, seat.number);
      for (const name of label === seat.id ? [label] : [seat.id, label]) {
        const key = folded(name);
        const alike = this.#alike.get(key);
        if (!alike) this.#alike.set(key, [index]);
        else if (alike.at(-1) !== index) alike.push(index);
      }
    });
  }

  /**
   * The indexes for a seat, a range or a list.
   * @param {string} typed @param {string} showing @param {Refuse} refuse
   */
  find(typed, showing, refuse) {
    const found = this.#findOne(typed, refuse);
    if (found.length) return found;
    const parts = clean(typed)
      .split(/[,;，；、]/)
      .map((part) => part.trim())
      .filter(Boolean);
    for (const part of parts.length ? parts : [typed]) {
      const one = this.#findOne(part, refuse);
      const more = one.length ? one : this.#findRange(part, refuse);
      if (!more.length) refuse(`${showing} has no seat ${part}`, [part]);
      for (const index of more) found.push(index);
      // So many have one twice, which the server refuses.
      if (found.length > this.#seats.length) break;
    }
    return found;
  }

  /** One index or none. @param {string} typed @param {Refuse} refuse @returns {number[]} */
  #findOne(typed, refuse) {
    const cleaned = clean(typed);
    const alike = (cleaned && this.#alike.get(folded(typed))) || [];
    /** @type {((seat: Seat) => boolean)[]} */
    const closestFirst = [
      (seat) => seat.id === cleaned,
      (seat) => seat.id === typed || inRow(seat, seat.number) === typed,
      (seat) => clean(seat.id) === cleaned || inRow(seat, seat.number) === cleaned,
      () => true,
    ];
    for (const matches of closestFirst) {
      const found = alike.filter((index) => matches(this.#seats[index]));
      if (found.length > 1) {
        const ids = found.map((index) => this.#seats[index].id);
        refuse(`'${typed}' could be the seat ${ids.join(" or ")}: give one of these ids`, ids);
      }
      if (found.length) return found;
    }
    return [];
  }

  /** @param {string} typed @param {Refuse} refuse */
  #findRange(typed, refuse) {
    if (typed.length > LONGEST_RANGE) return [];
    /** @type {Map<string, number[]>} */
    const readings = new Map();
    for (const sign of typed.matchAll(/(?=([-~～–—至]|\.\.| to | bis ))/g)) {
      const left = typed.slice(0, sign.index).trim();
      const right = typed.slice(sign.index + sign[1].length).trim();
      for (const first of right ? this.#findOne(left, refuse) : []) {
        // After A-1 a number is one of that row. After the id 17 it is another id.
        const ends = /^\d+$/.test(left) ? [right] : [right, inRow(this.#seats[first], right)];
        for (const last of ends.flatMap((end) => this.#findOne(end, refuse))) {
          const range = this.#between(first, last);
          if (range.length) readings.set(String(range), range);
        }
      }
    }
    const [range = [], other] = readings.values();
    if (!other) return range;
    const spans = [range, other].map((it) =>
      [it[0], it[it.length - 1]].map((index) => this.#seats[index].id).join(".."),
    );
    return refuse(`'${typed}' could be ${spans.join(" or ")}: list the seats`, [typed]);
  }

  /** @param {number} first @param {number} last */
  #between(first, last) {
    const seats = this.#seats;
    const [one, other] = [numbered(seats[first]), numbered(seats[last])];
    if (!one || !other || one.prefix !== other.prefix) return [];
    /** @param {number} index */
    const isInRow = (index) =>
      seats[index]?.row === seats[first].row && seats[index].section === seats[first].section;
    let index = first;
    while (isInRow(index - 1)) index--;
    const found = [];
    for (; isInRow(index); index++) {
      const own = numbered(seats[index]);
      if (own?.prefix === one.prefix && compare(own, one) * compare(own, other) <= 0) {
        found.push(index);
      }
    }
    return found.includes(last) ? found : [];
  }
}
