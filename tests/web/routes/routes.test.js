// Every route: that it answers as described, and that it refuses those who may not call it.

import assert from "node:assert/strict";
import { randomBytes, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Webhook } from "standardwebhooks";

import { example } from "../../support/usher.js";
import { access } from "./access.js";
import {
  addShowing,
  assertRefused,
  checkOut,
  inMinutes,
  openGateway,
  openServer,
  openStandIn,
  raiseAlert,
  stripeEvent,
} from "../shop.js";

const paymentSecret = `whsec_${randomBytes(32).toString("base64")}`;
const roles = ["read", "door", "sales", "admin"];
/** For the routes on an order that need a field. */
const LEAST_BODIES = {
  reissue: { code: "X" },
  exchange: { to: ["gala"], seats: ["B-1"] },
  transfer: { to: "an" },
  start_payment: { provider: "stripe" },
  give_back: { showing: "gala" },
  reclaim: { showing: "gala" },
  extend: { to: "2999-01-15T10:00Z" },
};

async function openWholeShop(t) {
  const usher = await openServer(t, { tokens: true });
  const standIn = await openStandIn(t);
  const shop = await openGateway(usher, ["--guests", "--test-payments", ...standIn.webFlags], {
    USHER_PAYMENT_SECRET: paymentSecret,
  });
  return Object.assign(shop, { standIn });
}

async function browse({ anyone, admin, read }) {
  await admin.ok("PUT /v1/plans/studio", { file: readFileSync(example("studio.txt"), "utf8") });
  await read.ok("GET /v1/plans/studio/csv");
  await admin.ok("PATCH /v1/showings/gala", {
    seat_prices: [{ seats: ["F-1"], amount: "60" }],
    capacities: [{ area: "standing", capacity: 10 }],
    details: { format: "IMAX" },
  });
  await admin.ok("POST /v1/blocks", { showings: ["gala"], seats: ["F-9"], allocation: "press" });
  assert.equal((await admin.ok("GET /v1/showings/gala")).allocations[0].name, "press");
  await admin.ok("GET /v1/showings/gala/allocations");
  await read.ok("GET /v1/plans");
  await anyone.ok("GET /v1/venues");
  await admin.ok("POST /v1/blocks/lift", { showings: ["gala"], allocation: "press" });
  for (const part of ["prices", "map", "map/packed", "stream", "queue"])
    await anyone.ok(`GET /v1/showings/gala/${part}`);
  for (const path of ["showings?limit=5&no_slots=true", "plans/hall", "layouts/1", "session"])
    await anyone.ok(`GET /v1/${path}`);
  await anyone.ok("GET /healthz");
  await anyone.ok("POST /v1/guests");
}

async function buy(shop) {
  const li = shop.buyer("li");
  await li.ok("POST /v1/showings/gala/queue/place");
  await li.ok("GET /v1/showings/gala/queue/place");
  const dropped = await li.ok("POST /v1/orders", { showings: ["gala"], best: 2 });
  await li.ok(`POST /v1/orders/${dropped.order}/release`);
  const { order } = await li.ok("POST /v1/orders", { showings: ["gala"], seats: ["A-1"] });
  const there = `/v1/orders/${order}`;
  await li.ok(`POST ${there}/renew`);
  await li.ok(`POST ${there}/swap`, { seats: ["A-2", "A-3"], area: "standing", quantity: 1 });
  await shop.sales.ok(`POST ${there}/checkout`, {
    buyer: "li",
    adjustments: [{ label: "fee", amount: "1" }],
  });
  await shop.sales.ok(`POST ${there}/declines`, { payment: "pay-0" });
  await shop.sales.ok(`POST ${there}/payments`, { payment: "pay-1", amount: "136" });
  assertRefused(
    await shop.sales.send(`POST ${there}/payments`, { payment: "pay-2", amount: "136" }),
    409,
    "refund_due",
  );
  const { tickets } = await li.ok(`GET ${there}/tickets`);
  await li.ok(`GET ${there}/tickets/0/qr`);
  await li.ok(`POST ${there}/tickets/reissue`, { code: tickets[1].code });
  await shop.door.ok("POST /v1/scans", { code: tickets[0].code });
  assertRefused(
    await shop.door.send("POST /v1/scans", { code: tickets[0].code }),
    409,
    "already_scanned",
  );
  await shop.door.ok("POST /v1/scans/undo", { code: `${tickets[0].code}\r\n` });
  await shop.door.ok("POST /v1/scans", { code: tickets[0].code });
  const { refund } = await shop.sales.ok(`POST ${there}/refunds`, { seats: ["A-3"] });
  await shop.read.ok("GET /v1/refunds");
  await shop.sales.ok(`POST /v1/refunds/${refund}/settle`);
  await shop.sales.ok("POST /v1/refunds/settle", { refunds: [refund, randomUUID()] });
  await shop.read.ok("GET /v1/payments/pay-1");
  await li.ok(`GET ${there}`);
  await li.ok("GET /v1/orders?state=sold");
}

