// A study room, as its visitors see it.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";

import { catchUp, gone, loseReply, sees } from "../harness.js";
import { button, day, instant, openRoom, setClock, startLibrary, TITLE } from "./library.js";

const [today, tomorrow] = [day(0), day(1)];
let site, usher, page;

const cell = (name) => page.locator(`td[aria-label^="${name}"]`);
const press = (name) => button(page, name).first().click();
const booking = (phase) => page.locator(`.booking[data-phase="${phase}"]`);
const ordersIn = async (slot) => (await usher.ok("orders", "--showing", slot)).orders;
const open = (room, date) => page.goto(`/room?room=${room}&lang=en${date ? `&date=${date}` : ""}`);

async function book(...cells) {
  for (const name of cells) await cell(name).click();
  await press("Book");
}

async function staff(...command) {
  await usher.ok(...command);
  await catchUp(page);
}

before(async () => {
  site = await startLibrary();
  usher = site.usher;
  page = await site.visit("/room", { timezoneId: "Pacific/Chatham" });
  await sees(page, "No study room is open");
});
afterEach(() => site.assertClean());
after(() => site?.stop());

test("a visit is booked, made longer and completed, and each notice ends with its state", async () => {
  await openRoom(site, "quiet");
  await open("quiet");
  await cell("A-2 10:00 Free").click();
  await sees(page, /Seat A-2 · .* · 10:00–14:00/);
  await button(page, "Book").dblclick();
  await cell("A-2 10:00 Yours").waitFor();
  assert.match(await booking("due").getByRole("timer").textContent(), /^(2\d|30):\d\d$/);
  await button(page, "Check in").dblclick();
  await sees(page, "You are checked in");

  await press("Stay longer");
  await page.getByLabel("Stay until").selectOption("22:00");
  await cell("B-3 18:00").click();
  await site.review(page, "room");
  await press("Keep the seat");
  await sees(page, "more time than you may book in one day");
  await page.getByLabel("Stay until").selectOption("18:00");
  await press("Keep the seat");
  await sees(page, "now yours until 18:00");
  const [order, ...others] = await ordersIn(`quiet/${today}/10:00`);
  assert.deepEqual([order.state, order.items.length, others], ["checked_in", 2, []]);

  await press("Step out");
  await sees(page, "Your seat is kept");
  await staff("check-in", order.order, "--buyer", order.buyer);
  await gone(page, "Your seat is kept");
  await press("Step out");
  await press("I’m back");
  await sees(page, "You are checked in");
  await press("Leave");
  await press("Leave now");
  await booking("completed").waitFor();
  await cell("A-2 14:00 Free").waitFor();
  assert.equal(await page.locator("h1").textContent(), TITLE);
});

test("by keyboard, a visitor books, is told what is in the way, and gets an accessible desk by asking", async () => {
  await openRoom(site, "strict");
  await open("strict", tomorrow);
  await cell("A-1 06:00 Free Accessible").focus();
  for (const key of ["ArrowDown", "Space", "End", "Space"]) await page.keyboard.press(key);
  await sees(page, /Seat A-2 · .* · 06:00–22:00/);
  for (const key of ["Escape", "Home", "Enter"]) await page.keyboard.press(key);
  await button(page, "Book").press("Enter");
  await sees(page, "Seat A-2 is booked");

  await button(page, "Find a seat").press("Enter");
  await cell("A-3 06:00 Chosen").waitFor();
  await button(page, "Book").press("Enter");
  await sees(page, /You already have seat A-2 in Quiet .* 06:00–10:00/);
  await page.getByLabel("I need an accessible desk").press("Space");
  await button(page, "Find a seat").press("Enter");
  await sees(page, "Accessible seat A-1");
  await staff("book", `strict/${tomorrow}/06:00`, "--buyer", "li", "--seats", "A-1");
  await sees(page, "Seat A-1 can no longer be booked");
  assert.ok(await button(page, "Book").isDisabled());
});

test("after a lost reply, a booking that was cancelled or changed is made anew", async () => {
  await openRoom(site, "lossy");
  await open("lossy", tomorrow);
  await loseReply(page, "**/v1/bookings", { forGood: true });
  await book("B-1 06:00");
  await press("Cancel");
  await press("Cancel the booking");
  await cell("B-1 06:00 Chosen").waitFor();
  await sees(page, "The booking is cancelled");
  await press("Book");
  await sees(page, "Seat B-1 is booked");
  const states = (await ordersIn(`lossy/${tomorrow}/06:00`)).map(({ state }) => state);
  assert.deepEqual(states, ["cancelled", "sold"]);

  await usher.server.stop();
  await usher.serve();
  await book("B-2 14:00");
  await cell("B-2 14:00 Yours").waitFor();
});

