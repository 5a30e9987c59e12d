// What only the Node client has. tests/clients has what all clients share.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { getEventListeners, once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { inspect, promisify } from "node:util";
import * as api from "../../client/node/src/index.js";
import { Seating } from "../../client/node/src/plans.js";
import { Usher } from "../support/usher.js";

const { Client, fromMinor, toMinor, verifyWebhook } = api;
const run = promisify(execFile);
const all = async (items) => {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
};

async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `127.0.0.1:${server.address().port}`;
}

/** A proxy that, while it is `deaf`, drops the replies and emits "dropped". */
async function startProxy(t, usher) {
  const [host, port] = usher.address.split(":");
  const proxy = createServer((near) => {
    const far = connect(port, host);
    near.pipe(far).on("data", (bytes) => (proxy.deaf ? proxy.emit("dropped") : near.write(bytes)));
    for (const socket of [near, far]) socket.unref().on("error", () => {});
    far.on("close", () => near.destroy());
  });
  return Object.assign(proxy, { at: await listen(t, proxy) });
}

test("the Node client", async (t) => {
  const server = await Usher.start();
  t.after(() => server.stop());
  const usher = new Client(server.address);
  const seats = Array.from({ length: 40 }, (_, n) => ({ id: `A-${n}`, row: "A", number: `${n}` }));
  await usher.importPlan({ name: "hall", seats: seats.map((seat, x) => ({ ...seat, x })) });
  const startsAt = new Date("2099-01-15T19:00Z");
  const priced = { prices: [{ amount: 4500 }], currency: "EUR" };
  await usher.addShowing({ name: "gala", plan: "hall", startsAt, ...priced });
  let taken = 0;
  const nextSeat = () => ({
    buyer: `buyer-${taken}`,
    items: [{ showing: "gala", seats: [seats[taken++].id] }],
  });

  await t.test("a slip in a request is refused with its name", async () => {
    const order = randomUUID();
    const payment = { order, payment: "p", currency: "EUR" };
    const slips = [
      ["Lock", { buyer: "li", item: [] }, /^Lock\.item: no such field/],
      ["Lock", { items: [{ seat: "A-1" }] }, /^Lock\.items\[0\]\.seat: no such field/],
      ["Lock", { items: [{ seats: "A-1" }] }, /seats: expected an array, not string/],
      ["Lock", { items: [{ seats: ["A-1", 2] }] }, /seats\[1\]: expected a string, not 2/],
      ["Lock", { items: [{ quantity: -1 }] }, /quantity: -1 is not 0 to/],
      ["Lock", { items: [{ planId: 1 }] }, /planId: the client fills it in/],
      ["Lock", { buyer: "\ud83c" }, /buyer: it has half of a surrogate pair/],
      ["Lock", { staff: "false" }, /staff: expected true or false/],
      ["Lock", { order: "17" }, /order: it is not a UUID/],
      ["Lock", Promise.resolve({}), /^Lock: expected an object/],
      ["Sell", { ...payment, amount: 45.5 }, /amount: expected whole minor units.*not 45\.5/],
      ["Sell", { ...payment, amount: "4500" }, /amount: expected whole minor units/],
      ["Sell", payment, /amount: it is missing/],
      ["RefundOrder", { order, all: true, amount: NaN }, /amount: expected whole/],
      ["RefundOrder", { order, all: true, amount: undefined }, /amount: it is empty/],
      ["RefundOrder", { order, all: true, amount: null }, /amount: it is empty/],
      ["ListRefunds", { order: undefined }, /order: it is empty/],
      ["RefundOrder", { order, items: [] }, /either name tickets, or say all/],
      ["Cancel", { order, buyer: "li", items: [] }, /items: it is empty/],
      ["GetTickets", { order, buyer: undefined }, /buyer: it is empty/],
      ["ListOrders", { state: "paid" }, /state: it must be one of locked, /],
      ["AddBan", { untilAt: new Date("soon") }, /untilAt: the Date is invalid/],
      ["AddBan", { untilAt: 1 }, /untilAt: expected a Date/],
      ["ReadArchive", { archive: 2 ** 53 }, /archive: expected a bigint/],
      ["UpdateShowing", { details: new Map() }, /details: expected a plain object/],
      ["UpdateShowing", { details: { age: 12 } }, /details\.age: expected a string/],
      ["toString", {}, /there is no operation toString/],
    ];
    for (const [operation, request, message] of slips) {
      await assert.rejects(usher.call(operation, request), (error) => {
        assert.match(error.message, message);
        return error instanceof TypeError || error instanceof RangeError;
      });
    }
    await assert.rejects(usher.status({}, { timeout: 1 }), /options\.timeout: there are only/);
    assert.throws(() => new Client("usher"), /"usher" is not an address/);
    assert.throws(() => new Client(server.address, { tls: { ca: "ca.pem" } }), /content of a PEM/);
    assert.doesNotMatch(inspect(new Client(server.address, { token: "hush" }), true, 9), /hush/);
  });

  await t.test("a request is taken as it was at the call", async () => {
    const request = nextSeat();
    const locking = new Client(server.address).lock(request);
    const wanted = request.items[0].seats.splice(0);
    assert.deepEqual((await locking).items[0].seats, wanted);
  });

  await t.test("an unknown seat spoils no other call of its write", async () => {
    await usher.lock(nextSeat());
    const wrong = { buyer: "li", items: [{ showing: "gala", seats: ["A-39", "Z-1"] }] };
    const requests = [nextSeat(), wrong, nextSeat()];
    const ends = await Promise.all(requests.map((it) => usher.lock(it).catch((error) => error)));
    assert.deepEqual(
      [ends[0].items[0].seats, ends[1].seats],
      [requests[0].items[0].seats, ["Z-1"]],
    );
    assert.deepEqual([ends[1].name, ends[2].buyer], ["UnknownSeat", requests[2].buyer]);
  });

  await t.test("answers and refusals that hold a bigint can be made JSON", async () => {
    const map = await usher.seatMap({ showing: "gala" });
    const json = JSON.parse(JSON.stringify(map));
    assert.deepEqual([BigInt(json.version), json.states["A-39"]], [map.version, "free"]);
    const refusal = await usher.showing({ showing: "none" }).catch((error) => error);
    assert.equal(JSON.parse(JSON.stringify(refusal)).status, "unknown_showing");
  });

  await t.test("an abort is not done before sending, and unknown after", async (t) => {
    const proxy = await startProxy(t, server);
    const client = new Client(proxy.at);
    await client.lock(nextSeat());
    const request = nextSeat();
    const early = new AbortController();
    const unsent = client.lock(request, { signal: early.signal });
    early.abort("gone");
    await assert.rejects(unsent, { name: "NotDone", reason: "aborted", cause: "gone" });
    assert.deepEqual(await all(client.orders({ buyer: request.buyer })), []);

    proxy.deaf = true;
    const late = new AbortController();
    proxy.once("dropped", () => late.abort());
    const error = await client.lock(request, { signal: late.signal }).catch((error) => error);
    assert.deepEqual([error.name, error.reason], ["OutcomeUnknown", "aborted"]);
    const order = await usher.call(error.operation, error.request);
    assert.deepEqual(await all(usher.orders({ buyer: request.buyer })), [order]);
    client.close();
  });

  await t.test("one short deadline does not cost the others their connection", async (t) => {
    const proxy = await startProxy(t, server);
    const client = new Client(proxy.at);
    const { next: after } = await client.call("ReadEvents", { fromNow: true });
    proxy.on("connection", () => assert.fail("it connected again"));
    const waiting = client.call("ReadEvents", { after, waitMs: 30_000 });
    // Time stands still for the client, so that a slow machine does not look like a silent server.
    const now = t.mock.method(performance, "now", Number.bind(null, performance.now()));
    proxy.deaf = true;
    const hasty = assert.rejects(client.status({}, { timeoutMs: 5 }), { reason: "timeout" });
    await Promise.all([hasty, once(proxy, "dropped")]);
    proxy.deaf = false;
    await Promise.all([client.lock(nextSeat()), waiting]);
    now.mock.restore();
    client.close();
  });

  await t.test("calls share a signal, and one abort spares the look-up of others", async () => {
    const client = new Client(server.address);
    const [hasty, patient] = [new AbortController(), new AbortController()];
    const first = client.lock(nextSeat(), { signal: hasty.signal });
    const others = [1, 2, 3].map(() => client.lock(nextSeat(), { signal: patient.signal }));
    hasty.abort();
    await assert.rejects(first, api.NotDone);
    for (const order of await Promise.all(others)) assert.equal(order.state, "locked");
    assert.equal(getEventListeners(patient.signal, "abort").length, 1);
  });

  await t.test("calls past the limit fail at once, and closing ends the rest", async (t) => {
    const proxy = await startProxy(t, server);
    const client = new Client(proxy.at, { maxPending: 2 });
    await client.lock(nextSeat());
    proxy.deaf = true;
    const calls = [client.lock(nextSeat()), client.status()].map((it) => it.catch((why) => why));
    await assert.rejects(client.status(), { name: "NotDone", reason: "overloaded" });
    await once(proxy, "dropped");
    client.close();
    const ends = (await Promise.all(calls)).map(({ name, reason }) => `${name} ${reason}`);
    assert.deepEqual(ends, ["OutcomeUnknown closed", "NotDone closed"]);
  });

  await t.test("a feed goes on after a break, from its cursor, and until an abort", async () => {
    const events = await all(usher.events());
    const feed = usher.events({ limit: 3 });
    for await (const event of feed) if (event.cursor === events[1].cursor) break;
    assert.deepEqual(await all(usher.events({ after: feed.cursor })), events.slice(2));
    assert.deepEqual(await all(feed), events.slice(2));

    const stop = new AbortController();
    const live = usher.events({ after: feed.cursor, follow: true }, { signal: stop.signal });
    const [{ value }, { order }] = await Promise.all([live.next(), usher.lock(nextSeat())]);
    assert.equal(value.order.order, order);
    const waiting = live.next();
    stop.abort();
    await assert.rejects(waiting, { name: "NotDone", reason: "aborted" });
  });

  await t.test("a watched map has every seat after each change", async () => {
    const watch = usher.watchSeats({ showing: "gala" });
    const before = (await watch.next()).value.map.states;
    const [seat] = (await usher.lock(nextSeat())).items[0].seats;
    const { map } = (await watch.next()).value;
    assert.deepEqual([before.get(seat), map.states.get(seat)], ["free", "locked"]);
    assert.deepEqual([...map.states], [...(await usher.seatMap({ showing: "gala" })).states]);
  });

  await t.test("plans, seat prices and pages come whole", async () => {
    assert.equal((await usher.plan({ name: "hall" })).seats.length, seats.length);
    const seatPrices = [{ seats: ["A-39"], amount: 0 }];
    await usher.updateShowing({ showing: "gala", seatPrices });
    assert.deepEqual(await all(usher.seatPrices({ showing: "gala" })), seatPrices);
    const pages = await all(usher.pages("ListOrders", { limit: 2 }));
    assert.ok(pages.length > 1);
    assert.deepEqual(
      pages.flatMap((page) => page.orders),
      await all(usher.orders()),
    );
  });

  await t.test("only a call under way keeps the process alive", async () => {
    const program = `
      import { Client } from "${new URL("../../client/node/src/index.js", import.meta.url)}";
      const usher = new Client("${server.address}");
      const { next } = await usher.call("ReadEvents", { fromNow: true });
      const signal = AbortSignal.timeout(20);
      const waiting = usher.call("ReadEvents", { after: next, waitMs: 30000 }, { signal });
      console.log(await waiting.catch((error) => error.reason));`;
    const { stdout } = await run("node", ["--input-type=module", "-e", program], { timeout: 25e3 });
    assert.equal(stdout, "aborted\n");
  });

  await t.test("a webhook is taken only as it was signed, and in time", async (t) => {
    const [secret, other] = [1, 2].map(() => `whsec_${randomBytes(32).toString("base64")}`);
    const receiver = createHttpServer();
    const to = `http://${await listen(t, receiver)}/`;
    const flags = ["--to", to, "--cursor", server.file("cursor", ""), "--types", "showing_added"];
    server.spawn(["webhooks", ...flags], { USHER_WEBHOOK_SECRET: secret });
    const [request, response] = await once(receiver, "request");
    const { headers } = request;
    const body = await buffer(request);
    response.writeHead(410).end();

    const message = verifyWebhook(body, headers, `${other} # the next\n${secret}\n`);
    assert.deepEqual([message.id, message.type], [headers["webhook-id"], "showing_added"]);
    assert.deepEqual(verifyWebhook(String(body), new Headers(headers), secret), message);
    for (const wrong of [
      [`${body} `, headers, secret],
      [body, headers, other],
      [body, { ...headers, "webhook-id": "event_1" }, secret],
      [body, { ...headers, "webhook-signature": "v1," }, secret],
      [body, {}, secret],
      [body, headers, secret, { now: new Date(Date.now() + 600_000) }],
      [body, headers, secret, { now: new Date(Date.now() - 600_000) }],
    ]) {
      assert.throws(() => verifyWebhook(...wrong), api.InvalidWebhook);
    }
    assert.throws(() => verifyWebhook(JSON.parse(body), headers, secret), /as it came/);
    assert.throws(() => verifyWebhook(body, headers, ""), TypeError);
  });
});