async function pay(shop) {
  const wang = shop.buyer("wang");
  const lock = async () =>
    (await wang.ok("POST /v1/orders", { showings: ["gala"], best: 1 })).order;
  await wang.ok(`POST /v1/orders/${await lock()}/test-payment`);
  const data = { order: await lock(), payment: "pay-3", amount: "45.00" };
  const body = JSON.stringify({ type: "payment_succeeded", data });
  const now = new Date();
  await shop.anyone.ok("POST /v1/payment-callback", body, {
    "webhook-id": "one",
    "webhook-timestamp": String(Math.floor(now / 1000)),
    "webhook-signature": new Webhook(paymentSecret).sign("one", now, body),
  });
}

/** @param {Awaited<ReturnType<typeof openWholeShop>>} shop */
async function payAtAProvider(shop) {
  const order = await checkOut(shop.sales, "gala", "D-1");
  const alert = await raiseAlert(shop, shop.sales, order);
  await shop.sales.ok(`POST /v1/alerts/${alert}/clear`);
  await shop.sales.ok(`GET /v1/orders/${order}/pay`);
  assert.equal((await shop.sales.ok(`GET /v1/attempts?order=${order}`)).attempts[0].state, "paid");
  const { body, headers } = stripeEvent(shop.standIn, { type: "customer.created" });
  await shop.anyone.ok("POST /v1/providers/stripe/notifications", body, headers);
}

async function study(shop) {
  const li = shop.buyer("li");
  const date = inMinutes(2 * 24 * 60).slice(0, 10);
  await shop.admin.ok("POST /v1/rooms/library/slots", {
    plan: "hall",
    from: date,
    days: 1,
    hours: "08:00-10:00",
    every: "1h",
    zone: "UTC",
    settings: { locks_per_second: "none" },
  });
  await shop.anyone.ok("GET /v1/rooms");
  await shop.anyone.ok(`GET /v1/showings/${encodeURIComponent(`library/${date}/08:00`)}`);
  const booked = await li.ok("POST /v1/bookings", {
    room: "library",
    from: `${date}T08:00`,
    to: `${date}T09:00`,
    seats: ["A-1"],
  });
  await li.ok(`POST /v1/orders/${booked.order}/extend`, { to: `${date}T10:00Z` });
  await shop.anyone.ok(`GET /v1/rooms/library/days/${date}`);
  await li.ok(`POST /v1/orders/${booked.order}/cancel`);
  await shop.read.ok(`GET /v1/reports/rooms/library?date=${date}`);
  await shop.admin.ok("PATCH /v1/rooms/library/slots", { hours: ["08:00-11:00"] });
  await shop.admin.ok("POST /v1/rooms/library/slots/cancel", { from: date, to: date });

  await addShowing(shop, "desk", {
    prices: [],
    starts_at: inMinutes(5),
    preset: "study-room",
    settings: { locks_per_second: "none" },
  });
  const { order } = await li.ok("POST /v1/bookings", { showings: ["desk"], seats: ["A-1"] });
  for (const step of ["check-in", "step-out", "leave"])
    await li.ok(`POST /v1/orders/${order}/${step}`);
}

