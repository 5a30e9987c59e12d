// A server with a hall, and a gateway in front of it.

import assert from "node:assert/strict";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";

import { StandIn } from "../support/stand_in.js";
import { Usher, example, until } from "../support/usher.js";
import { Contract } from "./contract.js";

export const jwtSecret = "the shop's secret, of over 32 bytes";

export function jwt(
  claims,
  { secret = jwtSecret, bits = 256, header = { alg: `HS${bits}` } } = {},
) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const signed = `${encode(header)}.${encode({ exp: Date.now() / 1000 + 3600, ...claims })}`;
  return `${signed}.${createHmac(`sha${bits}`, secret).update(signed).digest("base64url")}`;
}

export const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString();

export function assertRefused(reply, status, code) {
  assert.deepEqual([reply.status, reply.body.code], [status, code], JSON.stringify(reply.body));
}

/** Calls a gateway with one token, and checks each reply against the gateway's description. */
export class Caller {
  constructor(gateway, token) {
    this.gateway = gateway;
    this.token = token;
  }

  /** `route` is like "POST /v1/orders". Gives {status, headers, body}. */
  async send(route, body, headers = {}) {
    const [method, path] = route.split(" ");
    const response = await fetch(this.gateway.url + path, {
      method,
      headers: {
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...(body && { "content-type": "application/json" }),
        ...headers,
      },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    const reply = { status: response.status, headers: response.headers };
    const type = response.headers.get("content-type") ?? "";
    if (type === "text/event-stream") await response.body.cancel();
    else
      reply.body =
        /json/.test(type) && reply.status !== 304 ? await response.json() : await response.text();
    this.gateway.contract.check(method, path, reply);
    return reply;
  }

  /** Gives the body, or throws unless the status is 200. */
  async ok(route, body, headers) {
    const reply = await this.send(route, body, headers);
    assert.equal(reply.status, 200, `${route}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
}

/** Starts another gateway. It has callers: `anyone`, `buyer(name)`, `as(token)`, and each role. */
export async function openGateway(usher, flags = [], env = {}) {
  const unlimited = flags.includes("--rate-limit") ? [] : ["--rate-limit", "0"];
  const gateway = await usher.web([...unlimited, ...flags], {
    USHER_JWT_SECRET: jwtSecret,
    ...env,
  });
  gateway.usher = usher;
  gateway.contract = new Contract(await (await fetch(`${gateway.url}/openapi.json`)).json());
  gateway.as = (token) => new Caller(gateway, token);
  gateway.anyone = gateway.as();
  gateway.buyer = (sub, claims) => gateway.as(jwt({ sub, ...claims }));
  for (const [role, token] of Object.entries(usher.tokens)) gateway[role] = gateway.as(token);
  return gateway;
}

/** Starts a server that has the plan "hall", and stops it and its gateways after the test. */
export async function openServer(t, options = { tokens: true }) {
  const usher = await Usher.start(options);
  t.after(() => usher.stop());
  await usher.ok("plan", "import", "hall", example("hall.csv"));
  return usher;
}

export const openShop = async (t, flags) => openGateway(await openServer(t), flags);

/** Puts the hall on sale at 45.00 EUR a seat, unless the fields say otherwise. */
export function addShowing(shop, name, fields) {
  const usual = {
    plan: "hall",
    starts_at: inMinutes(600),
    prices: [{ amount: "45" }],
    currency: "EUR",
  };
  return shop.admin.ok(`PUT /v1/showings/${name}`, { ...usual, ...fields });
}

/**
 * Starts the providers' stand-in, and stops it after the test.
 * @param {import("node:test").TestContext} t
 * @param {import("../support/stand_in.js").Settings} [settings]
 */
export async function openStandIn(t, settings) {
  const standIn = await StandIn.start(settings);
  t.after(() => standIn.stop());
  return standIn;
}

/**
 * Locks a seat for the buyer li and checks out. Gives the order's id.
 * @param {Caller} staff
 * @param {string} showing
 * @param {string} seat
 * @param {string} [order]
 */
export async function checkOut(staff, showing, seat, order = randomUUID()) {
  await staff.ok("POST /v1/orders", { order, buyer: "li", showings: [showing], seats: [seat] });
  await staff.ok(`POST /v1/orders/${order}/checkout`, { buyer: "li" });
  return order;
}

/**
 * Pays for the order at Stripe, and refunds that behind Usher's back. Gives the alert's id.
 * @param {{standIn: StandIn}} shop
 * @param {Caller} staff
 * @param {string} order
 * @returns {Promise<string>}
 */
export async function raiseAlert({ standIn }, staff, order) {
  const started = await staff.ok(`POST /v1/orders/${order}/pay`, { provider: "stripe" });
  const { payment } = await standIn.pay(started);
  await standIn.quiet();
  await standIn.dashboardRefund(payment);
  await standIn.quiet();
  const { alerts } = await staff.ok("GET /v1/alerts");
  return alerts.find((one) => one.payment === payment).alert;
}

/**
 * An event as Stripe would sign it for the stand-in's account.
 * @param {StandIn} standIn
 * @param {object} fields
 * @param {{secret?: string, minutesAgo?: number}} [how]
 */
export function stripeEvent({ folder }, fields, { secret, minutesAgo = 0 } = {}) {
  secret ??= readFileSync(join(folder, "stripe.webhooks"), "utf8").trim();
  const body = JSON.stringify({
    id: "evt_1",
    object: "event",
    livemode: false,
    data: { object: {} },
    ...fields,
  });
  const time = Math.floor(Date.now() / 1000) - 60 * minutesAgo;
  const signature = createHmac("sha256", secret).update(`${time}.${body}`).digest("hex");
  return { body, headers: { "stripe-signature": `t=${time},v1=${signature}` } };
}

/** A TCP connection to the gateway. `text` is all that has come. */
export async function openSocket(gateway, text = "") {
  const socket = connect(Number(new URL(gateway.url).port), "127.0.0.1");
  await once(socket, "connect");
  socket.text = "";
  socket.on("data", (bytes) => (socket.text += bytes.toString("latin1")));
  socket.on("error", () => socket.destroy());
  socket.hangsUp = () =>
    until(() => socket.destroyed, "the gateway to hang up").then(() => socket.text);
  socket.write(text);
  return socket;
}
