// Orders, refunds and reports in the back office.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";

import { example, until } from "../../support/usher.js";
import { catchUp, loseReply, Site } from "../harness.js";
import { fillIn, openScreen, press } from "./cinema.js";
import {
  answer,
  findOrder,
  openReports,
  readTable,
  readTakings,
  refundOrder,
  settleAllRefunds,
} from "./office.js";

const MARKUP = "<img src=x> li";
const WEEK = { from: "2099-03-01", to: "2099-03-07" };

let site, usher, page;

/** As a colleague at another desk. A refusal is thrown, unless it is `expected`. */
async function api(route, body, { method = body ? "POST" : "GET", expected } = {}) {
  const reply = await fetch(`${site.url}/v1/${route}`, {
    method,
    headers: { Authorization: `Bearer ${usher.tokens.admin}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const json = await reply.json();
  assert.equal(json.code, expected, `${route}: ${json.detail}`);
  return json;
}

function addShowing(name, more = {}) {
  const terms = { plan: "hall", venue: "Rex", hall: name, zone: "Europe/Berlin", currency: "EUR" };
  const showing = { ...terms, starts_at: "2099-01-15T19:30", prices: [{ amount: "10" }], ...more };
  return api(`showings/${name}`, showing, { method: "PUT" });
}
const sell = (showing, buyer, places, more = {}) =>
  api("bookings", {
    items: places.map((one) => ({ showing, ...one })),
    buyer,
    counter: true,
    ...more,
  });
const seats = (...ids) => [{ seats: ids }];
const dueOn = async ({ order }) =>
  (await api(`refunds?order=${order}`)).refunds.map(({ amount }) => amount);

const sees = (text) => page.getByText(text).first().waitFor();
const buttons = (name) => page.getByRole("button", { name }).count();
const boxes = () => page.locator(".ticket-list").getByRole("checkbox");
async function goBack() {
  await answer(page, "Go back");
  await page.locator('[aria-busy="true"]').waitFor({ state: "detached" });
}
/** Goes on to Orders at once, which spares the time to draw Live. */
const signIn = (token) =>
  page.evaluate((secret) => {
    location.hash = `token=${secret}`;
    dispatchEvent(new Event("hashchange"));
    location.hash = "orders";
  }, token);
async function openOrder({ order }) {
  await openScreen(page, `orders?order=${order}`);
  await page.locator(".order", { hasText: order }).waitFor();
}

/** Adds a token to the running server. Returns its secret, and how to withdraw it. */
async function addToken(name, ...flags) {
  const settings = join(usher.folder, "usher.toml");
  const earlier = readFileSync(settings);
  const { secret, toml } = await usher.ok("token", "new", name, "--role", "sales", ...flags);
  const reload = (status) => {
    usher.server.signal("SIGHUP");
    const headers = { Authorization: `Bearer ${secret}` };
    return until(async () => (await fetch(`${site.url}/v1/venues`, { headers })).status === status);
  };
  appendFileSync(settings, `\n${toml}`);
  await reload(200);
  return { secret, withdraw: () => (writeFileSync(settings, earlier), reload(401)) };
}

before(async () => {
  site = await Site.start({ usher: { tokens: true } });
  usher = site.usher;
  const file = readFileSync(example("hall.csv"), "utf8").replace(/(standing.*,)20\b/, "$1200");
  await api("plans/hall", { file }, { method: "PUT" });
  await addShowing("gala", {
    title: "Night Train",
    ticket_fees: [{ label: "booking", amount: "1" }],
    settings: { entry_before: "none" },
  });
  await addShowing("plain", { title: "Heidi" });
  // Far from the cinema, so that a time in the browser's zone would show.
  page = await site.visit("/admin", { timezoneId: "Pacific/Auckland" });
  await signIn(usher.tokens.sales);
});
afterEach(async () => {
  await page.unrouteAll({ behavior: "ignoreErrors" });
  site.assertClean();
});
after(() => site?.stop());

test("an order is found by each of its names, and its card has its whole history", async () => {
  const places = [...seats("A-1", "A-9"), { area: "standing", quantity: 2 }];
  const more = {
    reference: "web/1001",
    till: "foyer",
    adjustments: [{ label: "coupon", amount: "-4" }],
  };
  const order = await sell("gala", MARKUP, places, more);
  const { tickets } = await api(`orders/${order.order}/tickets`);
  await api("scans", { code: tickets[0].code, gate: "north" });

  await findOrder(page, "nobody");
  await sees("Nothing is called “nobody”");
  for (const text of [order.order, order.payment, "web/1001", MARKUP]) {
    await findOrder(page, text);
    await page.locator(".order").getByRole("heading", { name: MARKUP }).waitFor();
  }
  await boxes().first().check();
  await boxes().last().check();
  await press(page, "Refund chosen");
  await sees("Already scanned, and so kept off sale: Row A, Seat 1");
  await goBack();
  assert.deepEqual(await dueOn(order), []);
  await press(page, "Refund chosen");
  await page.getByRole("button", { name: "Refund 20.00 EUR" }).dblclick();
  await sees("20.00 EUR is now under");
  assert.deepEqual(await dueOn(order), ["20.00"]);

  await boxes().first().check();
  await loseReply(page, "**/reissue");
  await press(page, "New codes for chosen");
  await answer(page, "Yes, replace");
  await sees("The new codes for Row A, Seat 9 (Accessible)");
  await api("scans", { code: tickets[1].code }, { expected: "unknown_ticket" });
  const card = (await page.locator(".order").innerText()).replace(/\s+/g, " ");
  const facts = ["15 Jan 2099 19:30", "Coupon -4.00 EUR", "Booking 4.00 EUR", "Till foyer"];
  const story = ["Gate north", "Refund of 20.00 EUR granted", "Ticket code replaced"];
  for (const text of [...facts, ...story]) assert.ok(card.includes(text), `${text} in ${card}`);
  const move = page.getByRole("link", { name: "Move the buyer" });
  assert.equal(await move.getAttribute("href"), `#showing?showing=gala&order=${order.order}`);
  await site.review(page, "office-order");

  await press(page, "Settle");
  await answer(page, "Yes, settle it");
  await sees("20.00 EUR paid back");
  assert.equal(await page.locator('img[src="x"]').count(), 0);
});

test("orders are listed by showing and seats, a page at a time", async () => {
  await addShowing("busy", { title: "The Long Queue" });
  const standing = [{ area: "standing", quantity: 1 }];
  await Promise.all(Array.from({ length: 26 }, () => sell("busy", "coach party", standing)));
  await sell("busy", "wu", seats("B-1", "B-2"));
  await findOrder(page, "coach party");
  await press(page, "Next");
  await until(async () => (await readTable(page)).length === 1);

  await openScreen(page, "orders");
  await page.getByText("Find by showing").click();
  await page.getByRole("button", { name: "The Long Queue" }).click();
  await fillIn(page, { Seats: "B-2, B-3" });
  await press(page, "Show");
  await page.getByRole("link", { name: "wu" }).waitFor();
  const rows = await readTable(page);
  assert.deepEqual(
    rows.map((row) => [row.Places, row.Total]),
    [["Row B, Seat 1; Row B, Seat 2", "20.00 EUR"]],
  );
  await site.review(page, "office-orders");
});

test("a refund whose reply is lost is found out, and the next is a second refund", async () => {
  const order = await sell("plain", "ma", [{ area: "standing", quantity: 3 }]);
  await openOrder(order);
  await loseReply(page, "**/orders/*/refunds", { forGood: true });
  for (const left of [2, 1]) {
    await boxes().first().check();
    await press(page, "Refund chosen");
    await answer(page, "Refund 10.00 EUR");
    await until(async () => (await boxes().count()) === left);
    await sees("10.00 EUR is now under");
    assert.equal(await page.getByRole("alert").count(), 0);
  }
  assert.deepEqual(await dueOn(order), ["10.00", "10.00"]);

  // What was kept of the last ticket is paid back in two equal parts, and the first reply is lost.
  await fillIn(page, { "Amount to refund": "10.01" });
  await press(page, "Refund the order");
  await sees("Only 10.00 EUR is left to refund");
  for (const [label, amount, kept] of [
    ["Refund the order", "4", "6"],
    ["Pay back money", "2", "4"],
    ["Pay back money", "2", "2"],
  ]) {
    if (kept === "4") await loseReply(page, "**/orders/*/refunds", { forGood: true });
    await fillIn(page, { "Amount to refund": amount });
    await press(page, label);
    await answer(page, `Refund ${amount}.00 EUR`);
    await sees(`${kept}.00 EUR was kept`);
    await sees(`${amount}.00 EUR is now under`);
  }
  assert.deepEqual((await dueOn(order)).slice(2), ["4.00", "2.00", "2.00"]);
});

test("the very ticket is refunded, and nothing that a colleague has changed meanwhile", async () => {
  await addShowing("rising");
  const wish = (quantity) => ({ buyer: "an", area: "standing", quantity });
  const { order } = await api("orders", { showings: ["rising"], ...wish(1) });
  await api("showings/rising", { prices: [{ amount: "30" }] }, { method: "PATCH" });
  await api(`orders/${order}/swap`, wish(3));
  await openOrder({ order });
  await sees("not paid yet");
  await press(page, "Paid by card");
  await answer(page, "Yes, record it");
  await sees("The payment of 70.00 EUR is recorded");
  await page.locator(".ticket-list label", { hasText: "10.00" }).check();
  await press(page, "Refund chosen");
  await answer(page, "Refund 10.00 EUR");
  await sees("is now under");

  await press(page, "Refund the order");
  await api(`orders/${order}/refunds`, { refund: randomUUID(), area: "standing", quantity: 1 });
  await answer(page, "Refund 60.00 EUR");
  await sees("someone else has changed this order");
  assert.deepEqual(await dueOn({ order }), ["10.00", "30.00"]);
});

test("a room's slots are named, and a visit says why it cannot be refunded", async () => {
  const day = new Date(Date.now() + 86_400_000).toISOString().slice(0, 10);
  const slots = ["--from", day, "--hours", "08:00-10:00", "--every", "1h", "--zone", "UTC"];
  const rules = ["--set", "check_in_by=door", "--set", "check_in_before=2d"];
  await usher.ok("slots", "create", "attic", "--plan", "hall", "--days", 1, ...slots, ...rules);
  const showings = ["08:00", "09:00"].map((time) => `attic/${day}/${time}`);
  const order = await api("bookings", { showings, buyer: "sun", seats: ["A-1"] });
  await openOrder(order);
  await boxes().last().check();
  await press(page, "Refund chosen");
  await sees(/sun loses [^;]* 09:00 · Row A, Seat 1, and/);
  await goBack();
  await sees("a check-in needs a token with the role “door”");
  await signIn(usher.tokens.admin);
  await openOrder(order);
  await press(page, "Check in");
  await sees("The buyer has checked in, so the tickets cannot be taken back");
  assert.equal(await buttons(/^Refund/), 0);
  await press(page, "End the visit");
  await answer(page, "Yes, end it");
  await sees("Left, and freed the seat");
});

test("the payment of an archived showing is found while its refund is due", async () => {
  await addShowing("rained-off");
  const order = await sell("rained-off", "qian", seats("A-1"));
  await usher.ok("showing", "cancel", "rained-off");
  await usher.ok("showing", "archive", "rained-off");
  await findOrder(page, order.payment);
  await sees("This order is archived");
  await press(page, "Settle");
  await answer(page, "Yes, settle it");
  await sees("The refund of 10.00 EUR is settled");
});

test("a payment that bought nothing is found, and a season is refunded for one night", async () => {
  const stray = { payment: "wx/stray", amount: "0.125", currency: "CNY" };
  await api(`orders/${randomUUID()}/payments`, stray, { expected: "refund_due" });
  await findOrder(page, stray.payment);
  await sees("That payment of 0.125 CNY bought nothing");
  await page.getByRole("link", { name: "See its refunds" }).click();
  await page.getByRole("row", { name: "Unknown buyer" }).waitFor();

  await usher.ok("season", "create", "double", "gala", "plain", "--price", "16");
  const order = await api("bookings", {
    season: "double",
    buyer: "lu",
    seats: ["D-1"],
    counter: true,
  });
  await openOrder(order);
  await boxes().first().check();
  await press(page, "Refund chosen");
  await answer(page, "Refund 8.00 EUR");
  await sees("8.00 EUR is now under");
  assert.equal((await api(`orders/${order.order}`)).tickets.length, 1);
});

test("130 refunds are paged, searched, added up by currency and settled at once", async () => {
  await settleAllRefunds(page);
  await addShowing("osaka", { venue: "Umeda", zone: "Asia/Tokyo", currency: "JPY" });
  await addShowing("suzhou", {
    title: "Peony",
    currency: "CNY",
  });
  const place = [{ area: "standing", quantity: 1 }];
  await sell("osaka", "sato", place);
  await Promise.all(Array.from({ length: 129 }, (_, at) => sell("suzhou", `fan-${at}`, place)));
  await Promise.all(["osaka", "suzhou"].map((name) => usher.ok("showing", "cancel", name)));
  await catchUp(page);
  await sees("1,290.00 CNY");
  await page.locator(".due-totals").getByText("10 JPY").waitFor();
  await press(page, "Next");
  await press(page, "Next");
  await until(async () => (await readTable(page)).length === 30);

  await page.getByRole("searchbox").fill("fan-12");
  await press(page, "Find");
  await sees("10 refunds due");
  await page.getByLabel("Choose all on this page").check();
  await site.review(page, "office-refunds");
  await page.getByRole("button", { name: "Settle 10 (100.00 CNY)" }).click();
  const [taken] = (await api("refunds?buyer=fan-120")).refunds;
  await api(`refunds/${taken.refund}/settle`, {});
  await answer(page, "Yes, settle 10 refunds");
  const refusal = page.getByRole("alert");
  assert.match(
    await refusal.innerText(),
    /9 refunds of 90\.00[^]*fan-120.*already settled by admin/,
  );
  await page.getByLabel("Show settled ones too").check();
  await until(async () => (await readTable(page)).length === 10);

  await page.getByLabel("Show settled ones too").uncheck();
  await page.getByRole("searchbox").fill("");
  await press(page, "Find");
  await page.route(
    "**/refunds/settle",
    (route) => route.fulfill({ status: 409, json: { code: "busy" } }),
    { times: 1 },
  );
  await press(page, "Settle all 120");
  await answer(page, "Yes, settle 120 refunds");
  const { y, height } = await refusal.getByText("too busy").boundingBox();
  assert.ok(y >= 0 && y + height <= page.viewportSize().height, "the refusal is in view");
  await loseReply(page, "**/refunds/settle");
  await press(page, "Settle all 120");
  await answer(page, "Yes, settle 120 refunds");
  await sees("120 refunds of 1,190.00 CNY + 10 JPY are settled");
  assert.deepEqual((await api("refunds")).refunds, []);
});

test("the takings agree with the command's in every grouping, as do the files", async () => {
  await api("productions/dune", { title: "沙丘", length: "2h" }, { method: "PUT" });
  const types = [{ type: "child", amount: "6" }];
  const terms = { production: "dune", types, settings: { entry_before: "none" } };
  // The first is on another day in UTC.
  await addShowing("d1", { ...terms, starts_at: "2099-03-01T00:30" });
  await addShowing("d2", { ...terms, starts_at: "2099-03-04T20:00" });
  await addShowing("d3", { venue: "Umeda", currency: "JPY", starts_at: "2099-03-04T20:00" });
  await usher.ok("voucher", "create", "TEN", "--off", "10%");
  const family = { types: [{ type: "child", count: 1 }], till: "north" };
  const { order } = await sell("d1", "ann", seats("A-1", "A-2"), family);
  await sell("d2", "bo", seats("A-1", "A-2", "A-3"), { voucher: "TEN", method: "card" });
  await sell("d3", "gil", seats("A-1"));
  await api("scans", { code: (await api(`orders/${order}/tickets`)).tickets[0].code });
  assert.equal(await refundOrder(page, "bo", ["Row A, Seat 3"]), "9.00 EUR");

  for (const [by, label, first] of [
    ["production", "Film or show", "沙丘"],
    ["showing", "Showing", /^沙丘 · Wed.* 4 Mar 2099 20:00 · Rex/],
    ["type", "Ticket type", "Standard"],
    ["till", "Till", "No till"],
    ["method", "Way to pay", "Card"],
    ["voucher", "Voucher", "TEN"],
    ["day", "Day", /^Sun.* 1 Mar 2099/],
  ]) {
    const { totals, rows } = await readTakings(page, { by: label, ...WEEK });
    const report = await usher.ok(
      "report",
      "sales",
      "--by",
      by,
      "--from",
      WEEK.from,
      "--to",
      WEEK.to,
    );
    assert.deepEqual(
      totals,
      report.totals.map(({ takings, currency }) => ({ takings, currency })),
    );
    assert.deepEqual(
      rows.map((row) => `${row["Tickets sold"]} ${row.Takings}`).sort(),
      report.lines.map((line) => `${line.sold} ${line.takings} ${line.currency}`).sort(),
    );
    assert.match(rows[0][label], new RegExp(first));
    if (by === "showing") await site.review(page, "reports-ranks");
  }
  await openReports(page, { venue: "Rex" });
  await page.getByRole("figure", { name: "JPY" }).waitFor({ state: "detached" });
  await page.locator(".chart g", { hasText: /4 Mar: +18\.00/ }).waitFor();

  async function download() {
    const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Download CSV")]);
    return [file.suggestedFilename(), readFileSync(await file.path(), "utf8")];
  }
  const query = new URLSearchParams({ ...WEEK, venue: "Rex", csv: true });
  assert.deepEqual(await download(), [
    "takings-by-day_Rex_2099-03-01_2099-03-07.csv",
    (await api(`reports/sales?by=day&${query}`)).csv,
  ]);
  const { capacity } = await api("showings/d1");
  await press(page, "Occupancy");
  await page.getByRole("columnheader", { name: "Places on sale" }).waitFor();
  assert.equal((await readTable(page))[0].Occupancy, `${(200 / capacity).toFixed(1)}%`);
  assert.match((await download())[1], /^\uFEFFshowing,[^]*沙丘/);
  await press(page, "Attendance");
  await page.getByRole("columnheader", { name: "Admitted" }).waitFor();
  assert.deepEqual(
    (await readTable(page)).map((row) => row.Attendance),
    ["50.0%", "0.0%"],
  );
  await site.review(page, "reports-attendance");
  await fillIn(page, { Through: "2099-02-01" });
  await sees("Choose a first day");
});

test("a reader is offered no change, and a venue's token sees its own", async () => {
  const order = await sell("plain", "yu", seats("C-1"));
  await signIn(usher.tokens.read);
  await openOrder(order);
  await sees("need a token with the role “sales”");
  assert.equal(await page.locator(".order").locator("button, input").count(), 0);
  await openScreen(page, "refunds");
  await sees("1 refund due");
  assert.equal(await buttons(/^Settle/), 0);

  await signIn((await addToken("umeda", "--venue", "Umeda")).secret);
  await findOrder(page, order.order);
  await sees("Nothing is called");
  await openScreen(page, "refunds");
  await sees("No refund is due");
  assert.deepEqual((await readTakings(page, WEEK)).totals, [{ takings: "10", currency: "JPY" }]);
});

test("a withdrawn token is told that its refund was not made", async () => {
  const order = await sell("plain", "mo", seats("C-2"));
  const { secret, withdraw } = await addToken("leaver");
  await signIn(secret);
  await openOrder(order);
  await press(page, "Refund the order");
  await withdraw();
  await answer(page, "Refund 10.00 EUR");
  await sees("Your token has been withdrawn, so your last change was not made");
  assert.deepEqual(await dueOn(order), []);
});

test("a refund goes through a restart, and a refusal is in Chinese", async () => {
  const order = await sell("plain", "zhao", seats("C-3"));
  await page.goto("/admin?lang=zh");
  await signIn(usher.tokens.sales);
  await openOrder(order);
  await fillIn(page, { 退款金额: "1.234" });
  await press(page, "整单退票");
  await answer(page, /^退款/);
  const refusal = await page.getByRole("alert").innerText();
  assert.match(refusal, /^[^a-z\n]+。\s*\n.*1\.234/, "the server's cause has a line of its own");

  await fillIn(page, { 退款金额: "" });
  await press(page, "整单退票");
  await usher.server.stop();
  await usher.serve();
  await answer(page, "退款 10.00 EUR");
  await sees("已列入“待退款”");
  assert.deepEqual(await dueOn(order), ["10.00"]);
});