async function sellAtTheBoxOffice(shop) {
  const { admin, sales, anyone } = shop;
  const li = shop.buyer("li");
  for (const name of ["home", "away"]) {
    await addShowing(shop, name, {
      types: [{ type: "child", category: "standard", amount: "20" }],
      staff_types: ["comp"],
      ticket_fees: [{ label: "booking", amount: "1" }],
      order_fees: [{ label: "handling", amount: "2" }],
      settings: { transfer: "buyer", offer_time: "10m", refund_before: "1h" },
    });
  }
  await admin.ok("PUT /v1/vouchers/spring", { off: "10%" });
  await admin.ok("POST /v1/vouchers", { count: 2, off: "5", showings: ["home"] });
  const paid = await sales.ok("POST /v1/bookings", {
    showings: ["home"],
    buyer: "li",
    seats: ["A-1", "A-2", "A-3"],
    types: [{ type: "child", count: 1 }],
    voucher: "spring",
    reference: "web-1",
    counter: true,
  });
  await sales.ok("POST /v1/quotes", { showings: ["home"], buyer: "li", best: 1 });
  await admin.ok("GET /v1/vouchers");
  await admin.ok("GET /v1/vouchers/spring");
  await admin.ok("POST /v1/vouchers/spring/revoke");
  const there = `/v1/orders/${paid.order}`;
  await li.ok(`POST ${there}/transfer`, { to: "wang", seats: ["A-1"] });
  await li.ok(`POST ${there}/cancel`, { seats: ["A-2"] });
  const { order } = await li.ok(`POST ${there}/exchange`, { to: ["away"], seats: ["A-1"] });
  await li.ok(`POST /v1/orders/${order}/test-payment`);
  assert.equal((await sales.ok(`POST /v1/orders/${order}/refunds`)).further.length, 1);

  const season = { showings: ["home", "away"], prices: [{ amount: "60" }] };
  await admin.ok("PUT /v1/seasons/both", season);
  await anyone.ok("GET /v1/seasons");
  await anyone.ok("GET /v1/seasons/both");
  const pass = await li.ok("POST /v1/orders", { season: "both", seats: ["B-1"] });
  await li.ok(`POST /v1/orders/${pass.order}/test-payment`);
  for (const step of ["give-back", "reclaim"])
    await li.ok(`POST /v1/orders/${pass.order}/${step}`, { showing: "away" });

  const list = "/v1/showings/home/waitlist";
  await admin.ok("PATCH /v1/showings/home", { capacities: [{ area: "standing", capacity: 1 }] });
  await li.ok(`POST ${list}/place`, { area: "standing", quantity: 2 });
  await admin.ok("PATCH /v1/showings/home", { capacities: [{ area: "standing", capacity: 2 }] });
  assert.equal((await li.ok(`GET ${list}/place`)).state, "offered");
  await shop.read.ok(`GET ${list}`);
  await shop.read.ok("GET /v1/waitlists");
  await li.ok(`POST ${list}/leave`);
}

/** @param {Awaited<ReturnType<typeof openWholeShop>>} shop */
async function runACinema(shop) {
  const { admin, sales, door, read, anyone } = shop;
  const film = {
    title: "Dune",
    length: "2h35m",
    details: { rating: "12A" },
    from_at: "2020-01-01",
  };
  await admin.ok("PUT /v1/productions/dune", film);
  await anyone.ok("GET /v1/productions");
  await anyone.ok("GET /v1/productions/dune");
  await admin.ok("PUT /v1/price-lists/tuesday", { prices: [{ amount: "6" }], currency: "EUR" });
  await read.ok("GET /v1/price-lists");
  await read.ok("GET /v1/price-lists/tuesday");
  const terms = {
    plan: "hall",
    venue: "odeon",
    zone: "UTC",
    price_list: "tuesday",
    settings: { entry_before: "none" },
  };
  const date = inMinutes(2 * 24 * 60).slice(0, 10);
  const times = { from: date, days: 1, at: ["14:00"] };
  const { showings } = await admin.ok("POST /v1/productions/dune/schedule", { ...terms, ...times });
  await admin.ok("POST /v1/programme", {
    ...terms,
    file: `production,starts\ndune,${date}T19:00\n`,
  });
  await admin.ok("POST /v1/productions/dune/retire");

  const [{ name }] = showings;
  const sale = { showings: [name], buyer: "li", seats: ["A-1"], counter: true, till: "one" };
  const { order } = await sales.ok("POST /v1/bookings", sale);
  await sales.ok(`POST /v1/orders/${order}/move`, { seats: ["A-2"] });
  const [{ code }] = (await sales.ok(`GET /v1/orders/${order}/tickets`)).tickets;
  for (const exit of [false, true]) await door.ok("POST /v1/scans", { code, gate: "east", exit });
  const showing = encodeURIComponent(name);
  await read.ok(`GET /v1/reports/attendance?showing=${showing}`);
  await admin.ok("POST /v1/blocks", { showings: [name], seats: ["A-2"], when_free: true });
  const rows = ["1", "2", "3"].map((number) => `stalls,A,${number},A-${number}`);
  await admin.ok("PUT /v1/plans/small", { file: ["section,row,number,id", ...rows].join("\n") });
  for (const dry_run of [true, false])
    await admin.ok(`PATCH /v1/showings/${showing}`, { plan: "small", dry_run });
  for (const by of ["production", "showing", "day", "type", "till", "method", "voucher"])
    await read.ok(`GET /v1/reports/sales?venue=odeon&by=${by}`);
}

