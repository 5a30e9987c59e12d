// A manager makes a study room, runs its term, and reads its figures.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";

import { catchUp, loseReply, sees } from "../harness.js";
import { fieldOf, fillIn, openScreen } from "../staff/cinema.js";
import { button, day, instant, openRoom, setClock, startLibrary, TITLE, zone } from "./library.js";

const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const weekday = (days) => WEEKDAYS[new Date(day(days)).getUTCDay()];

let site, usher, page, venueToken;

const press = (name) => button(page, name).click();
const slot = (days, time) => `east/${day(days)}/${time}`;
const show = (name) => usher.ok("showing", "show", name);
const book = (name, buyer, seat) => usher.ok("book", name, "--buyer", buyer, "--seats", seat);

async function openTimes(days) {
  const { slots = [] } = await usher.run("slots", "show", "east", "--date", day(days));
  return slots.filter(({ state }) => state !== "cancelled").map(({ time }) => time);
}

async function confirm() {
  await press("Make the change");
  await sees(page, "The change is made");
}

before(async () => {
  site = await startLibrary({ usher: { tokens: true } });
  usher = site.usher;
  const own = await usher.ok("token", "new", "attic", "--role", "admin", "--venue", "attic");
  appendFileSync(`${usher.folder}/usher.toml`, `\n${own.toml}`);
  usher.server.signal("SIGHUP");
  venueToken = own.secret;
  page = await site.visit(`/admin#token=${usher.tokens.admin}`, { timezoneId: "Pacific/Chatham" });
  await page.locator(".menu").waitFor();
});
afterEach(() => site.assertClean());
after(() => site?.stop());

test("a manager makes a room, though the first reply is lost", async () => {
  await openScreen(page, "terms");
  await page.getByRole("link", { name: "Add a room" }).click();
  await press("Add closed dates");
  await fillIn(page, {
    Title: TITLE,
    "Short name": "east",
    "Time zone": zone,
    "First day": day(1),
    "Last day": day(15),
    "Minutes in a slot": 120,
    "Closed on": day(4),
    "Price of a slot": "0",
    Currency: "EUR",
    ...Object.fromEntries(WEEKDAYS.map((name) => [name, "8:00–12:00, 14:00-17:00"])),
  });
  await page.getByLabel("Time each day", { exact: true }).fill("6");
  await site.review(page, "room-new");
  await press("Create the room");
  await page.getByRole("alert").waitFor();
  await fillIn(page, Object.fromEntries(WEEKDAYS.map((name) => [name, "8:00–12:00, 14:00-18:00"])));
  await loseReply(page, "**/slots", { forGood: true });
  await press("Create the room");
  await sees(page, "No answer came");
  await press("Create the room");
  await sees(page, "Change a range of days");

  assert.deepEqual(
    [await openTimes(1), await openTimes(4)],
    [["08:00", "10:00", "14:00", "16:00"], []],
  );
  const { policy, currency, title } = await show(slot(15, "16:00"));
  assert.deepEqual(
    [policy.time_per_day, policy.away_time, currency, title],
    ["6h", "30m", "EUR", TITLE],
  );
});

test("shorter hours and closed days first name the bookings that lose time", async () => {
  await book(slot(2, "16:00"), "li", "A-2");
  await book(slot(2, "08:00"), "wu", "A-3");
  await fillIn(page, { [weekday(2)]: "08:00-12:00, 14:00-16:00" });
  await site.review(page, "room-term");
  await press("Review the change");
  await sees(page, "One booking loses time");
  assert.match(await page.locator(".affected").innerText(), /^[^\n]*16:00–18:00 · A-2 · li$/);
  await site.review(page, "room-term-question");
  assert.equal((await openTimes(2)).length, 4);
  await confirm();
  assert.deepEqual([(await openTimes(9)).length, (await openTimes(3)).length], [3, 4]);

  await press("Close days");
  await fillIn(page, { "First day": day(2) });
  await press("Review the change");
  await sees(page, "08:00–10:00 · A-3 · wu");
  await confirm();
  assert.deepEqual([await openTimes(2), (await openTimes(3)).length], [[], 4]);

  await press("Opening hours");
  await fillIn(page, { "First day": day(4), "Last day": day(4) });
  await page.getByLabel("Also open the days").check();
  await press("Review the change");
  await sees(page, "4 slots are added");
  await confirm();
});

