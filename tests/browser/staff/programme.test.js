// A manager sets up a cinema from an empty server. Each test goes on from the one before.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";

import { catchUp, loseReply, Site } from "../harness.js";
import {
  addFilm,
  fieldOf,
  fillIn,
  openScreen,
  press,
  save,
  scheduleWeek,
  setUpCinema,
} from "./cinema.js";

let site, page, venueToken;

/** As a colleague at another desk. */
async function api(route, body, method = body ? "PUT" : "GET") {
  const headers = {
    Authorization: `Bearer ${site.usher.tokens.admin}`,
    "Content-Type": "application/json",
  };
  const reply = await fetch(`${site.url}/v1/${route}`, {
    method,
    headers,
    body: JSON.stringify(body),
  });
  assert.equal(reply.status, 200, route);
  return reply.json();
}

const sees = (text) => page.getByText(text).first().waitFor();
const slots = (kind = "") => page.locator(`.hall-week .slot${kind}`);
const answer = (name) => page.getByRole("dialog").getByRole("button", { name }).click();
const upload = (name, content) =>
  page
    .locator("[type=file]")
    .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(content) });

async function signIn(token) {
  await fieldOf(page, "Token").fill(token);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Sign out" }).waitFor();
}

before(async () => {
  site = await Site.start({ usher: { tokens: true } });
  const rex = await site.usher.ok("token", "new", "rex", "--role", "admin", "--venue", "Rex");
  appendFileSync(join(site.usher.folder, "usher.toml"), `\n${rex.toml}`);
  site.usher.server.signal("SIGHUP");
  venueToken = rex.secret;
  // Far from the cinema, so that a time in the browser's zone would show.
  page = await site.visit("/admin#schedule", {
    timezoneId: "Pacific/Auckland",
  });
});
afterEach(() => site.assertClean());
after(() => site?.stop());

test("an empty server leads from step to step, up to a week of showings", async () => {
  await signIn(site.usher.tokens.admin);
  await sees("Three things come before the first showing");
  await site.review(page, "schedule-empty");
  await setUpCinema(page);
  await page.getByRole("status").getByRole("link", { name: "Add showings" }).waitFor();
  await site.review(page, "price-lists");

  // The clocks go forward in this week.
  const names = await scheduleWeek(page, { from: "2035-03-22" });
  assert.equal(names.length, 14);
  const [first, last] = await Promise.all([0, 13].map((at) => api(`showings/${names[at]}`)));
  assert.deepEqual(
    [first.starts_at, last.starts_at],
    ["2035-03-22T13:00:00.000Z", "2035-03-28T17:30:00.000Z"],
  );
  assert.deepEqual([first.venue, first.hall, first.capacity], ["Rex", "Screen 1", 60]);
  assert.deepEqual(first.prices.map(({ amount }) => amount).sort(), ["10.00", "14.00"]);
  assert.deepEqual(first.types, [{ type: "child", category: "", amount: "6.00" }]);
  assert.deepEqual(first.ticket_fees, [{ label: "booking", amount: "1.00" }]);
  assert.match(await slots().last().innerText(), /19:30–21:28\s+Night Train\s+Live · 0\/60/);
  const live = await slots().first().getByRole("link", { name: "Live" }).getAttribute("href");
  assert.equal(live, `#live?${new URLSearchParams({ showing: names[0] })}`);
});

test("a film keeps its dates and other details, and a colleague's change is not undone unasked", async () => {
  const title = "<b>Tide</b> & Time";
  await addFilm(page, title, 95, {
    Release: "2035-03-01",
    "Last day": "2035-03-31",
    Synopsis: "One.\nTwo.",
  });
  const route = "productions/b-tide-b-time";
  const made = await api(route);
  assert.deepEqual(
    [made.from_at, made.until_at],
    ["2035-02-28T23:00:00.000Z", "2035-03-31T22:00:00.000Z"],
  );
  await site.review(page, "productions");

  const { from_at, until_at } = made;
  const describe = (details) => api(route, { title, length: "95m", from_at, until_at, details });
  await describe({ format: "IMAX" });
  await page.getByRole("row", { name: title }).getByRole("link", { name: "Edit" }).click();
  assert.equal(await fieldOf(page, "Last day").inputValue(), "2035-03-31");
  await fillIn(page, { "Age rating": "PG" });
  await site.review(page, "production-form");
  await describe({ format: "3D" });
  await press(page, "Save");
  await sees("It has changed since you opened it");
  await answer("Replace");
  await sees("was saved");
  assert.deepEqual(await api(route), { ...made, details: { format: "IMAX", rating: "PG" } });
});

test("clashes are shown in the grid before saving, and a lost reply adds nothing twice", async () => {
  await openScreen(page, "schedule");
  await press(page, "Add showings");
  await fillIn(page, {
    "Film or show": "<b>Tide</b> & Time",
    "Last day": "2035-03-24",
    Times: "11:00 16:10",
  });
  await slots(".planned.bad").first().waitFor();
  const counts = [".planned.bad", ".planned.good", ".in-the-way"].map((kind) =>
    slots(kind).count(),
  );
  assert.deepEqual(await Promise.all(counts), [3, 3, 3]);
  await site.review(page, "schedule-clash");
  await press(page, "Save the showings");
  await sees("Nothing was added");

  await fillIn(page, { Times: "11:00, 16:30" });
  await page.getByRole("checkbox", { name: "Fri" }).click();
  await sees("4 showings will be added");
  assert.equal(await page.getByRole("alert").count(), 0);
  await loseReply(page, "**/schedule");
  await press(page, "Save the showings");
  await sees("4 showings are now in the schedule");
  await page.unrouteAll();
  assert.equal(await slots().count(), 18);
});

