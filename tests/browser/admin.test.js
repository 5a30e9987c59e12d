// An operator's day at the dashboard.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";

import { trafficBetween } from "../../web/pages/admin/live/readings.js";
import { example, until } from "../support/usher.js";
import { Site } from "./harness.js";

const TITLE = "Gala <img src=x onerror=alert(1)>";
const BUYER = "<img src=x> li";
const PAYMENT = "<b>wx/1001</b>";

let site;
let usher;

const button = (page, name) => page.getByRole("button", { name, exact: true });
const link = (page, name) => page.getByRole("link", { name, exact: true });
const signedIn = (role, url = "") => site.visit(`${url}/admin#token=${usher.tokens[role]}`);
const createShowing = (name, ...flags) =>
  usher.ok(
    "showing",
    "create",
    name,
    "--plan",
    "hall",
    "--starts",
    "2030-01-15T19:30Z",
    "--price",
    "45",
    "--currency",
    "CNY",
    ...flags,
  );

before(async () => {
  site = await Site.start({ usher: { tokens: true } });
  usher = site.usher;
  await usher.ok("plan", "import", "hall", example("hall.csv"));
  await createShowing("gala", "--title", TITLE);
});
afterEach(() => site.endVisits());
after(() => site?.stop());

test("a wrong token is told so, and a right one lasts until signing out", async () => {
  const page = await site.visit("/admin#token=not-the-secret");
  const refusal = page.getByRole("alert").getByText("does not accept that token");
  await refusal.waitFor();
  assert.equal(new URL(page.url()).hash, "");

  await page.getByLabel("Token").fill(usher.tokens.read);
  await button(page, "Sign in").click();
  await page.getByRole("heading", { name: TITLE }).waitFor();
  await page.reload();
  await page.locator(".seat-map").waitFor();
  assert.equal(await button(page, "Block").count(), 0, "a reader is offered no changes");
  assert.ok(!(await page.evaluate(() => JSON.stringify(localStorage))).includes(usher.tokens.read));

  await button(page, "Sign out").click();
  await page.getByLabel("Token").fill("密钥");
  await button(page, "Sign in").click();
  await refusal.waitFor();
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
});

test("an operator blocks seats, steers the sale and sees it in the charts", async () => {
  const page = await signedIn("admin");
  const count = (state, value) =>
    page.locator(`.tally .${state} dd`, { hasText: new RegExp(`^${value}$`) }).waitFor();
  const charted = (name, pattern) =>
    page.getByRole("figure", { name }).locator(".chart-latest", { hasText: pattern }).waitFor();
  const seats = page.getByLabel("Seats to block or unblock");
  const showing = () => usher.ok("showing", "show", "gala");

  await page.locator(".map-view").press("Enter");
  const picked = await until(() => seats.inputValue());
  assert.ok(!page.url().includes(usher.tokens.admin));
  assert.equal(await page.locator("h1").textContent(), TITLE);
  assert.equal(await page.locator(".crowd").isVisible(), false, "only the demo has a crowd");
  await button(page, "Block").click();
  await count("blocked", 1);
  const blocked = (await usher.ok("map", "gala")).seats.filter((seat) => seat.state === "blocked");
  assert.deepEqual(
    blocked.map((seat) => seat.id),
    [picked],
  );

  await usher.ok("book", "gala", "--buyer", "wu", "--seats", "C-1,C-2");
  await count("sold", 2);
  await charted("Tickets sold", /^2$/);
  await seats.fill("C-2, C-3");
  await button(page, "Block").click();
  await page.getByRole("alert").getByText("an order holds C-2.").waitFor();
  await seats.fill(picked);
  await button(page, "Unblock").click();
  await count("blocked", 0);

  await button(page, "Pause sale").click();
  await button(page, "Resume sale").waitFor();
  assert.equal((await showing()).state, "paused");
  await page.getByLabel("Admit per second").fill("7");
  await button(page, "Set").click();
  await page.getByText("admits 7 a second").waitFor();
  assert.equal((await showing()).policy.admit_per_second, "7");
  await usher.ok("queue", "join", "gala", "--buyer", "zhao");
  await charted("Buyers in the queue", /^1$/);
  await button(page, "Resume sale").click();
  await charted("Buyers in the queue", /^0$/);
  await charted("Requests per second", /^all[1-9]/);
  await charted("Latency, ms", /^p50\d/);
});