test("a booking follows the venue's changes, and says why it ended", async () => {
  await openRoom(site, "moody", {}, "time_per_day=12h", "check_in_before=2d");
  await open("moody", tomorrow);
  await book("A-2 06:00", "A-2 14:00");
  await button(page, "Check in").waitFor();
  await staff("slots", "update", "moody", "--set", "check_in_by=door", "--set", "cancel_before=2d");
  await sees(page, "Check in with the staff at the door");
  await sees(page, "The time to cancel is over");
  assert.equal(await page.getByRole("button", { name: /^(Check in|Cancel)$/ }).count(), 0);

  await staff("showing", "cancel", `moody/${tomorrow}/10:00`);
  await sees(page, "06:00–10:00, 14:00–18:00");
  await sees(page, "The venue has cancelled 10:00–14:00");
  await staff("showing", "update", `moody/${tomorrow}/18:00`, "--pause");
  await sees(page, "paused booking for 18:00–22:00");
  await staff("slots", "update", "moody", "--closed", tomorrow);
  await sees(page, "The venue has closed the room for this time");
});

test("a no-show and a seat lost by staying out are still there on a phone, after a reload", async () => {
  await openRoom(site, "brisk", {}, "away_time=1ms");
  await open("brisk");
  await book("A-2 10:00");
  await press("Check in");
  await press("Step out");
  await booking("completed").waitFor();
  await staff("slots", "update", "brisk", "--set", "check_in_after=1ms");
  await book("A-3 10:00");
  await page.setViewportSize({ width: 390, height: 800 });
  await booking("no_show").waitFor();
  await page.reload();
  await sees(page, "You were out too long");
  await sees(page, "You did not check in on time");
  await page.setViewportSize({ width: 1280, height: 800 });
});

test("the page follows the clock, keeps the choice, and names a day that is not offered", async () => {
  await openRoom(site, "clock");
  await open("clock", day(9));
  await sees(page, "cannot be booked, so the first open day is shown");
  await cell("A-2 14:00").click();
  await setClock(page, instant(today, "14:01"));
  await cell("A-2 10:00").waitFor({ state: "detached" });
  await cell("A-2 14:00 Chosen").waitFor();
  await setClock(page, instant(tomorrow, "00:01"));
  await cell("A-2 06:00 Free").waitFor();
  assert.equal(
    await page.locator(".days label", { hasText: "Today" }).locator("input").inputValue(),
    tomorrow,
  );
});

test("a weekly booking says what could not be booked, and each day stands alone", async () => {
  await openRoom(site, "weekly", { days: 30, closed: day(8), hours: "14:00-18:00" });
  await usher.ok("book", `weekly/${day(15)}/14:00`, "--buyer", "li", "--seats", "B-4");
  await open("weekly", tomorrow);
  await cell("B-4 14:00").click();
  await page.getByLabel("Repeat").selectOption(day(29));
  await press("Book");
  await sees(page, "Seat B-4 is booked on 3 days");
  await sees(page, /Not booked: .*when the room is closed; .*when the seat is taken/);
  await site.review(page, "room-weekly");
  await press("Cancel");
  await press("Cancel the booking");
  await booking("cancelled").waitFor();
  assert.equal(await booking("later").count(), 2);
});

test("the price and rules are those of the chosen slots, and a new price is told before paying", async () => {
  await openRoom(site, "paid", { price: 5, currency: "CNY", every: "2h" }, "time_per_day=4h30m");
  await usher.ok(
    "showing",
    "update",
    `paid/${tomorrow}/08:00`,
    "--price",
    7,
    "--set",
    "cancel_before=0s",
  );
  await open("paid", tomorrow);
  await sees(page, "up to 4 hours 30 minutes a day");
  await sees(page, "08:00–10:00 You may cancel until the start");
  await cell("A-2 06:00").click();
  await gone(page, "You may cancel until the start");
  await cell("A-2 08:00").click();
  await sees(page, "06:00–10:00 · ¥12.00");

  await page.goto(`/room?room=paid&date=${tomorrow}&lang=zh`);
  await sees(page, "06:00–10:00 · ¥12.00");
  await usher.ok("showing", "update", `paid/${tomorrow}/06:00`, "--price", 6);
  await press("预约");
  await sees(page, "实际为 ¥13.00");
  await press("去支付");
  await page.waitForURL(/\/order\?order=/);
  const [{ order, state, total }] = await ordersIn(`paid/${tomorrow}/06:00`);
  assert.deepEqual([state, total], ["locked", "13.00"]);

  await usher.ok("sell", order, "--payment", "p-1", "--amount", total);
  await usher.ok("slots", "update", "paid", "--set", "time_per_day=8h");
  await open("paid", tomorrow);
  await sees(page, "Check-in opens at 05:50");
  await press("Stay longer");
  await page.getByLabel("Stay until").selectOption("12:00 · ¥5.00");
  await press("Keep the seat");
  await page.waitForURL(/\/order\?order=/);
  assert.equal((await ordersIn(`paid/${tomorrow}/10:00`))[0].extends, order);
});
