// An operator watches a sale and steers it.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { trafficBetween } from "../../../web/pages/admin/live/readings.js";
import { until } from "../../support/usher.js";
import { catchUp, loseReply, sees } from "../harness.js";
import { fillIn, openScreen, press } from "./cinema.js";
import { answer, openBackOffice, seesNo } from "./showings.js";

const TITLE = "Gala <img src=x onerror=alert(1)>";
const office = openBackOffice();

const counted = (page, state, value) =>
  page.locator(`.tally .${state} dd`, { hasText: new RegExp(`^${value}$`) }).waitFor();

async function charted(page, name, pattern) {
  await catchUp(page);
  await page.getByRole("figure", { name }).locator(".chart-latest", { hasText: pattern }).waitFor();
}

test("an empty server leads to the first steps, and then shows the first showing", async () => {
  const { page } = office;
  await page.getByRole("link", { name: "Add a film or show" }).waitFor();
  await office.site.review(page, "live-empty");
  await office.addPlan();
  await office.sell("gala", "--title", TITLE);
  await catchUp(page);
  await counted(page, "free", 80);
  assert.equal(await page.locator("h1").textContent(), TITLE);
  assert.equal(await page.locator(".crowd").count(), 0, "only the demo has a crowd");
  assert.ok(!page.url().includes(office.usher.tokens.admin));
});

test("a wrong token is told so, and a reader's lasts until signing out", async () => {
  const { read } = office.usher.tokens;
  const page = await office.site.visit("/admin?showing=gala#token=not-the-secret");
  await sees(page, "does not accept the token");
  await page.getByLabel("Token").fill("密钥");
  await press(page, "Sign in");
  await sees(page, "Check that you copied all of it");
  await page.getByLabel("Token").fill(read);
  await press(page, "Sign in");
  await sees(page, TITLE);
  await page.reload();
  await page.locator(".seat-map").waitFor();
  const changes = page.getByRole("button", { name: /Block|Pause/ });
  assert.equal(await changes.or(page.getByRole("link", { name: "Vouchers" })).count(), 0);
  assert.ok(!(await page.evaluate(() => JSON.stringify(localStorage))).includes(read));
  await press(page, "Sign out");
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  await page.close();
});

test("blocking says what changed, and asks before it touches an order or an allocation", async () => {
  const { page, usher } = office;
  const seats = page.getByLabel("Seats to block or unblock");
  async function change(ids, label) {
    await seats.fill(ids);
    await press(page, label);
  }
  await page.locator(".map-view").press("Enter");
  const picked = await until(() => seats.inputValue());
  await loseReply(page, "**/v1/blocks");
  await press(page, "Block");
  await sees(page, "The seat is off sale.");
  const blocked = (await usher.ok("map", "gala")).seats.filter(({ state }) => state === "blocked");
  assert.deepEqual(
    blocked.map(({ id }) => id),
    [picked],
  );
  await usher.ok("unblock", "gala", "--seats", picked);
  await catchUp(page);
  await seesNo(page, "The seat is off sale.");

  const { order } = await office.book("gala", "wu", "--seats", "F-1,F-2");
  await charted(page, "Tickets sold", /^\s*2\s*$/);
  await change("F-1", "Unblock");
  await sees(page, "Nothing changed");
  await change("Z-9", "Block");
  await sees(page, "this plan has no seat Z-9");
  await change("F-2, F-3", "Block");
  await answer(page, "Orders hold F-2.", "Block when free");
  await sees(page, "Blocked when free: F-2.");
  await office.open("showing?showing=gala&tab=seats", "To be blocked when free: F-2.");
  await office.open("live?showing=gala", "Pause sale");
  await usher.ok("refund", order, "--seats", "F-2");
  await counted(page, "blocked", 2);

  await usher.ok("block", "gala", "--seats", "B-1,B-2", "--as", "fans");
  await change("B-1, F-3", "Unblock");
  await answer(page, "Set aside for “fans”: B-1.", "Go back");
  await sees(page, "fans (2 free)");
  await page.locator("[aria-busy]").waitFor({ state: "detached" });
  await press(page, "Unblock");
  await answer(page, "They go on public sale.", "Take them out");
  await sees(page, "2 seats are no longer blocked.");
});

