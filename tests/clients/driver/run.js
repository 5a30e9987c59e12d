// One run of one case in one language. ../README.md describes the steps.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { until } from "../../support/usher.js";
import { toWire } from "./frames.js";
import { Variables } from "./match.js";
import { Proxy } from "./proxy.js";
import { answerOf, complete, enumValue, operations, tables } from "./schema.js";

const usualShowing = {
  plan: "hall",
  starts_at: "+2d",
  currency: "EUR",
  prices: [{ amount: "45.00" }],
};
const pascalCase = (name) => name.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
let runs = 0;

export const operationOf = (step) => operations.find((name) => name in step);

/** Not every client makes these up. */
function withNewIds(operation, request) {
  const fields = tables[operation].fields.filter(({ attributes }) => attributes.arg === "new_id");
  return { ...Object.fromEntries(fields.map(({ name }) => [name, randomUUID()])), ...request };
}

/** Checks what holds of any result, and gives it in one form for all languages. */
export function completeResult(operation, result) {
  assert.equal(result.broken, undefined);
  if (result.answer) return { answer: complete(answerOf(operation), result.answer) };
  if (result.events) return { ...result, events: result.events.map((it) => complete("Event", it)) };
  if (result.items) {
    const [entries] = tables[answerOf(operation)].fields;
    return { items: result.items.map((item) => complete(entries.of, item)) };
  }
  if (result.failed) assert.ok(result.message, "a failure says why");
  if (!result.refused) return result;
  const refused = enumValue("Status", result.refused);
  if (result.type && refused !== "unknown") {
    assert.match(result.type, new RegExp(`^${pascalCase(refused)}(Error|Exception)?$`));
  }
  return { refused, facts: complete("Refusal", result.facts) };
}

export class Run {
  #number = ++runs;
  variables = new Variables(this.#number, { long: "é".repeat(7000) });
  /** Before the server of the case. */
  proxy;
  usher;
  #adapter;
  #servers;
  #clients = new Set();

  constructor(adapter, servers) {
    this.#adapter = adapter;
    this.#servers = servers;
  }

  /** Opens the client "main", and adds the showings through it. */
  async begin({ on = "single", showings = { gala: {} } }) {
    this.usher = await this.#servers.get(on);
    this.proxy = await Proxy.start(this.usher.address.split(",")[0]);
    await this.step({ open: "main", ...(on === "secure" && { role: "admin", tls: true }) });
    for (const [name, fields] of Object.entries(showings)) {
      await this.step({ AddShowing: { name: `@${name}`, ...usualShowing, ...fields } });
    }
  }

  async end() {
    for (const client of this.#clients) await this.#adapter.ask({ do: "close", client });
    this.proxy?.stop();
  }

  async play(theCase) {
    await this.begin(theCase);
    for (const step of theCase.steps) {
      await this.step(step).catch((error) => {
        throw new Error(`${error.message.slice(0, 2000)}\nin ${JSON.stringify(step)}`);
      });
    }
    assert.deepEqual(this.proxy.faults, [], "a fault was never met");
  }

  /** Sends any command for one of this run's clients. */
  ask(command, client = "main") {
    return this.#adapter.ask({ ...command, client: `${client}-${this.#number}` });
  }

  async step(step) {
    if (step.open) return this.#open(this.variables.expand(step));
    if (step.fault) return this.#addFault(this.variables.expand(step));
    if (step.sent) return this.#checkSent(step);
    if (step.redirect)
      return (this.proxy.target = (await this.#servers.get(step.redirect)).address);
    if (step.times) return this.#pipeline(step);
    const operation = operationOf(step);
    const command = this.#commandOf(step);
    const attempt = async () => completeResult(operation, await this.ask(command, step.client));
    if (!step.eventually) return this.#check(await attempt(), step);
    const expected = this.#expectation(step);
    await until(async () => this.variables.matches(await attempt(), expected), "the result");
  }

  #commandOf(step) {
    const operation = operationOf(step);
    if (step.follow) return { do: "events", ...this.variables.expand(step.follow) };
    const request = withNewIds(operation, this.variables.expand(step[operation]));
    return { do: step.items ? "list" : "call", operation, request };
  }

  #expectation(step) {
    const keys = ["answer", "refused", "facts", "failed", "items", "events", "cursor"];
    const entries = keys.filter((key) => key in step).map((key) => [key, step[key]]);
    return this.variables.expand(entries.length > 0 ? Object.fromEntries(entries) : { answer: {} });
  }

  #check(result, step) {
    const { variables } = this;
    if (step.or && variables.matches(result, variables.expand(step.or))) return;
    const expected = this.#expectation(step);
    const isOfKind = Object.keys(expected).every((key) => key in result);
    if (!isOfKind) assert.fail(`it gave ${JSON.stringify(result)}`);
    variables.match(result, expected);
  }

  async #pipeline(step) {
    const eachTime = (action) =>
      Array.from({ length: step.times }, (_, n) => (this.variables.set("n", n), action(n)));
    const calls = eachTime(() => this.#commandOf(step));
    const { outcomes, broken } = await this.ask({ do: "pipeline", calls }, step.client);
    assert.equal(outcomes?.length, step.times, broken);
    eachTime((n) => this.#check(completeResult(calls[n].operation, outcomes[n]), step));
  }

  async #open({ open, on, role, tls, ...options }) {
    const usher = on ? await this.#servers.get(on) : this.usher;
    // The proxy cannot read TLS.
    const address = on || usher.certificates ? usher.address.split(",").at(-1) : this.proxy.address;
    const command = {
      do: "open",
      servers: [address.replace("127.0.0.1", options.host ?? "127.0.0.1")],
      token: options.token ?? usher.tokens[role],
      tls_ca: tls && `${usher.certificates[tls === true ? "root" : tls]}.pem`,
      timeout_ms: options.timeout_ms ?? 30_000,
      connect_timeout_ms: 20_000,
    };
    if (options.fallback) command.servers.push(usher.address);
    if (this.#clients.has(`${open}-${this.#number}`)) await this.ask({ do: "close" }, open);
    assert.deepEqual(await this.ask(command, open), {});
    this.#clients.add(`${open}-${this.#number}`);
  }

  async #addFault({ status, body, ...fault }) {
    if (status) {
      const type = status === "ok" ? answerOf(fault.of) : "Refusal";
      const reply = { status, body_type: type, body: toWire(type, body ?? {}, this.usher.plan) };
      [fault.frame] = await this.#servers.frames.encode([reply]);
    }
    this.proxy.faults.push(fault);
  }

  async #checkSent({ sent, as, count }) {
    const frames = this.proxy.framesOf(sent);
    if (!as) return assert.equal(frames.length, count);
    this.variables.match(await this.#servers.frames.decode(frames), this.variables.expand(as));
  }
}