test("a plan's file is read as bytes, with the encoding, columns and plan that the user chooses", async () => {
  await openScreen(page, "halls?add=1");
  await press(page, "From a file");
  const seats = [{ seat_guid: "a", seat_number: "1", category: "box", position: { x: 0, y: 0 } }];
  const layout = {
    zones: [{ name: "z", position: { x: 0, y: 0 }, rows: [{ row_number: "1", seats }] }],
  };
  const results = ["Old", "New"].map((name) => ({ name, layout }));
  await upload("plans.json", JSON.stringify({ results }));
  await fillIn(page, { "Sheet or plan": "New" });
  await sees("1 seat");

  const text = "Sor,Hely,Côté\nA,1,e\nA,2,w\nA,3,e\nA,4,w\n";
  await upload("hall.csv", Buffer.from(text, "latin1"));
  await fillIn(page, { Encoding: "Western European" });
  await sees("Usher does not know these columns: Sor, Hely, Côté.");
  await fillIn(page, {
    "Row column": "Sor",
    "Seat column": "Hely",
    "Name of the hall": "Screen 1",
  });
  await sees("The column “Côté” is ignored");
  await page.locator(".plan-picture canvas").first().waitFor();
  await site.review(page, "plan-form");

  await fillIn(page, { "Category column": "Côté" });
  await press(page, "Save");
  await sees("Showings that exist, and their tickets, keep the old.");
  await answer("Go back");
  await fillIn(page, { "Name of the hall": "Studio" });
  await save(page, "Studio");
  assert.deepEqual((await api("plans/Studio")).categories, ["e", "w"]);
  assert.equal((await api("plans/Screen 1")).seat_count, 60);
  await site.review(page, "halls");
  await page.getByRole("link", { name: "Screen 1" }).click();
  await sees("60 seats");
  const download = page.waitForEvent("download");
  await press(page, "Download as a spreadsheet");
  assert.match(readFileSync(await (await download).path(), "utf8"), /F-10.*premium/);

  await openScreen(page, "schedule");
  await page.getByRole("button", { name: /Add to Screen 1 on Sun/ }).press("Enter");
  await fillIn(page, { "Film or show": "Night Train", Hall: "Studio", Times: "14:00" });
  await sees("1 showing will be added");
  assert.match(
    await page.locator(".hall-week").first().innerText(),
    /^Studio.*Sun[^:]*14:00.*New\s+Mon/s,
  );
  await press(page, "Cancel");
});

test("a programme file's faults are named by line, and the corrected file is added after a restart", async () => {
  await openScreen(page, "schedule");
  await press(page, "Import a programme");
  const head = "film,hall,plan,date,time\nNight Train,2,Studio,2/4/2035,18:00\n";
  await upload(
    "week.csv",
    `${head}Night Train,2,Studio,2/4/2035,19:00\nAlien,2,Studio,3/4/2035,18:00\n`,
  );
  await fillIn(page, { "Order in dates": "Day, month, year" });
  await sees("Line 4: “Alien” is not among the films and shows");
  await page.getByRole("button", { name: "19:00 · Hall 2" }).click();
  await slots(".planned.bad").waitFor();
  await site.review(page, "programme-file");

  await upload("week.csv", `${head}Night Train,2,Studio,13/4/2035,19:00\n`);
  await sees("2 showings will be added");
  await site.usher.server.stop();
  await site.usher.serve();
  await press(page, "Save the showings");
  await sees("2 showings are now in the schedule");
  assert.match(await slots().innerText(), /18:00–19:58/);

  await api("showings/night-train.Rex.2.2035-04-02.1800", { paused: true }, "PATCH");
  await catchUp(page);
  await slots().getByText("Paused").waitFor();
});

test("a retired film takes no more showings", async () => {
  await openScreen(page, "productions");
  const row = page.getByRole("row", { name: "Night Train" });
  await row.getByRole("button", { name: "Retire" }).click();
  await answer("Retire");
  await row.getByText("Retired").waitFor();
  assert.equal(await row.getByRole("link", { name: "Add showings" }).count(), 0);
  await row.getByRole("link", { name: "Edit" }).click();
  await save(page, "Night Train");
  assert.equal((await api("productions/night-train")).state, "showing");
});

test("a venue's manager adapts a common price list, and is told what is not theirs to change", async () => {
  await press(page, "Sign out");
  await signIn(venueToken);
  await openScreen(page, "prices");
  await page.getByRole("link", { name: "Adapt" }).click();
  await fillIn(page, { "Price of a seat": "9,50" });
  await page.getByRole("checkbox", { name: "Sold only by staff" }).click();
  await page.locator("input[name=category]").fill("premum");
  await sees("No seating plan has the category “premum”");
  await site.review(page, "price-list-form");
  await press(page, "Remove booking");
  await save(page, "Standard");
  const own = await api("price-lists/Standard?venue=Rex");
  assert.deepEqual(
    [own.prices[0].amount, own.staff_types, own.ticket_fees],
    ["9.50", ["child"], []],
  );
  assert.equal((await api("price-lists/Standard")).prices[0].amount, "10.00");

  await openScreen(page, "productions?edit=night-train");
  await fillIn(page, { Title: "Ours" });
  await press(page, "Save");
  await sees("Your token cannot change this");
});

test("a reader sees the week in Chinese, with nothing to change", async () => {
  await press(page, "Sign out");
  await signIn(site.usher.tokens.read);
  await page.goto("/admin?lang=zh#schedule?from=2035-03-22&add=1");
  await slots().getByText("夜行列车").first().waitFor();
  assert.equal(await page.getByRole("button", { name: /添加|导入/ }).count(), 0);
  await page.emulateMedia({ colorScheme: "dark" });
  await site.review(page, "schedule-zh");
});
