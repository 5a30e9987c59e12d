// The shorthands of a case, and the comparison of what it expects with what came.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";

const unitMs = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const isObject = (value) => typeof value === "object" && value !== null;

export class Variables {
  #values;
  #suffix;
  #now = Date.now();

  /** `suffix` keeps the names of this run from those of all others. */
  constructor(suffix, values = {}) {
    this.#suffix = suffix;
    this.#values = values;
  }

  set(name, value) {
    this.#values[name] = value;
  }

  /** A copy with the shorthands written out. */
  expand(value) {
    if (typeof value === "string") return this.#expandText(value);
    if (Array.isArray(value)) return value.map((each) => this.expand(each));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, this.expand(it)]));
  }

  /** Throws unless `actual` has all that `expected` has. Lists must be as long. */
  match(actual, expected, path = "") {
    const differs = () => `${path} is ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`;
    const check = (holds) => holds || assert.fail(differs());
    if (typeof expected === "string" && /^\?\w*$/.test(expected)) {
      check(actual && !/^[0.-]+$/.test(actual) && actual.length !== 0);
      return this.set(expected.slice(1), actual);
    }
    if (typeof expected === "string" && /^=\w+$/.test(expected)) {
      return this.match(actual, this.#values[expected.slice(1)], path);
    }
    if (!isObject(expected)) return check(actual === expected);
    if (expected.including) {
      return check(actual.some((each) => this.matches(each, expected.including)));
    }
    check(isObject(actual) && (!Array.isArray(expected) || actual.length === expected.length));
    for (const key of Object.keys(expected))
      this.match(actual[key], expected[key], `${path}.${key}`);
  }

  matches(actual, expected) {
    try {
      this.match(actual, expected);
      return true;
    } catch (error) {
      if (error instanceof assert.AssertionError) return false;
      throw error;
    }
  }

  #expandText(text) {
    const valueOf = (name) => this.#values[name] ?? assert.fail(`nothing has set $${name}`);
    if (/^\$\w+$/.test(text)) return valueOf(text.slice(1));
    text = text.replace(/\$(\w+)/g, (_, name) => valueOf(name));
    if (/^#\w+$/.test(text)) return (this.#values[text] ??= randomUUID());
    const [, count, unit] = /^([+-]\d+)([smhd])$/.exec(text) ?? [];
    if (unit) return this.#now + count * unitMs[unit];
    if (!text.startsWith("@")) return text;
    const [showing, ...seats] = text.replace(/^@(\p{L}+)/u, `$1${this.#suffix}`).split(" ");
    return seats.length > 0 ? [{ showing, seats }] : showing;
  }
}
