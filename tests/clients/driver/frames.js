// Frames by way of flatc, which owes nothing to any client. The schema that it is given stands for a
// later release: each table has the text `later`, and each enum the value `later`.

import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { formOf, isList, namesOf, tables } from "./schema.js";

const schemas = fileURLToPath(new URL("../../../schemas", import.meta.url));

function laterSchema(text) {
  return text
    .replace(/\/\/.*/g, "")
    .replace(/^(table \w+\s*(?:\([^)]*\))?\s*\{[^}]*)\}/gm, "$1 later: string; }")
    .replace(/^(enum [^}]*?),?\s*\}/gm, "$1, later }");
}

export class Frames {
  #folder;
  #made = new Map();

  constructor(folder) {
    this.#folder = folder;
    const copy = join(folder, "schemas");
    cpSync(schemas, copy, { recursive: true });
    const rewrite = (path) => {
      for (const entry of readdirSync(path, { withFileTypes: true })) {
        const file = join(path, entry.name);
        if (entry.isDirectory()) rewrite(file);
        if (file.endsWith(".fbs")) writeFileSync(file, laterSchema(readFileSync(file, "utf8")));
      }
    };
    rewrite(copy);
  }

  /** The frames of replies in flatc's JSON. Each has room for an id. */
  encode(replies) {
    const texts = replies.map((reply) => JSON.stringify({ id: 1, ...reply }));
    const key = texts.join();
    if (!this.#made.has(key)) {
      const flags = ["--binary", "--root-type", "usher.wire.Reply", "../schemas/usher.fbs"];
      this.#made.set(key, this.#convert(flags, texts, "json", "bin"));
    }
    return this.#made.get(key);
  }

  /** The bodies of requests in flatc's JSON, with numbers of over 15 digits as text. */
  async decode(frames) {
    const flags = ["--json", "--strict-json", "--raw-binary", "../schemas/usher.fbs", "--"];
    const texts = await this.#convert(flags, frames, "bin", "json");
    return texts.map((text) => JSON.parse(`${text}`.replace(/ (\d{16,})\b/g, '"$1"')).body);
  }

  async #convert(flags, contents, from, to) {
    const cwd = mkdtempSync(join(this.#folder, "frames-"));
    contents.forEach((content, index) => writeFileSync(join(cwd, `${index}.${from}`), content));
    const files = contents.map((_, index) => `${index}.${from}`);
    await promisify(execFile)("flatc", ["--size-prefixed", ...flags, ...files], { cwd });
    return contents.map((_, index) => readFileSync(join(cwd, `${index}.${to}`)));
  }
}

/** A table of ../README.md in flatc's JSON. Its seats and areas are those of `plan`. */
export function toWire(table, given, plan) {
  const wire = { ...given };
  for (const field of tables[table].fields.filter(({ name }) => name in given)) {
    const one = (value) => valueToWire(field, value, plan);
    wire[field.name] = isList(field) ? given[field.name].map(one) : one(given[field.name]);
  }
  return wire;
}

function valueToWire(field, value, plan) {
  const stateNumber = (state) => namesOf("SeatState").indexOf(state);
  switch (formOf(field)) {
    case "table":
      return toWire(field.of, value, plan);
    case "money":
      return Number(value.replace(".", ""));
    case "seat":
      return plan.seats.findIndex(({ id }) => id === value);
    case "area":
      return plan.areas.findIndex(({ name }) => name === value);
    case "seat_state":
      return stateNumber(value);
    case "seat_states": {
      const bytes = Array(Math.ceil(plan.seats.length / 4)).fill(0);
      plan.seats.forEach(
        ({ id }, at) => (bytes[at >> 2] |= stateNumber(value[id]) << ((at % 4) * 2)),
      );
      return bytes;
    }
    case "bytes":
      return [...Buffer.from(value, "hex")];
    case "uuid": {
      const bytes = Buffer.from(value.replaceAll("-", ""), "hex");
      const [first_half, second_half] = [0, 8].map((at) => `${bytes.readBigUInt64LE(at)}`);
      return { first_half, second_half };
    }
    default:
      return value;
  }
}
