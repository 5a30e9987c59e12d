// The Node client behind the commands of ../README.md.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import * as usher from "../../../client/node/src/index.js";
import { answerOf, formOf, isList, tables } from "../driver/schema.js";

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const isMap = (field) => tables[field.of]?.attributes.json === "map";

const toClient = {
  ulong: BigInt,
  time: (milliseconds) => new Date(milliseconds),
  money: usher.toMinor,
};

const toSuite = {
  ulong: String,
  time: (date) => date.getTime(),
  money: usher.fromMinor,
  bytes: (bytes) => Buffer.from(bytes).toString("hex"),
};

/** A name that the table lacks is passed on, for the client to refuse. */
function requestOf(table, given, currency = "EUR") {
  currency = given.currency || currency;
  const entries = Object.entries(given).map(([name, value]) => {
    const field = tables[table].fields.find((each) => each.name === name);
    const one = (it) => {
      if (field.kind === "table") return requestOf(field.of, it, currency);
      return toClient[formOf(field)]?.(it, currency) ?? it;
    };
    if (!field || value === null) return [camelCase(name), value];
    if (!isMap(field)) return [camelCase(name), isList(field) ? value.map(one) : one(value)];
    return [camelCase(name), Object.fromEntries(value.map((it) => [it.key, it.value ?? ""]))];
  });
  // The client wants to be told that a price is to go.
  const nullable = tables[table].fields.filter((field) => field.attributes.arg === "nullable");
  return Object.fromEntries([...nullable.map(({ name }) => [camelCase(name), null]), ...entries]);
}

function resultOf(table, answer, currency = "EUR") {
  currency = answer.currency || answer.order?.currency || currency;
  const entries = tables[table].fields.map((field) => {
    const one = (it) => {
      if (it == null || isMap(field)) return it;
      if (field.kind === "table") return resultOf(field.of, it, currency);
      return toSuite[formOf(field)]?.(it, currency) ?? it;
    };
    const value = answer[camelCase(field.name)];
    return [field.name, Array.isArray(value) ? value.map(one) : one(value)];
  });
  return Object.fromEntries(entries);
}

function failureOf(error) {
  const { message } = error;
  if (error instanceof usher.Refused) {
    const facts = resultOf("Refusal", {
      ...error,
      message: message.slice(error.status.length + 2),
    });
    return { refused: error.status, facts, type: error.constructor.name };
  }
  if (error instanceof usher.NotDone) return { failed: "not_done", message };
  if (error instanceof usher.OutcomeUnknown) return { failed: "outcome_unknown", message };
  const isInvalid = error instanceof TypeError || error instanceof RangeError;
  return isInvalid ? { failed: "invalid", message } : { broken: error.stack };
}

async function call(client, { operation, request }) {
  const answer = await client.call(operation, requestOf(operation, request));
  return { answer: resultOf(answerOf(operation), answer) };
}

async function load(client, { showings, seats, buyer, window, report }) {
  const total = showings.length * seats.length;
  const orders = report ? new Array(total).fill(null) : undefined;
  const failures = [];
  let next = 0;
  let locked = 0;
  async function lockInTurn() {
    while (next < total) {
      const n = next++;
      const showing = showings[Math.floor(n / seats.length)];
      const items = [{ showing, seats: [seats[n % seats.length]] }];
      try {
        const { order } = await client.lock({ buyer: `${buyer}-${n}`, items });
        if (orders) orders[n] = order;
        locked++;
      } catch (error) {
        if (failures.length < 10) failures.push(failureOf(error));
      }
    }
  }
  const start = performance.now();
  await Promise.all(Array.from({ length: window }, lockInTurn));
  return { seconds: (performance.now() - start) / 1000, locked, failures, orders };
}

const clients = new Map();
const commands = {
  call,
  load,
  open(_, { client, servers, token, tls_ca, timeout_ms, connect_timeout_ms }) {
    const tls = tls_ca && { ca: readFileSync(tls_ca) };
    const options = { token, tls, timeoutMs: timeout_ms, connectTimeoutMs: connect_timeout_ms };
    clients.set(client, new usher.Client(servers, options));
  },
  close: (client) => client.close(),
  async pipeline(client, { calls }) {
    return { outcomes: await Promise.all(calls.map((one) => call(client, one).catch(failureOf))) };
  },
  async list(client, { operation, request }) {
    const method = operation.replace(/^List(.)/, (_, letter) => letter.toLowerCase());
    const items = [];
    for await (const item of client[method](requestOf(operation, request))) {
      items.push(resultOf(tables[answerOf(operation)].fields[0].of, item));
    }
    return { items };
  },
  async events(client, { after, count }) {
    const feed = client.events({ after, follow: true });
    const events = [];
    while (events.length < count) events.push(resultOf("Event", (await feed.next()).value));
    return { events, cursor: feed.cursor };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const command = JSON.parse(line);
  const run = async () => commands[command.do](clients.get(command.client), command);
  console.log(JSON.stringify((await run().catch(failureOf)) ?? {}));
}