async function administer({ admin, read }) {
  await admin.ok("POST /v1/bans", { buyer: "bot", duration: "1h" });
  await admin.ok("GET /v1/bans");
  await admin.ok("POST /v1/bans/lift", { buyer: "bot" });
  const today = inMinutes(0).slice(0, 10);
  for (const report of ["sales?", "orders?", "occupancy?", `payments?date=${today}&zone=UTC`]) {
    for (const csv of [true, false]) await read.ok(`GET /v1/reports/${report}&csv=${csv}`);
  }
  await admin.ok("POST /v1/showings/gala/cancel");
  for (const { refund } of (await read.ok("GET /v1/refunds")).refunds)
    await admin.ok(`POST /v1/refunds/${refund}/settle`);
  await read.ok("GET /v1/events?limit=1000");
  await admin.ok("POST /v1/archives", { names: ["gala"] });
  await admin.ok("POST /v1/snapshots");
  await read.ok("GET /v1/showings/gala");
  await read.ok("GET /v1/status");
  assert.deepEqual((await read.ok("GET /v1/shards")).shards, []);
  const placed = await admin.send("POST /v1/venues/main/place", { shard: "east" });
  assertRefused(placed, 400, "invalid_request");

  const { requests, requests_total, latency, gauges } = await read.ok("GET /v1/metrics");
  assert.equal(requests.find((one) => one.operation === "lock" && one.status === "ok").count, 6);
  assert.ok(requests_total > 5 && latency.buckets.at(-1).count <= latency.count);
  assert.ok(latency.buckets.length > 5 && gauges.connections > 0 && "ring_depth_engine" in gauges);
}

test("a day at the shop uses every route, and each reply is as /openapi.json says", async (t) => {
  const shop = await openWholeShop(t);
  await addShowing(shop, "gala");
  for (const part of [
    browse,
    buy,
    pay,
    payAtAProvider,
    study,
    sellAtTheBoxOffice,
    runACinema,
    administer,
  ])
    await part(shop);

  const { operations, seen } = shop.contract;
  assert.deepEqual(
    operations.map((one) => one.operationId).filter((id) => !seen.has(id)),
    ["venue_place"], // It succeeds only with etcd.
  );
  for (const { operationId, responses } of operations) {
    const own = responses[200].content["application/json"]?.schema.allOf[1];
    assert.ok(!own || own.$ref || own.required?.length, `${operationId} has no schema`);
  }
});

