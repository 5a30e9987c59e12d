// What the pages read: an order's history, refunds, listings and reports.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";

import { addShowing, assertRefused, checkOut, openShop } from "./shop.js";

const studio = [
  "section,row,number,category,kind",
  "stalls,A,1,front,accessible",
  "stalls,A,2,front,standard",
  "box,B,1,love,couple",
  "box,B,2,love,couple",
].join("\n");

const kindsOf = ({ history }) => history.map(({ kind }) => kind);

function sellAtTill(shop, showing, seat, fields) {
  const sale = { showings: [showing], seats: [seat], buyer: "li", counter: true, till: "one" };
  return shop.sales.ok("POST /v1/bookings", { ...sale, ...fields });
}

test("the back office", async (t) => {
  const shop = await openShop(t, ["--test-payments"]);
  const { admin, sales, read, anyone } = shop;
  const li = shop.buyer("li");

  await t.test("a buyer reads their history, without what is for staff", async () => {
    await addShowing(shop, "gala", { title: "Gala", settings: { transfer: "buyer" } });
    const order = await checkOut(sales, "gala", "A-1");
    const there = `/v1/orders/${order}`;
    await li.ok(`POST ${there}/test-payment`, { outcome: "fail" });
    assert.deepEqual(kindsOf(await li.ok(`GET ${there}`)), ["made", "checked_out", "declined"]);
    await sales.ok(`POST ${there}/payments`, { payment: "card-1", amount: "45" });
    const received = await li.ok(`POST ${there}/transfer`, { to: "wu" });
    await sales.ok(`POST /v1/orders/${received.order}/refunds`);

    const own = await li.ok(`GET ${there}`);
    assert.deepEqual([own.refund_due, own.end_reason], ["45.00", "transferred"]);
    assert.deepEqual([own.showings[0].title, own.showings[0].venue], ["Gala", "main"]);
    assert.deepEqual([own.tickets[0].place.row, own.tickets[0].place.number], ["A", "1"]);
    assert.ok(own.history.every((entry) => !("by" in entry)));
    assert.ok((await read.ok(`GET ${there}`)).history.find(({ kind }) => kind === "paid").by);

    const wu = shop.buyer("wu");
    assertRefused(await wu.send(`GET ${there}`), 404, "unknown_order");
    assert.doesNotMatch(JSON.stringify(await wu.ok(`GET /v1/orders/${received.order}`)), /card-1/);
    await shop.usher
      .spawn(["order", order])
      .printed(/transferred +45.00 EUR, A-1, other order \S+, to wu/);
  });

  await t.test("an archived order is its buyer's alone while its refund is due", async () => {
    await addShowing(shop, "flop", { currency: "CNY" });
    const { order, payment } = await sellAtTill(shop, "flop", "A-1", { buyer: "an" });
    await admin.ok("POST /v1/showings/flop/cancel");
    await admin.ok("POST /v1/archives", { names: ["flop"] });
    const an = shop.buyer("an");
    const [listed] = (await an.ok("GET /v1/orders")).orders;
    assert.deepEqual([listed.order, listed.archived, listed.refund_due], [order, true, "45.00"]);
    const whole = await an.ok(`GET /v1/orders/${order}`);
    assert.equal(whole.end_reason, "showing_cancelled");
    assert.ok(whole.history.every((entry) => !("till" in entry)));
    assertRefused(await li.send(`GET /v1/orders/${order}`), 404, "unknown_order");
    assert.equal((await read.ok(`GET /v1/orders?payment=${payment}`)).orders[0].order, order);
  });

  await t.test("refunds are searched, added up by currency, and settled together", async () => {
    const page = await read.ok("GET /v1/refunds?limit=1&totals=true");
    assert.equal(page.refunds.length, 1);
    assert.deepEqual(page.totals, [
      { currency: "CNY", count: 1, amount: "45.00" },
      { currency: "EUR", count: 1, amount: "45.00" },
    ]);
    const { refunds, showings } = await read.ok("GET /v1/refunds?search=flo");
    assert.deepEqual([refunds.length, refunds[0].buyer, showings[0].name], [1, "an", "flop"]);

    const [theirs, own] = [page.refunds[0].refund, refunds[0].refund];
    await admin.ok(`POST /v1/refunds/${theirs}/settle`);
    const request = { refunds: [theirs, own, randomUUID()] };
    const done = await sales.ok("POST /v1/refunds/settle", request);
    assert.deepEqual(done.settled, [own]);
    assert.deepEqual(
      done.refused.map(({ code }) => code),
      ["already_settled", "unknown_refund"],
    );
    assert.deepEqual(await sales.ok("POST /v1/refunds/settle", request), done);
    const slip = await sales.send("POST /v1/refunds/settle", { refunds: ["r1"] });
    assertRefused(slip, 400, "invalid_request");
  });

  await t.test("a plan is previewed as it will be drawn, and then listed", async () => {
    const preview = { file: studio, dry_run: true, preview: true };
    const { layout } = await admin.ok("PUT /v1/plans/studio", preview);
    const names = async () => (await read.ok("GET /v1/plans")).plans.map(({ name }) => name);
    assert.deepEqual(await names(), ["hall"]);
    const { plan_id } = await admin.ok("PUT /v1/plans/studio", { file: studio });
    assert.deepEqual(await anyone.ok(`GET /v1/layouts/${plan_id}`), {
      ...layout,
      plan_id,
      status: "ok",
    });
    assert.deepEqual(await names(), ["hall", "studio"]);
  });

  await t.test("best seats that cannot be had say why", async () => {
    await addShowing(shop, "tryst", { plan: "studio", venue: "annex" });
    const causeOf = async (wish) =>
      (await li.send("POST /v1/orders", { showings: ["tryst"], best: 1, ...wish })).body.cause;
    assert.equal(await causeOf({ category: "love" }), "couple_seats");
    assert.equal(await causeOf({ category: "love", accessible: 1 }), "no_accessible_seats");
    await sellAtTill(shop, "tryst", "stalls-A-1", { till: "two" });
    assert.equal(await causeOf({ category: "front", accessible: 1 }), undefined);
  });

  await t.test("venues are listed with their halls", async () => {
    const { venues } = await read.ok("GET /v1/venues");
    assert.deepEqual(
      venues.map(({ venue, halls }) => [venue, halls.map(({ hall }) => hall)]),
      [
        ["annex", ["studio"]],
        ["main", ["hall"]],
      ],
    );
  });

  await t.test("a block says whether it changed anything, and allocations have seats", async () => {
    const block = { showings: ["gala"], seats: ["B-1", "B-2"], allocation: "press" };
    assert.equal((await admin.ok("POST /v1/blocks", block)).changed, true);
    assert.equal((await admin.ok("POST /v1/blocks", block)).changed, false);
    const [press] = (await admin.ok("GET /v1/showings/gala/allocations")).allocations;
    assert.deepEqual([press.name, press.seats], ["press", ["B-1", "B-2"]]);
    await sellAtTill(shop, "gala", "A-2");
    const lifted = await admin.ok("POST /v1/blocks/lift", { showings: ["gala"], seats: ["A-2"] });
    assert.equal(lifted.changed, false);
    await admin.ok("POST /v1/blocks", { showings: ["gala"], seats: ["A-2"], when_free: true });
    assert.deepEqual((await admin.ok("GET /v1/showings/gala/allocations")).when_free, ["A-2"]);
  });

  await t.test("a queue says that its sale is paused", async () => {
    await addShowing(shop, "tour", { settings: { admit_per_second: "1" } });
    await admin.ok("PATCH /v1/showings/tour", { paused: true });
    assert.equal((await li.ok("POST /v1/showings/tour/queue/place")).showing_state, "paused");
    assert.equal((await anyone.ok("GET /v1/showings/tour/queue")).showing_state, "paused");
  });

  await t.test("an overlap names the other booking", async () => {
    for (const name of ["east", "west"])
      await addShowing(shop, name, { prices: [], settings: { overlap: "refuse" } });
    const bo = shop.buyer("bo");
    const { order } = await bo.ok("POST /v1/bookings", { showings: ["east"], best: 1 });
    const { body } = await bo.send("POST /v1/bookings", { showings: ["west"], best: 1 });
    assert.deepEqual([body.limit, body.orders], ["overlap", [order]]);
  });

  await t.test("a schedule's clashes come one by one", async () => {
    await admin.ok("PUT /v1/productions/dune", { title: "Dune", length: "2h" });
    const day = { plan: "hall", venue: "odeon", zone: "UTC", from: "2999-01-15", days: 1 };
    const schedule = "POST /v1/productions/dune/schedule";
    const [{ name }] = (await admin.ok(schedule, { ...day, at: ["14:00"] })).showings;
    const { body } = await admin.send(schedule, { ...day, at: ["15:00", "20:00"], dry_run: true });
    assert.deepEqual(
      body.faults.map(({ code, starts_at, other }) => [code, starts_at, other]),
      [["hall_clash", "2999-01-15T15:00:00.000Z", name]],
    );
  });

  await t.test("a programme without prices warns that it is free", async () => {
    const file = "production,starts\ndune,2999-02-01T19:00\n";
    const request = { plan: "hall", zone: "UTC", file, dry_run: true };
    assert.match((await admin.ok("POST /v1/programme", request)).warnings[0], /are free/);
    const strict = await admin.send("POST /v1/programme", { ...request, strict: true });
    assertRefused(strict, 400, "invalid_request");
    const meant = await admin.ok("POST /v1/programme", { ...request, prices: [{ amount: "0" }] });
    assert.deepEqual(meant.warnings, []);
  });

  await t.test("a quote is the total of the sale, and records nothing, even if free", async () => {
    await addShowing(shop, "matinee", {
      types: [{ type: "child", amount: "20" }],
      ticket_fees: [{ label: "booking", amount: "1" }],
    });
    await admin.ok("PUT /v1/vouchers/spring", { off: "10%", uses: 2 });
    const types = [{ type: "child", count: 1 }];
    const sale = {
      showings: ["matinee"],
      seats: ["A-1", "A-2"],
      buyer: "cy",
      types,
      voucher: "spring",
    };
    const { sequence } = await read.ok("GET /v1/status");
    const { total, currency } = await sales.ok("POST /v1/quotes", sale);
    assert.deepEqual([total, currency], ["60.50", "EUR"]);
    const free = await sales.ok("POST /v1/quotes", { showings: ["east"], best: 1, buyer: "cy" });
    assert.equal(free.total, "0.00");
    assert.equal((await read.ok("GET /v1/status")).sequence, sequence);
    assert.equal((await sales.ok("POST /v1/bookings", { ...sale, counter: true })).total, total);
    const again = await sales.send("POST /v1/quotes", { ...sale, voucher: null });
    assertRefused(again, 409, "seat_taken");
  });

  await t.test("reports give occupancy, a production's days and a till's day", async () => {
    await admin.ok("PATCH /v1/showings/tryst", { title: "=1+2" });
    const { lines, total } = await read.ok("GET /v1/reports/occupancy?venue=annex");
    assert.deepEqual([lines.length, total.occupancy_percent, total.attendance_percent], [1, 25, 0]);
    assert.match((await read.ok("GET /v1/reports/occupancy?csv=true")).csv, /tryst,"?'=1\+2/);

    const [{ name }] = (await read.ok("GET /v1/showings?production=dune")).showings;
    await sellAtTill(shop, name, "A-1");
    const days = await read.ok("GET /v1/reports/sales?production=dune&by=day");
    assert.deepEqual(
      days.lines.map(({ day, sold }) => [day, sold]),
      [["2999-01-15", 1]],
    );

    const { order } = await sellAtTill(shop, "gala", "A-3", { till: "late" });
    const [{ at }] = (await read.ok(`GET /v1/orders/${order}`)).history;
    await sales.ok(`POST /v1/orders/${order}/refunds`, { amount: "5" });
    const till = `GET /v1/reports/payments?date=${at.slice(0, 10)}&zone=UTC&till=late`;
    const [{ payments, refunds_made }] = (await read.ok(till)).totals;
    assert.deepEqual([payments, refunds_made], ["45.00", "5.00"]);
    assert.deepEqual((await read.ok(`${till}&venue=annex`)).totals, []);
  });
});