test("TLS checks the chain and the host's name", async (t) => {
  const files = new Usher();
  t.after(() => files.stop());
  const [key, pem] = [files.file("key", ""), files.file("pem", "")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=usher";
  const names = ["-addext", "subjectAltName=DNS:usher.test"];
  await run("openssl", [...request.split(" "), ...names, "-keyout", key, "-out", pem]);
  const config = files.file("usher.toml", `[tls]\ncertificate = "${pem}"\nkey = "${key}"\n`);
  const server = await Usher.start({ flags: ["--config", config] });
  t.after(() => server.stop());

  const ca = readFileSync(pem);
  const status = (tls) => new Client(server.address, { tls }).status();
  assert.equal((await status({ ca, servername: "usher.test" })).role, "single");
  await assert.rejects(status({ ca }), { name: "NotDone", message: /does not match/ });
  await assert.rejects(status(true), { name: "NotDone", message: /self.signed/ });
  await assert.rejects(status(false), api.TlsRequired);

  const { env } = process;
  t.after(() => (process.env = env));
  process.env = { USHER_SERVER: server.address, USHER_TLS: "1" };
  await assert.rejects(Client.fromEnvironment({ tls: undefined }).status(), /self.signed/);
});

test("a typed seat is found by its id or its place, and a doubt is refused", () => {
  const seats = [
    ...[..."53124"].map((number) => [`A-${number}`, "", "A", number]),
    ["f3a9", "Straße", "B", "1"],
    ["07c2", "Straße", "B", "2"],
    ["box", "", "C", "1"],
    ["BOX", "", "C", "2"],
    ["A-1-2", "", "D", "1"],
  ].map(([id, section, row, number]) => ({ id, section, row, number }));
  const seating = new Seating({ planId: 1, seats });
  const meant = (...typed) => String(seating.find(typed, "gala").map((at) => seats[at].id));
  assert.equal(meant("Ａ-１", " A–3 ", "A-5，A-2、a-4"), "A-1,A-3,A-5,A-2,A-4");
  assert.equal(meant("STRASSE b 2", "straße-b-1 bis 2"), "07c2,f3a9,07c2");
  assert.equal(meant("BOX", "ｂｏｘ", "A-1-2"), "BOX,box,A-1-2");
  assert.throws(() => meant("Box"), { name: "UnknownSeat", seats: ["box", "BOX"] });
  for (const range of ["A-1-3", "A-1..A-3", "a-3~1", "A-1 – A-3"]) {
    assert.equal(meant(range), "A-3,A-1,A-2");
  }
  for (const wrong of ["A-1-999999999999", "A-1..box", "A-1..", "", "，"]) {
    assert.throws(() => meant(wrong), api.UnknownSeat);
  }
});

test("amounts convert exactly, or not at all", () => {
  for (const [text, currency, minor] of [
    ["0.07", "EUR", 7],
    ["-1.15", "eur", -115],
    ["4500", "JPY", 4500],
    ["10.000", "KWD", 10_000],
    ["9999999999.99", "EUR", 999_999_999_999],
  ]) {
    assert.deepEqual([toMinor(text, currency), fromMinor(minor, currency)], [minor, text]);
  }
  for (const wrong of ["0.001", "10.000", "1,50", "1e3", "", "9".repeat(17), 45]) {
    assert.throws(() => toMinor(wrong, "EUR"), `${wrong}`);
  }
  assert.throws(() => fromMinor(0.5, "EUR"), TypeError);
});
