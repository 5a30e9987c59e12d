// The catalogue, and the values of ../README.md by it.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const script = fileURLToPath(new URL("catalogue_json.py", import.meta.url));
const catalogue = JSON.parse(
  execFileSync("/usr/bin/python3", ["-B", script], { maxBuffer: Infinity }),
);

export const { tables } = catalogue;
export const namesOf = (name) => catalogue.enums[name].values.map((value) => value.name);
export const operations = namesOf("Operation");
export const answerOf = (operation) => tables[operation].attributes.answer;

/** What decides a field's form in JSON. For a list, it is that of an element. */
export function formOf({ kind, of, is_list, attributes: { unit } }) {
  if (unit && unit !== "currency") return unit;
  if (of) return kind === "table" ? "table" : "enum";
  return kind === "ubyte" && is_list ? "bytes" : kind;
}

/** Whether it is a list in JSON. */
export const isList = (field) => field.is_list && !["bytes", "seat_states"].includes(formOf(field));

const zeros = {
  ...{ string: "", bytes: "", area: "", bool: false, ulong: "0", money: "0.00", seat_states: {} },
  uuid: "00000000-0000-0000-0000-000000000000",
};

export function zeroOf(field) {
  return formOf(field) === "enum" ? namesOf(field.of)[0] : (zeros[formOf(field)] ?? 0);
}

/** A value that the schema lacks is "unknown", however a client spells it. */
export function enumValue(name, value) {
  return !namesOf(name).includes(value) && /^unknown/i.test(value) ? "unknown" : value;
}

/** A table from an adapter in one form for all languages: with every field, and with no maps. */
export function complete(table, given) {
  const entries = tables[table].fields.map((field) => {
    const one = (value) => {
      if (formOf(field) === "table") return complete(field.of, value);
      if (value == null) return zeroOf(field);
      return formOf(field) === "enum" ? enumValue(field.of, value) : value;
    };
    const value = given[field.name];
    if (isList(field)) return [field.name, asList(field, value ?? []).map(one)];
    return [field.name, value == null && field.is_optional ? null : one(value)];
  });
  return Object.fromEntries(entries);
}

function asList(field, value) {
  if (Array.isArray(value)) return value;
  const [first, second] = tables[field.of].fields;
  return Object.entries(value).map(([key, each]) => ({ [first.name]: key, [second.name]: each }));
}