test("an operator finds an order, refunds it in two parts and settles one", async () => {
  await createShowing("matinee");
  const items = ["--item", "B-1,B-2", "--item", "standing:2"];
  const paid = ["--payment", PAYMENT, "--amount", "180"];
  const { order } = await usher.ok("book", "matinee", "--buyer", BUYER, ...items, ...paid);
  const page = await signedIn("sales");
  const card = page.locator(".order", { hasText: order });
  const due = async () => (await usher.ok("refunds")).refunds.map((refund) => refund.amount);
  async function find(text) {
    await page.getByRole("searchbox").fill(text);
    await button(page, "Find").click();
  }

  await link(page, "Orders").click();
  await find("nobody");
  await page.getByText("No order, buyer or payment is called “nobody”").waitFor();
  for (const text of [order, PAYMENT, BUYER]) {
    await find(text);
    assert.equal(await card.getByRole("heading").textContent(), BUYER);
  }

  await card.getByLabel("B-2").check();
  await card.getByLabel("standing").first().check();
  await button(page, "Refund chosen").click();
  await button(page, "Go back").click();
  assert.deepEqual(await due(), []);
  await button(page, "Refund chosen").click();
  await button(page, "Refund ¥90.00").dblclick();
  await card.getByLabel("B-2").waitFor({ state: "detached" });
  const left = (await usher.ok("order", order)).tickets;
  assert.deepEqual(
    left.map((ticket) => ticket.seat ?? ticket.area),
    ["B-1", "standing"],
  );
  await button(page, "Refund the order").click();
  await button(page, "Refund ¥90.00").click();
  await card.locator(".badge", { hasText: "Refunded" }).waitFor();
  assert.deepEqual(await due(), ["90.00", "90.00"]);

  await link(page, "Refunds due").click();
  await page.getByText("2 due, ¥180.00 in all").waitFor();
  assert.equal(await page.getByRole("cell", { name: PAYMENT }).count(), 2);
  await button(page, "Settle").first().click();
  await button(page, "Yes, settle it").click();
  await page.getByText("1 due, ¥90.00 in all").waitFor();
  assert.deepEqual(await due(), ["90.00"]);
  assert.equal(await page.locator('img[src="x"]').count(), 0);
});

test("a refund is of the chosen ticket's share, and a colleague's work is not repeated", async () => {
  await createShowing("soiree");
  const lock = (quantity) => ["--buyer", "ma", "--area", "standing", "--quantity", quantity];
  const { order } = await usher.ok("lock", "soiree", ...lock(1), "--adjust", "coupon=-9");
  await usher.ok("showing", "update", "soiree", "--price", "90");
  const { total, tickets } = await usher.ok("swap", order, ...lock(3));
  await usher.ok("sell", order, "--payment", "wx-soiree", "--amount", total);
  const page = await signedIn("sales");
  const card = page.locator(".order", { hasText: order });
  const prices = async () => (await usher.ok("order", order)).tickets.map(({ price }) => price);
  await link(page, "Orders").click();
  await page.getByRole("searchbox").fill(order);
  await button(page, "Find").click();

  const cheap = tickets.find(({ price }) => price === "45.00");
  await card.getByText(`¥${cheap.share} (price ¥45.00)`).waitFor();
  await card
    .getByRole("checkbox")
    .nth(tickets.findLastIndex(({ price }) => price === "90.00"))
    .check();
  await button(page, "Refund chosen").click();
  const { share } = tickets.findLast(({ price }) => price === "90.00");
  await button(page, `Refund ¥${share}`).click();
  await card.getByText(`¥${share} is now under`).waitFor();
  assert.deepEqual((await prices()).sort(), ["45.00", "90.00"]);

  await until(async () => (await card.getByRole("checkbox").count()) === 2);
  await card.getByRole("checkbox").first().check();
  await button(page, "Refund chosen").click();
  const { refund } = await usher.ok(
    "refund",
    order,
    "--area",
    "standing",
    "--quantity",
    1,
    "--amount",
    "7",
  );
  await page.getByRole("button", { name: /^Refund ¥/ }).click();
  await card.getByText("someone else has changed this order").waitFor();
  assert.equal((await prices()).length, 1);

  await usher.run("sell", order, "--payment", "wx-fine", "--amount", "0.125");
  await link(page, "Refunds due").click();
  await page.getByText(/ due, ¥\d+\.\d\d5 in all/).waitFor();
  await page.getByRole("row", { name: "¥7.00" }).getByRole("button").click();
  await usher.ok("refunds", "settle", refund);
  await button(page, "Yes, settle it").click();
  await page.getByText("¥7.00 of payment wx-soiree was already settled by admin").waitFor();
});

