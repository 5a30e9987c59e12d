// Each field of each request and answer, with a value made up from the catalogue. The proxy takes the
// requests and gives the answers, so the values need make no sense.

import assert from "node:assert/strict";
import { toWire } from "./frames.js";
import { completeResult } from "./run.js";
import {
  answerOf,
  complete,
  formOf,
  isList,
  namesOf,
  operations,
  tables,
  zeroOf,
} from "./schema.js";

const leftToClients = ["all", "wait_ms", "shards_asked"];

/** No two fields of a table get the same number, so that a wrong slot shows. */
function valueOf(field, sample) {
  const { slot, name } = field;
  const { plan } = sample;
  if (name === "plan_id") return plan.plan_id;
  if (name in sample.real && ["string", "uuid"].includes(field.kind)) return sample.real[name];
  const states = namesOf("SeatState");
  const values = {
    table: () => tableOf(field.of, sample),
    enum: () => namesOf(field.of).at(-1),
    string: () => `${name} é座🎭`,
    bool: () => true,
    uint: () => 2 ** 32 - slot,
    ulong: () => `${2n ** 64n - BigInt(slot)}`,
    float: () => slot + 0.5,
    double: () => slot + 0.1,
    uuid: () => `f0112233-4455-4677-8899-aabbccddee${(128 + slot).toString(16)}`,
    money: () => `99999999${10 + slot}.99`,
    time: () => 4_102_444_800_001 + slot,
    duration: () => 5_000_000_001 + slot,
    seat: () => plan.seats.at(-1).id,
    area: () => plan.areas[0].name,
    seat_state: () => states.at(-1),
    seat_states: () => Object.fromEntries(plan.seats.map(({ id }, at) => [id, states[at % 3]])),
    bytes: () => "00ff80",
  };
  return values[formOf(field)]();
}

/** `sample.nullable` is what the `= null` fields are: "set", "zero" or "absent". */
function tableOf(table, sample) {
  const entries = tables[table].fields.flatMap((field) => {
    const isNullable = field.is_optional && field.kind !== "table";
    if (leftToClients.includes(field.name) || (isNullable && sample.nullable === "absent"))
      return [];
    // An area's zero is the first of the plan.
    const isZero = isNullable && sample.nullable === "zero" && formOf(field) !== "area";
    const value = isZero ? zeroOf(field) : valueOf(field, sample);
    return [[field.name, isList(field) ? [value] : value]];
  });
  return Object.fromEntries(entries);
}

/** A copy with each table passed through `change`, from the inside out. */
function mapTables(table, given, change) {
  const copy = { ...given };
  for (const { name, of, kind, is_list } of tables[table].fields) {
    if (kind !== "table" || !given[name]) continue;
    const one = (inner) => mapTables(of, inner, change);
    copy[name] = is_list ? given[name].map(one) : one(given[name]);
  }
  return change(copy, table);
}

const without = (names) => (table) =>
  Object.fromEntries(Object.entries(table).filter(([name]) => !names.includes(name)));

export async function checkEveryField(run, frames, nullable) {
  await run.begin({});
  const { plan } = run.usher;
  // Clients look these up.
  const names = { showing: "@gala", showings: "@gala", order: "#o", plan: "hall", currency: "EUR" };
  const sample = { plan, nullable, real: run.variables.expand(names) };
  const differs = (table) =>
    JSON.stringify(tableOf(table, sample)) !==
    JSON.stringify(tableOf(table, { ...sample, nullable: "set" }));
  const chosen = operations
    .filter((name) => name !== "Hello")
    .filter((name) => nullable === "set" || differs(name) || differs(answerOf(name)));

  // The plan must be known before the proxy answers for it.
  await run.step({ Lock: { order: "#o", buyer: "li", items: "@gala A-1" } });
  const replies = chosen.map(answerOf).map((type) => {
    const body = toWire(type, tableOf(type, sample), plan);
    return { body_type: type, body: mapTables(type, body, (it) => ({ ...it, later: "unknown" })) };
  });
  const encoded = await frames.encode(replies);
  const sent = [];
  for (const [at, operation] of chosen.entries()) {
    // A plan's id beside seats is the client's to fill in.
    const request = mapTables(operation, tableOf(operation, sample), (table, name) =>
      name === "GetPlan" ? table : without(["plan_id"])(table),
    );
    run.proxy.faults.push({ fault: "reply", of: operation, frame: encoded[at] });
    const result = completeResult(operation, await run.ask({ do: "call", operation, request }));
    const answer = complete(answerOf(operation), tableOf(answerOf(operation), sample));
    assert.deepEqual({ [operation]: result }, { [operation]: { answer } });
    sent.push(run.proxy.framesOf(operation).at(-1));
  }

  for (const [at, body] of (await frames.decode(sent)).entries()) {
    const operation = chosen[at];
    const expected = toWire(operation, tableOf(operation, sample), plan);
    const actual = mapTables(operation, body, without(leftToClients));
    assert.deepEqual({ [operation]: actual }, { [operation]: expected });
  }
}
