// The screen at a study room's door.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";

import { example } from "../../support/usher.js";
import { catchUp, gone, sees } from "../harness.js";
import { day, instant, openRoom, startLibrary, TITLE } from "./library.js";

let site, usher, door;

const says = (part, text) => door.locator(part, { hasText: text }).waitFor();

async function staff(...command) {
  await usher.ok(...command);
  await catchUp(door);
}

/** The server's clock cannot be moved, so its answer is. */
async function itIs(date, time) {
  const json = { now_at: new Date(instant(date, time)) };
  await door.route("**/v1/session", (route) => route.fulfill({ json }));
  await catchUp(door);
}

before(async () => {
  site = await startLibrary();
  usher = site.usher;
  await usher.ok("plan", "import", "library", example("library.txt"));
  door = await site.visit("/door?room=wall");
});
afterEach(() => site.assertClean());
after(() => site?.stop());

test("a screen that was loaded before the term shows the present slot's plan and what comes next", async () => {
  await sees(door, "No study room is open");
  await openRoom(site, "wall", { days: 1, hours: "06:00-10:00" });
  await openRoom(site, "wall", { days: 1, hours: "10:00-18:00", plan: "library" });
  await usher.ok("book", `wall/${day(0)}/10:00`, "--buyer", "li", "--seats", "A-2");
  await usher.ok("book", `wall/${day(0)}/14:00`, "--buyer", "wu", "--seats", "C-4");
  await staff("block", `wall/${day(0)}/14:00`, "--seats", "J-9");
  await says(".now strong", "199");
  await says(".floor .brief", "C-4");
  await says(".floor .ending", "J-9");
  assert.deepEqual(await door.locator(".floor .taken").allInnerTexts(), ["A-2"]);
  assert.equal(await door.locator("h1").textContent(), TITLE);
  await site.review(door, "door");

  await staff("showing", "update", `wall/${day(0)}/10:00`, "--pause");
  await sees(door, "Booking is paused");
  await says(".now strong", "199");
});

test("it turns grey by the age of its figures while requests hang, and recovers", async () => {
  const hanging = [];
  await door.route("**/days/*", (route) => hanging.push(route));
  await door.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + 11_000;
  });
  await says(".door.stale", "These are the seats as of");
  await door.unroute("**/days/*");
  await catchUp(door);
  await gone(door, "No connection");
});

test("at night it says when the room opens, also if booking for that day has not", async () => {
  await openRoom(site, "wall", { from: day(3), days: 1, ahead: "1h" });
  await itIs(day(0), "23:59");
  await says(".now strong", "Closed");
  await says(".next", /06:00\s*12/);
  await itIs(day(3), "06:01");
  await says(".now strong", "12");
  await itIs(day(3), "22:30");
  await says(".now strong", "Closed");
  assert.equal(await door.locator(".next, .stale").count(), 0);
});