test("the door's staff check a visitor in, and the room's figures count it", async () => {
  const today = new Date().toISOString().slice(0, 10);
  const tomorrow = new Date(Date.parse(today) + 86_400_000).toISOString().slice(0, 10);
  const times = ["--from", today, "--days", 2, "--hours", "00:00-24:00", "--every", "8h"];
  const rules = ["--set", "check_in_by=door", "--set", "check_in_before=2d"];
  await usher.ok("slots", "create", "attic", "--plan", "hall", "--zone", "UTC", ...times, ...rules);
  const book = (buyer, seat) =>
    usher.ok("book", `attic/${tomorrow}/08:00`, "--buyer", buyer, "--seats", seat);
  await book("sun", "A-1");
  await usher.ok("cancel", (await book("qian", "A-2")).order, "--buyer", "qian");

  const page = await signedIn("door");
  await link(page, "Orders").click();
  await page.getByRole("searchbox").fill("sun");
  await button(page, "Find").click();
  await button(page, "Check in").click();
  await page.locator(".order .badge", { hasText: "Checked in" }).waitFor();

  await link(page, "Study rooms").click();
  await page.getByLabel("Ending on").fill(tomorrow);
  await page.locator(".totals", { hasText: "Bookings2Arrivals1No-shows0Cancelled50.0%" }).waitFor();
});

test("the demo's link leads to the button that sets the crowd on the stadium", async () => {
  const demo = usher.spawn(["demo", "--listen", "127.0.0.1:0"], { TMPDIR: usher.folder });
  const [address] = await demo.printed(/http:\S+\/admin#token=\S+(?=\s)/);
  const page = await site.visit(address);
  await page.locator(".tally .free dd", { hasText: "108,000" }).waitFor();
  await button(page, "Send in the crowd").dblclick();
  await page.locator(".tally .sold dd", { hasText: /^[1-9]/ }).waitFor();
  await button(page, "Stop the crowd").click();
  await button(page, "Send in the crowd").waitFor();
  await site.endVisits();
  await demo.stop();
});

test("two readings of the metrics give rates and percentiles, unless a restart lies between", () => {
  const reading = (second, ok, taken, within) => ({
    read_at: `2030-01-15T10:00:0${second}Z`,
    requests_total: ok + taken,
    requests: [
      { status: "ok", count: ok },
      { status: "seat_taken", count: taken },
    ],
    latency: {
      count: ok + taken,
      buckets: [0.001, 0.005, 0.025].map((le_seconds, at) => ({ le_seconds, count: within[at] })),
    },
  });
  const first = reading(0, 1000, 0, [1000, 1000, 1000]);
  const second = reading(2, 1060, 40, [1000, 1098, 1100]);
  const { requests, refused, p50, p99 } = trafficBetween(first, second);
  assert.deepEqual([requests, refused, p50.toFixed(2), p99.toFixed(2)], [50, 20, "3.04", "15.00"]);
  assert.equal(trafficBetween(second, reading(3, 5, 0, [5, 5, 5])), null);
  assert.equal(trafficBetween(first, { ...first, read_at: second.read_at }).p50, null);
});
