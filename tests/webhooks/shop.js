// A shop for the tests: a sale, and a receiver of webhooks on loopback.

import assert from "node:assert/strict";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { Webhook } from "standardwebhooks";
import { Usher, example, until } from "../support/usher.js";

export const newSecret = (bytes = 32) => `whsec_${randomBytes(bytes).toString("base64")}`;

/** A server on which the showing "gala" sells seats at 45.00. Its first two events set that up. */
export async function startSale(options) {
  const usher = await Usher.start(options);
  await usher.ok("plan", "import", "hall", example("hall.csv"));
  await addShowing(usher, "gala");
  return usher;
}

export function addShowing(usher, name, ...flags) {
  const terms = ["--starts", "2099-01-15T19:30Z", "--price", "45", "--currency", "CNY"];
  return usher.ok("showing", "create", name, "--plan", "hall", ...terms, ...flags);
}

export async function lock(usher, seats) {
  return (await usher.ok("lock", "gala", "--buyer", "li", "--seats", seats)).order;
}

export async function post(url, body, headers = {}) {
  const all = { "content-type": "application/json", ...headers };
  const response = await fetch(url, { method: "POST", body, headers: all });
  return { http: response.status, body: await response.json() };
}

/** Holds a successful reply, and the request if given, against the gateway's /openapi.json. */
export async function assertDescribed(web, path, reply, request) {
  const { paths, components } = await (await fetch(`${web.url}/openapi.json`)).json();
  const ajv = addFormats(new Ajv({ strict: false, validateSchema: false }));
  const check = ({ content }, value) => {
    const { schema } = content["application/json"];
    assert.ok(ajv.validate({ ...schema, components }, value), ajv.errorsText());
  };
  check(paths[path].post.responses[200], reply);
  if (request) check(paths[path].post.requestBody, request);
}

/** Records every request. `answer(response, count)` replies to it, by default with 204. */
export class Receiver {
  secret = newSecret();
  requests = [];
  connections = 0;
  answer = (response) => response.writeHead(204).end();

  static async start(t, tls) {
    const receiver = new Receiver();
    const server = tls ? https.createServer(tls) : http.createServer();
    server.keepAliveTimeout = 0;
    server.on("connection", () => receiver.connections++);
    server.on("request", (request, response) => {
      const chunks = [];
      request.on("data", (chunk) => chunks.push(chunk));
      request.on("end", () => {
        const { headers, url } = request;
        const body = Buffer.concat(chunks).toString();
        const id = headers["webhook-id"];
        receiver.requests.push({ id, url, headers, body, at: Date.now(), ...JSON.parse(body) });
        receiver.answer(response, receiver.requests.length);
      });
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => {
      server.close();
      server.closeAllConnections();
    });
    receiver.url = `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}/hooks?shop=1`;
    return receiver;
  }

  /** Waits for that many requests, and checks each one's signature with the reference library. */
  async received(count) {
    await until(() => this.requests.length >= count, `${count} webhooks`);
    for (const { body, headers } of this.requests) new Webhook(this.secret).verify(body, headers);
    return this.requests;
  }
}

/** Starts `usher webhooks` for one test. A flag that is `true` takes no value. */
export function startSender(t, usher, receiver, flags = {}, env = undefined) {
  const all = {
    to: receiver.url,
    cursor: join(usher.folder, randomUUID()),
    "first-pause": "10ms",
    "longest-pause": "200ms",
    ...flags,
  };
  const words = Object.entries(all).flatMap(([name, value]) =>
    value === true ? [`--${name}`] : [`--${name}`, value],
  );
  const sender = usher.spawn(
    ["webhooks", ...words],
    env ?? { USHER_WEBHOOK_SECRET: receiver.secret },
  );
  t.after(() => sender.stop("SIGKILL"));
  return Object.assign(sender, { cursor: all.cursor });
}