test("a new price leaves a colleague's rule, and desks are blocked around their bookings", async () => {
  await book(slot(3, "10:00"), "sun", "B-1");
  await press("Price and rules");
  await fillIn(page, { "First day": day(8) });
  await fillIn(page, { "Price of a slot": "2,50" });
  await usher.ok("slots", "update", "east", "--set", "away_time=45m");
  await press("Review the change");
  await confirm();
  const [early, late] = [await show(slot(7, "08:00")), await show(slot(8, "08:00"))];
  assert.deepEqual(
    [early.prices[0].amount, late.prices[0].amount, late.policy.away_time],
    ["0.00", "2.50", "45m"],
  );

  await press("Block desks");
  await fillIn(page, { "First day": day(1), Desks: "B-1, B-2" });
  await press("Save");
  await sees(page, "10:00–12:00 · B-1 · sun");
  await press("Block around them");
  await sees(page, /Blocked on .*: B-1, B-2/);
  const { sold, blocked } = await show(slot(3, "10:00"));
  assert.deepEqual([sold, blocked], [1, 1]);
});

test("the next term begins like the last", async () => {
  await page.getByRole("link", { name: "Add a term" }).click();
  await sees(page, "Minutes in a slot");
  await fillIn(page, { "Last day": day(17) });
  await press("Add a term");
  await sees(page, "Change a range of days");
  const { prices, policy } = await show(slot(17, "08:00"));
  assert.deepEqual([prices[0].amount, policy.away_time], ["2.50", "45m"]);
});

test("the figures are the chosen room's, add up with a closed day, and follow its today", async () => {
  await openRoom(site, "attic", { title: "Attic" });
  await openRoom(site, "old", { title: "Old", from: day(-20) });
  const { order } = await book(`attic/${day(0)}/10:00`, "li", "A-2");
  await usher.ok("check-in", order, "--buyer", "li");
  await book(`attic/${day(1)}/10:00`, "wu", "A-2");
  await usher.ok("slots", "update", "attic", "--closed", day(1));
  await openScreen(page, "rooms?room=attic");
  await catchUp(page);
  const totals = (text) => page.locator(".report-figures", { hasText: text }).waitFor();
  await totals(/Bookings\s*1\s*Arrivals\s*1/);
  await setClock(page, instant(day(1), "00:01"));
  await totals(/Bookings\s*2\s*Arrivals\s*1\s*No-shows\s*0\s*Cancelled\s*50.0%/);
  assert.equal(await fieldOf(page, "Ending on").inputValue(), day(1));
  assert.match(await page.locator("tbody tr").first().innerText(), /Closed\s+1\s/);
  await site.review(page, "room-figures");
  await setClock(page, Date.now());

  await fillIn(page, { Room: "Old (old)" });
  await totals(/Bookings\s*0/);
  await fillIn(page, { "Ending on": day(0) });
  await sees(page, "no slots on those days");
});

test("a venue's token sees its own rooms, and a reader can change nothing", async () => {
  await openScreen(page, `token=${venueToken}`);
  await page.waitForURL("**/admin");
  await openScreen(page, "terms?room=east");
  await sees(page, "“east” is not one of your rooms");
  assert.deepEqual(await page.locator("tbody a").allInnerTexts(), ["Attic (attic)"]);
  await openScreen(page, `token=${usher.tokens.read}`);
  await page.waitForURL("**/admin");
  await openScreen(page, "terms?room=east");
  await sees(page, "08:00–12:00, 14:00–18:00");
  assert.equal(await page.locator("form").count(), 0);
});
