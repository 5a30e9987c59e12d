// A study room, as its visitors and the screen at its door see it.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";

import { example, until } from "../support/usher.js";
import { Site } from "./harness.js";

const TITLE = "Quiet <img src=x onerror=alert(1)> room";
// The room is wherever it is now a little past noon, hours from either end of a slot.
const hoursAhead = 12 - new Date().getUTCHours();
const zone = `Etc/GMT${hoursAhead > 0 ? "-" : "+"}${Math.abs(hoursAhead)}`;
const dateIn = (days) =>
  new Date(Date.now() + (hoursAhead + 24 * days) * 3_600_000).toISOString().slice(0, 10);
const [today, tomorrow] = [dateIn(0), dateIn(1)];

let site;

/** Slots at 06:00, 10:00, 14:00 and 18:00, today and tomorrow. */
function openRoom(name, ...flags) {
  const times = ["--from", today, "--days", 2, "--hours", "06:00-22:00", "--every", "4h"];
  const place = ["--plan", "library", "--zone", zone, "--title", TITLE];
  return site.usher.ok("slots", "create", name, ...times, ...place, ...flags);
}

const cell = (page, name) => page.locator(`td[aria-label^="${name}"]`);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const booking = (page, phase) => page.locator(`.booking[data-phase="${phase}"]`);
const ordersIn = async (slot) => (await site.usher.ok("orders", "--showing", slot)).orders;

before(async () => {
  site = await Site.start();
  await site.usher.ok("plan", "import", "library", example("library.txt"));
});
afterEach(() => site.endVisits());
after(() => site?.stop());

test("a visit goes from booked to completed, and the door screen follows", async () => {
  await openRoom("quiet");
  const door = await site.visit("/door?room=quiet");
  const freeNow = (count) => door.locator(".now strong", { hasText: String(count) }).waitFor();
  await freeNow(200);
  const page = await site.visit("/room?room=quiet", { phone: true });

  await cell(page, "A-2 10:00 Free").click();
  await cell(page, "A-2 14:00 Free").click();
  await page.getByText(/^Seat A-2 · .* · 10:00–18:00$/).waitFor();
  await button(page, "Book").dblclick();
  await cell(page, "A-2 14:00 Yours").waitFor();
  assert.match(await booking(page, "due").getByRole("timer").textContent(), /^(2\d|30):\d\d$/);
  const orders = await ordersIn(`quiet/${today}/10:00`);
  assert.deepEqual(
    orders.map((order) => [order.state, order.items.length]),
    [["sold", 2]],
  );
  const stateNow = async () => (await site.usher.ok("order", orders[0].order)).state;

  await freeNow(199);
  assert.equal(await door.locator(".next strong").textContent(), "199");
  assert.deepEqual(await door.locator(".floor .taken").allTextContents(), ["A-2"]);

  await button(page, "Check in").dblclick();
  await booking(page, "checked_in").waitFor();
  await button(page, "Step out").click();
  await booking(page, "away").waitFor();
  assert.equal(await stateNow(), "away");
  await page.reload();
  await button(page, "I’m back").click();
  await booking(page, "checked_in").waitFor();
  await button(page, "Leave").click();
  await button(page, "Leave now").click();
  await booking(page, "completed").waitFor();
  assert.equal(await stateNow(), "completed");
  await cell(page, "A-2 14:00 Free").waitFor();
  await freeNow(200);

  for (const screen of [page, door]) {
    assert.equal(await screen.locator("h1").textContent(), TITLE);
    assert.equal(await screen.locator('img[src="x"]').count(), 0);
  }
});

test("by keyboard, a visitor meets the room's limits, books and cancels", async () => {
  await openRoom("strict", "--set", "locks_per_second=none");
  const page = await site.visit(`/room?room=strict&date=${tomorrow}`);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const submit = () => button(page, "Book").press("Enter");

  await cell(page, "A-1 06:00").focus();
  await press("ArrowDown", "Space", "End", "Space");
  await page.getByText(/^Seat A-2 · .* · 06:00–22:00$/).waitFor();
  await submit();
  await page.getByRole("alert").getByText("more time than you may book in one day").waitFor();

  await cell(page, "A-2 18:00").focus();
  await press("Escape", "Home", "Enter");
  await submit();
  await cell(page, "A-2 06:00 Yours").waitFor();
  assert.equal(await button(page, "Check in").count(), 0);

  await button(page, "Find a seat").press("Enter");
  await cell(page, "A-1 06:00 Chosen").waitFor();
  await submit();
  await page
    .getByRole("alert")
    .getByText("You already have a seat for part of that time")
    .waitFor();

  await site.usher.ok("book", `strict/${tomorrow}/06:00`, "--buyer", "li", "--seats", "A-1");
  await cell(page, "A-1 06:00 Taken").waitFor();
  assert.ok(await button(page, "Book").isDisabled());

  await button(page, "Cancel").press("Enter");
  await button(page, "Cancel the booking").press("Enter");
  await booking(page, "cancelled").waitFor();
  const orders = await ordersIn(`strict/${tomorrow}/06:00`);
  assert.deepEqual(
    orders.map((order) => order.state),
    ["cancelled", "sold"],
  );
});

test("the door screen outlasts a lost connection and the night", async () => {
  await openRoom("wall");
  await site.usher.ok("block", `wall/${tomorrow}/06:00`, "--seats", "B-1,B-2,B-3");
  const door = await site.visit("/door?room=wall");
  const says = (part, text) => door.locator(part, { hasText: text }).waitFor();
  await says(".now strong", "200");

  await door.context().setOffline(true);
  await says(".notice", "No connection");
  await site.usher.ok("book", `wall/${today}/14:00`, "--buyer", "wu", "--seats", "C-4");
  await door.context().setOffline(false);
  await says(".floor .brief", "C-4");
  await until(() => door.locator(".notice").isHidden());

  // The server's clock cannot be moved, so its answers are.
  const localTime = (date, time) =>
    new Date(Date.parse(`${date}T${time}Z`) - hoursAhead * 3_600_000);
  let now = localTime(today, "23:59");
  await door.route("**/v1/session", (route) => route.fulfill({ json: { now_at: now } }));
  await says(".now strong", "Closed");
  await says(".next", /06:00\s*197/);

  await door.route("**/days/today", (route) =>
    route.continue({ url: route.request().url().replace("today", tomorrow) }),
  );
  now = localTime(tomorrow, "06:01");
  await says(".now strong", "197");

  // No slot follows the last day's.
  now = localTime(tomorrow, "22:30");
  await says(".now strong", "Closed");
  assert.equal(await door.locator(".next, .stale").count(), 0);
});

test("a seat with a price is held, and leads to the payment", async () => {
  await openRoom("paid", "--price", "5", "--currency", "CNY");
  const page = await site.visit("/room?room=paid", { language: "zh" });
  await page.getByText("每个时段 ¥5.00").waitFor();
  await button(page, "帮我找座").click();
  await button(page, "预约").click();
  await page.waitForURL(/\/order\?order=/);
  const [order] = await ordersIn(`paid/${today}/10:00`);
  assert.deepEqual([order.state, order.total], ["locked", "5.00"]);
  assert.ok(page.url().endsWith(order.order));
});
