// A request whose answer is lost can be sent again, and counts once.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";

import { addShowing, assertRefused, inMinutes, openGateway, openServer, openShop } from "./shop.js";

const standing = { area: "standing", quantity: 1 };
const types = { lock: 10, book: 11, refund: 19, swap: 37, stepOut: 45, scan: 50 };

/** The type of the operation in a request's frame. */
function typeOf(frame) {
  const table = 4 + frame.readUInt32LE(4);
  const vtable = table - frame.readInt32LE(table);
  return frame[table + frame.readUInt16LE(vtable + 6)];
}

/** A shop whose line to the engine can lose the answers to one type of request. */
async function openLossyShop(t) {
  const usher = await openServer(t);
  let lost;
  const line = createServer((gateway) => {
    const engine = connect(Number(usher.address.split(":")[1]), "127.0.0.1");
    let isDeaf = false;
    gateway.on("data", (frame) => {
      isDeaf ||= typeOf(frame) === lost;
      engine.write(frame);
    });
    engine.on("data", (bytes) => (isDeaf ? gateway.destroy() : gateway.write(bytes)));
    for (const [one, other] of [
      [gateway, engine],
      [engine, gateway],
    ]) {
      one.on("error", () => one.destroy()).on("close", () => other.destroy());
    }
  });
  await once(line.listen(0, "127.0.0.1"), "listening");
  t.after(() => line.close());
  const engine = `127.0.0.1:${line.address().port}`;
  const shop = await openGateway(usher, ["--server", engine, "--timeout", "2s"]);
  shop.unanswered = async (type, caller, route, body) => {
    lost = type;
    const reply = await caller.send(route, body);
    lost = undefined;
    assertRefused(reply, 504, "outcome_unknown");
    return reply.body;
  };
  return shop;
}

async function buy(shop, items, amount) {
  const terms = { showings: ["gala"], buyer: "li", payment: randomUUID(), amount };
  const { order } = await shop.sales.ok("POST /v1/bookings", { ...terms, ...items });
  return { there: `/v1/orders/${order}` };
}

test("a 504 names the id with which the request counts once", async (t) => {
  const shop = await openLossyShop(t);
  await addShowing(shop, "gala");
  await addShowing(shop, "talk", { prices: [] });

  for (const [type, route, showing] of [
    [types.lock, "POST /v1/orders", "gala"],
    [types.book, "POST /v1/bookings", "talk"],
  ]) {
    await t.test(`a buyer's ${route}`, async () => {
      const wang = shop.buyer("wang");
      const body = { showings: [showing], ...standing };
      const { order, detail } = await shop.unanswered(type, wang, route, body);
      assert.ok(detail.includes(order) && !detail.includes("127.0.0.1"), detail);
      await wang.ok(route, { ...body, order });
      const { orders } = await wang.ok(`GET /v1/orders?showing=${showing}`);
      assert.deepEqual(
        orders.map((one) => one.order),
        [order],
      );
    });
  }

  await t.test("a buyer's swap", async () => {
    const li = shop.buyer("li");
    const { order } = await li.ok("POST /v1/orders", { showings: ["gala"], seats: ["B-1"] });
    const route = `POST /v1/orders/${order}/swap`;
    const { change } = await shop.unanswered(types.swap, li, route, { seats: ["B-2"] });
    await li.ok(route, { seats: ["B-3"] });
    assert.equal((await li.ok(route, { seats: ["B-2"], change })).tickets[0].seat, "B-3");
  });

  await t.test("stepping out", async () => {
    await addShowing(shop, "desk", { prices: [], starts_at: inMinutes(5), preset: "study-room" });
    const sun = shop.buyer("sun");
    const { order } = await sun.ok("POST /v1/bookings", { showings: ["desk"], seats: ["A-1"] });
    const [arrive, go] = ["check-in", "step-out"].map((step) => `POST /v1/orders/${order}/${step}`);
    const arrival = { change: randomUUID() };
    await sun.ok(arrive, arrival);
    const { change } = await shop.unanswered(types.stepOut, sun, go);
    assert.equal((await sun.ok(arrive, arrival)).state, "away");
    await sun.ok(arrive);
    assert.equal((await sun.ok(go, { change })).state, "checked_in");
  });

  await t.test("a refund of a seat, and a scan", async () => {
    const { there } = await buy(shop, { seats: ["A-1", "A-2"] }, "90");
    const route = `POST ${there}/refunds`;
    const { refund } = await shop.unanswered(types.refund, shop.sales, route, { seats: ["A-1"] });
    assert.equal((await shop.sales.ok(route, { seats: ["A-1"], refund })).amount, "45.00");

    const [{ code }] = (await shop.sales.ok(`GET ${there}/tickets`)).tickets;
    const { scan } = await shop.unanswered(types.scan, shop.door, "POST /v1/scans", { code });
    await shop.door.ok("POST /v1/scans", { code, scan });
  });
});