test("the sale's controls follow a colleague, and give the rate in force", async () => {
  const group = ["--group", "tour", "--set", "limit_scope=group", "--title", "Tour"];
  await office.sell("friday", ...group);
  await office.sell("saturday", ...group, "--set", "admit_per_second=1");
  const page = await office.open("live?showing=friday", "Tour");
  await press(page, "Pause sale");
  await sees(page, "The sale is paused.");
  await page.getByLabel("Admit per second").fill("100");
  await press(page, "Set");
  await until(async () => (await office.show("friday")).policy.admit_per_second === "100");
  await office.update("saturday", "--pause");
  await office.usher.ok("queue", "join", "friday", "--buyer", "zhao");
  await charted(page, "Buyers in the queue", /^\s*1\s*$/);

  await office.update("friday", "--resume");
  await catchUp(page);
  await sees(page, "admits 1 a second: the lowest rate in the group “tour”");
  await charted(page, "Requests per second", /all\s*[1-9]/);
  await charted(page, "Latency, ms", /p50\s*\d/);
  await office.site.review(page, "live");
});

test("halls tell showings apart, and after a switch nothing acts on the last one", async () => {
  const twin = ["--title", "Twins", "--starts", "2040-03-01T20:00", "--hall"];
  await office.sell("one", ...twin, "1");
  await office.sell("two", ...twin, "2");
  const page = await office.open("live?showing=one", "Hall 1");
  await press(page, "Other showing");
  const held = [];
  await page.route("**/v1/showings/two", (route) => held.push(route), { times: 1 });
  await page.getByRole("button", { name: /Twins.*main · Hall 2/ }).click();
  await until(() => held.length);
  assert.equal(await page.getByText("Pause sale").count(), 0);
  await held[0].continue();
  await press(page, "Pause sale");
  await sees(page, "Resume sale");
  const states = [(await office.show("one")).state, (await office.show("two")).state];
  assert.deepEqual(states, ["selling", "paused"]);
});

test("a showing that is cancelled, archived or unknown says so, with a way on", async () => {
  const page = await office.open("live?showing=one", "Pause sale");
  await office.usher.ok("showing", "cancel", "one");
  await catchUp(page);
  await sees(page, "cancelled, so nothing can be changed");
  assert.equal(await page.getByRole("button", { name: /Block|Pause/ }).count(), 0);
  await office.usher.ok("showing", "archive", "one");
  await catchUp(page);
  await sees(page, "This showing is archived");
  assert.equal(await page.locator(".tally").count(), 0);

  await office.open("live?showing=nothing", "There is no showing “nothing”");
  await page.getByRole("button", { name: /^Gala/ }).click();
  await counted(page, "sold", 1);
});

test("figures turn grey while requests hang, and come back after a restart", async () => {
  const { page, usher } = office;
  await page.route("**/v1/showings/gala", () => {});
  // The page ages by this clock, so nobody has to wait.
  await page.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + 60_000;
  });
  await sees(page.locator(".live-view.old"), "may be out of date");
  await page.unrouteAll();
  await usher.server.stop();
  await usher.serve();
  await office.book("gala", "ma", "--seats", "E-5");
  await catchUp(page);
  await counted(page, "sold", 2);
  await seesNo(page, "What you see may be out of date");
});

test("a venue's manager gets that venue's showing, and makes vouchers only for it", async () => {
  const { page, usher } = office;
  const rex = await usher.ok("token", "new", "rex", "--role", "admin", "--venue", "Rex");
  appendFileSync(join(usher.folder, "usher.toml"), `\n${rex.toml}`);
  usher.server.signal("SIGHUP");
  await office.sell("own", "--venue", "Rex", "--title", "At the Rex");
  const headers = { Authorization: `Bearer ${rex.secret}` };
  await until(async () => (await fetch(`${office.site.url}/v1/session`, { headers })).ok);
  await office.open(`token=${rex.secret}`, "At the Rex");
  await charted(page, "Tickets sold", /0/);
  assert.equal(await page.getByRole("figure").count(), 2, "the server's charts are not theirs");
  await office.open("showing?showing=gala", "There is no showing “gala”");
  await page.getByRole("button", { name: /^At the Rex/ }).click();
  await press(page, "Hall and plan");
  await fillIn(page, { Hall: "Screen 2" });
  await sees(page, "The change can be made.");

  await openScreen(page, "vouchers?add=1");
  await fillIn(page, { Code: "REX", "Percent off": "10" });
  await press(page, "Make the voucher");
  await sees(page, "10% off");
  assert.equal((await usher.ok("voucher", "show", "rex")).venue, "Rex");
});

test("the demo's link leads to the button that sets the crowd on the stadium", async () => {
  const { usher, site } = office;
  const demo = usher.spawn(["demo", "--listen", "127.0.0.1:0"], { TMPDIR: usher.folder });
  const [address] = await demo.printed(/http:\S+\/admin#token=\S+(?=\s)/);
  const page = await site.visit(address);
  await counted(page, "free", "108,000");
  await page.getByRole("button", { name: "Send in the crowd" }).dblclick();
  await counted(page, "sold", "[1-9].*");
  await press(page, "Stop the crowd");
  await sees(page, "Send in the crowd");
  await page.close();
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