test("a request takes the shapes that replies have, as /openapi.json says", async (t) => {
  const shop = await openWholeShop(t);
  await addShowing(shop, "gala");
  const { requestBody } = shop.contract.operations.find(
    (one) => one.operationId === "showing_update",
  );
  const update = (body) => {
    shop.contract.validate(requestBody.content["application/json"].schema, body);
    return shop.admin.ok("PATCH /v1/showings/gala", body);
  };
  const seatPrices = async () => (await shop.admin.ok("GET /v1/showings/gala/prices")).seat_prices;

  const { prices } = await update({ prices: [{ category: "premium", amount: "80" }] });
  const same = {
    prices,
    stages: [{ category: "premium", opens_at: inMinutes(60) }],
    details: { poster: "/p?id=7" },
    paused: true,
  };
  const seat_prices = [{ seats: ["A-1", "A-2"], amount: "30.00" }];
  const changed = await update({ ...same, seat_prices });
  for (const [name, value] of Object.entries(same)) assert.deepEqual(changed[name], value);
  assert.deepEqual(await seatPrices(), seat_prices);

  const { stages, details, paused } = await update({
    stages: [{ category: "premium", opens_at: null }],
    seat_prices: [{ seats: ["A-1", "A-2"], amount: null }],
    details: { poster: "" },
    paused: false,
  });
  assert.deepEqual([stages, details, paused, await seatPrices()], [[], {}, false, []]);

  for (const body of [
    { prices: ["45"] },
    { prices: [{ amount: null }] },
    { details: ["a=b"] },
    { settings: { lock_time: 5 } },
    { seat_prices: [{ seats: ["A-1"] }] },
  ]) {
    assertRefused(await shop.admin.send("PATCH /v1/showings/gala", body), 400, "invalid_request");
  }
});

test("every route refuses a caller who lacks its role, or does not own the order", async (t) => {
  const shop = await openWholeShop(t);
  await addShowing(shop, "gala");
  const locked = await shop
    .buyer("li")
    .ok("POST /v1/orders", { showings: ["gala"], seats: ["A-1"] });
  const before = await shop.read.ok(`GET /v1/orders/${locked.order}`);
  const wang = shop.buyer("wang");
  const needs = Object.fromEntries(
    Object.entries(access).flatMap(([who, ids]) => ids.map((id) => [id, who])),
  );
  assert.deepEqual(
    shop.contract.operations.map((one) => one.operationId).sort(),
    Object.keys(needs).sort(),
  );

  for (const { operationId, method, path, ...described } of shop.contract.operations) {
    const who = needs[operationId];
    const role = who.split(" ").at(-1);
    const route = (order) =>
      `${method} ${path.replace("{order}", order).replaceAll(/\{\w+\}/g, "1")}`;
    assert.equal(described["x-role"] ?? described["x-audience"], role, operationId);
    if (who === "signer") {
      const { status, body } = await shop.admin.send(route().replace("/1/", "/stripe/"), {});
      assert.deepEqual([status, body.type], [401, "urn:usher:unauthorized"]);
      continue;
    }
    if (who === "anyone") {
      assert.ok(![401, 403].includes((await shop.anyone.send(route())).status), operationId);
      continue;
    }

    assertRefused(await shop.anyone.send(route(before.order)), 401, "unauthorized");
    assertRefused(await shop.as("usher_made_up").send(route(before.order)), 401, "unauthorized");
    for (const lesser of roles.slice(0, roles.indexOf(role))) {
      assertRefused(await shop[lesser].send(route(before.order)), 403, "forbidden");
    }
    assert.ok(
      ![401, 403].includes((await shop[role].send(route(randomUUID()))).status),
      operationId,
    );
    if (who === role) {
      assertRefused(await shop.buyer("li").send(route(before.order)), 403, "forbidden");
    } else if (path.includes("{order}")) {
      const body = LEAST_BODIES[operationId];
      const foreign = await wang.send(route(before.order), body);
      assertRefused(foreign, 404, "unknown_order");
      assert.deepEqual(foreign.body, (await wang.send(route(randomUUID()), body)).body);
    }
  }
  assert.deepEqual(await shop.read.ok(`GET /v1/orders/${before.order}`), before);
});

test("--metrics picks the engine that has that endpoint", async (t) => {
  const first = await openServer(t);
  const second = await openServer(t, { flags: ["--metrics", "127.0.0.1:0"] });
  const [, endpoint] = await second.server.printed(/metrics\D+(127\.0\.0\.1:\d+)\D/);
  await second.ok("plan", "import", "other", example("hall.csv"));
  const picking = (metrics) =>
    openGateway(first, ["--server", `${first.address},${second.address}`, "--metrics", metrics]);

  const { requests } = await (await picking(endpoint)).read.ok("GET /v1/metrics");
  assert.equal(requests.find((one) => one.operation === "import_plan").count, 2);
  const refused = await (await picking(first.address)).read.send("GET /v1/metrics");
  assert.match(refused.body.detail, /no engine of --server has that endpoint/);
});