test("a refund that a resend would repeat needs an id, a key or a version", async (t) => {
  const shop = await openShop(t);
  await addShowing(shop, "gala");
  const { there } = await buy(shop, { area: "standing", quantity: 4 }, "180");
  const route = `POST ${there}/refunds`;
  const left = async () => (await shop.sales.ok(`GET ${there}`)).tickets.length;

  for (const body of [
    standing,
    { items: [standing] },
    { ...standing, refund: null, version: null },
  ]) {
    const reply = await shop.sales.send(route, body);
    assertRefused(reply, 400, "invalid_request");
    assert.match(reply.body.detail, /Idempotency-Key/);
  }
  assert.equal(await left(), 4);

  for (const [body, headers] of [
    [{ ...standing, refund: randomUUID() }, {}],
    [standing, { "idempotency-key": "return-1" }],
  ]) {
    assert.deepEqual(
      await shop.sales.ok(route, body, headers),
      await shop.sales.ok(route, body, headers),
    );
  }
  assert.equal(await left(), 2);

  const { version } = await shop.sales.ok(`GET ${there}`);
  await shop.sales.ok(route, { ...standing, version });
  assertRefused(await shop.sales.send(route, { ...standing, version }), 409, "stale_version");
  assert.equal(await left(), 1);

  // The first takes the last ticket. Any copy of it would then pay back money alone.
  const copies = await Promise.all([1, 2, 3].map(() => shop.sales.send(route, { amount: "5" })));
  assert.ok(copies.some(({ status }) => status === 200));
  assertRefused(await shop.sales.send(route, { amount: "5" }), 400, "invalid_request");
  assert.equal((await shop.sales.ok(`GET ${there}`)).refunded, "140.00");
  assert.equal(
    (await shop.sales.ok(route, { amount: "40", refund: randomUUID() })).amount,
    "40.00",
  );
});

test("a swap that comes again with its key leaves a later swap standing", async (t) => {
  const shop = await openShop(t);
  await addShowing(shop, "gala");
  const li = shop.buyer("li");
  const { order } = await li.ok("POST /v1/orders", { showings: ["gala"], seats: ["A-1"] });
  const swap = async (seat, key) =>
    (await li.ok(`POST /v1/orders/${order}/swap`, { seats: [seat] }, { "idempotency-key": key }))
      .tickets[0].seat;
  assert.deepEqual(
    [await swap("A-2", "one"), await swap("A-3", "two"), await swap("A-2", "one")],
    ["A-2", "A-3", "A-3"],
  );
});

test("of two who settle a refund the second is told so, and a resend is not", async (t) => {
  const shop = await openShop(t);
  await addShowing(shop, "gala");
  const { there } = await buy(shop, { seats: ["A-1", "A-2"] }, "90");
  const settling = async (seat) =>
    `POST /v1/refunds/${(await shop.sales.ok(`POST ${there}/refunds`, { seats: [seat] })).refund}/settle`;

  const plain = await settling("A-1");
  const settled = await shop.sales.ok(plain);
  assert.deepEqual(await shop.sales.ok(plain), settled);
  const second = await shop.admin.send(plain);
  assertRefused(second, 409, "already_settled");
  const { settled_by, settled_at } = second.body.refund;
  assert.deepEqual([settled_by, settled_at], ["sales", settled.settled_at]);

  const keyed = await settling("A-2");
  const withKey = (key) => shop.sales.send(keyed, undefined, { "idempotency-key": key });
  assert.deepEqual([(await withKey("ann")).status, (await withKey("ann")).status], [200, 200]);
  assertRefused(await withKey("bo"), 409, "already_settled");
});

test("an empty list refunds, unblocks and archives nothing", async (t) => {
  const shop = await openShop(t);
  await addShowing(shop, "gala");
  const { there } = await buy(shop, { seats: ["A-1", "A-2"] }, "90");
  for (const body of [
    { seats: [] },
    { items: [] },
    { tickets: [] },
    { items: [{}] },
    { items: [{ seats: null }] },
  ]) {
    assertRefused(await shop.sales.send(`POST ${there}/refunds`, body), 400, "no_seats");
  }
  const press = { showings: ["gala"], allocation: "press" };
  await shop.admin.ok("POST /v1/blocks", { ...press, seats: ["F-9"] });
  for (const empty of [{ seats: [] }, { showings: [] }]) {
    assertRefused(
      await shop.admin.send("POST /v1/blocks/lift", { ...press, ...empty }),
      400,
      "no_seats",
    );
  }
  assert.deepEqual((await shop.admin.ok("POST /v1/archives", { names: [] })).archived, []);
  for (const filter of ["orders?buyer=", "refunds?showing=", "reports/sales?showing="]) {
    assertRefused(await shop.admin.send(`GET /v1/${filter}`), 400, "invalid_request");
  }
  const { sold, blocked } = await shop.admin.ok("GET /v1/showings/gala");
  assert.deepEqual([sold, blocked], [2, 1]);
  assert.equal((await shop.sales.ok(`POST ${there}/refunds`)).amount, "90.00");
});
