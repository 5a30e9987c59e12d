// A manager changes one showing, and makes offers for it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { catchUp, loseReply, sees } from "../harness.js";
import { fieldOf, fillIn, openScreen, press } from "./cinema.js";
import { answer, openBackOffice, seesNo } from "./showings.js";

const BUYER = "<img src=x> li";
const office = openBackOffice();
const review = (name) => office.site.review(office.page, name);
const seatsOf = async (order) =>
  (await office.usher.ok("order", order)).tickets.map(
    (one) => `${one.showing} ${one.seat ?? one.area}`,
  );
let order;

async function save(page) {
  await press(page, "Save");
  await sees(page, "The changes are saved");
}

test("a new time says whom it affects, names a clash, and keeps a colleague's change", async () => {
  await office.addPlan();
  await office.sell("gala", "--title", "Gala", "--set", "turnaround=20m");
  await office.sell("encore", "--title", "Encore");
  ({ order } = await office.book("gala", BUYER, "--seats", "F-1,F-2"));
  const page = await office.open("showing?showing=gala", "What buyers read");
  assert.equal(await fieldOf(page, "Starts").inputValue(), "2040-01-10T19:30");
  await fillIn(page, { Starts: "2040-01-11T18:00", "Title in Chinese": "晚会" });
  await office.update("gala", "--detail", "format=IMAX");
  await press(page, "Save");
  await answer(page, "Tickets sold: 2.", "Change the time");
  await sees(page, /In the way: Encore · .*11 Jan 2040 19:30/);
  await fillIn(page, { Starts: "2040-01-10T20:00" });
  await seesNo(page, "In the way");
  await press(page, "Save");
  await answer(page, "Buyers keep their tickets", "Change the time");
  await sees(page, "The changes are saved.");
  const { starts_at: start, details } = await office.show("gala");
  assert.equal(start, "2040-01-10T19:00:00.000Z");
  assert.deepEqual(details, { format: "IMAX", title_zh: "晚会" });
  assert.equal(await fieldOf(page, "Ends").inputValue(), "2040-01-10T22:00");
  await review("showing-details");

  await office.update("gala", "--detail", "format=3D");
  await catchUp(page);
  await seesNo(page, "The changes are saved.");
  assert.equal(await fieldOf(page, "Format").inputValue(), "3D");
});

test("prices and rules are changed, and every rule has a field with words for it", async () => {
  const { page } = office;
  await press(page, "Prices");
  await fillIn(page, { premium: "60" });
  await press(page, "Add a ticket type");
  await fillIn(page, { "Ticket type": "child", Price: "20" });
  await save(page);
  const { prices, types, policy } = await office.show("gala");
  assert.deepEqual(
    [...prices, ...types].map(({ amount }) => amount),
    ["45.00", "60.00", "20.00"],
  );

  await press(page, "Rules");
  const keys = await page
    .locator(".policy [name]")
    .evaluateAll((all) => all.map(({ name }) => name));
  assert.deepEqual(keys.filter((key) => !key.endsWith(".unit")).sort(), Object.keys(policy).sort());
  assert.doesNotMatch(await page.locator(".policy").textContent(), /_|\.hint/);
  for (const group of ["Limits", "High demand", "Returns and transfers"])
    await page.locator("summary", { hasText: group }).click();
  await page.getByLabel("Unit of “Seats for one buyer”").selectOption("%");
  await press(page, "Save");
  await sees(page, "You have not changed anything.");
  await page.getByLabel("Seats for one buyer", { exact: true }).fill("25");
  await fillIn(page, {
    "Unpaid orders before a pause": 3,
    "Or returns end at": "2040-01-09T12:00",
  });
  await press(page, "Save");
  await sees(page, "“Pause after unpaid orders”");
  await page.getByLabel("Pause after unpaid orders", { exact: true }).fill("10");
  await save(page);
  assert.deepEqual((await office.show("gala")).policy, {
    ...policy,
    seats_per_buyer: "25%",
    abandon_limit: "3",
    abandon_pause: "10m",
    refund_until: "2040-01-09T11:00:00.000Z",
  });
  await review("showing-rules");
});

test("seats are set aside, opened by a voucher that is then revoked, and let go", async () => {
  const { page, usher } = office;
  await press(page, "Seats");
  await page.locator(".map-view").waitFor();
  await page.getByLabel("Seats to block or unblock").fill("B-1, B-2");
  await fillIn(page, { "Price of the chosen seats": "30" });
  await press(page, "Set the price");
  await sees(page, "Seats with their own price: 2.");
  await fillIn(page, { "Places in “standing”": 30 });
  await press(page, "Save the sizes");
  await sees(page, "2 of 90 sold");
  await press(page, "Set seats aside");
  await page.locator(".allocations").getByLabel("Places in “standing”").fill("3");
  await fillIn(page, { "For whom": "Fan club", "On sale until": "2040-01-05T10:00" });
  await press(page, "Save the allocation");
  await sees(page, /5 in all, 0 sold, 5 free · until .*5 Jan 2040 10:00/);
  await press(page, "Edit");
  await page.locator(".allocations").getByLabel("Places in “standing”").fill("0");
  await review("showing-seats");
  await press(page, "Save the allocation");
  await sees(page, "2 in all");

  await page.getByRole("link", { name: "Voucher", exact: true }).click();
  await fillIn(page, { Code: "Fans", Discount: "An amount a ticket", "Amount off": "5" });
  await fillIn(page, { "Tickets for each code": 4, "Works until": "2040-01-04T12:00" });
  await review("voucher-form");
  await press(page, "Make the voucher");
  await sees(page, "“Fans” was saved.");
  const { total } = await office.book("gala", "kim", "--seats", "B-1", "--voucher", "fans");
  assert.equal(total, "25.00");
  await catchUp(page);
  await sees(page, "1 of 4");
  await sees(page, /Until .*4 Jan 2040 12:00/);
  await press(page, "Revoke");
  await answer(page, "and keep it: 1.", "Yes, revoke it");
  await sees(page, "“Fans” no longer works.");
  assert.equal((await usher.ok("voucher", "show", "fans")).revoked, true);

  await office.open("showing?showing=gala&tab=seats", "Fan club");
  await press(page, "End");
  await answer(page, "go on public sale: 1. Places that its buyers keep: 1.", "End it");
  await sees(page, "“Fan club” has ended.");
  assert.equal((await office.show("gala")).blocked, 0);
});

test("a batch of codes is made once although its reply is lost, and is downloaded", async () => {
  const page = await office.open("vouchers?add=1", "What it gives");
  await fillIn(page, { Kind: "Many secret codes", "How many codes": 25 });
  await fillIn(page, { "They begin with": "GIFT", "Percent off": "12,5" });
  await loseReply(page, "**/v1/vouchers");
  await press(page, "Make the codes");
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    press(page, "Download the codes"),
  ]);
  const { vouchers } = await office.usher.ok("voucher", "list", "--prefix", "GIFT");
  const codes = readFileSync(await file.path(), "utf8")
    .trim()
    .split("\r\n")
    .slice(1);
  assert.deepEqual([codes.length, codes], [25, vouchers.map(({ code }) => code)]);
  await office.open("vouchers", "12.5% off");
  await review("vouchers");
  await press(page, "Next");
  await sees(page, codes.at(-1));
});

test("a buyer is found by seat and moved once, although the reply is lost", async () => {
  const page = await office.open("showing?showing=gala&tab=move", "kim");
  await page.getByLabel("Seats whose buyers move").fill("F-2");
  await seesNo(page, "kim");
  await sees(page, BUYER);
  await review("showing-find-buyer");
  await press(page, "Move");
  await page.locator(".map-view").waitFor();
  await page.getByLabel("New seats").fill("F-5");
  await page.getByLabel("Block the old seats").check();
  await review("showing-move");
  await loseReply(page, "**/move");
  await press(page, "Move");
  await answer(page, "From: Row F, Seat 2", "Yes, move them");
  await sees(page, `${BUYER} now has Row F, Seat 1; Row F, Seat 5.`);
  assert.deepEqual(await seatsOf(order), ["gala F-1", "gala F-5"]);
  assert.equal((await office.show("gala")).blocked, 1);
});

test("a cashier moves an order from its link to another showing, in Chinese", async () => {
  const { order: standing } = await office.book(
    "gala",
    "an",
    "--area",
    "standing",
    "--quantity",
    2,
  );
  const page = await office.signIn("sales", { language: "zh" });
  await openScreen(page, `showing?showing=gala&order=${standing}`);
  await page.getByLabel("换到其他场次").check();
  await page.getByRole("button", { name: /^Encore/ }).click();
  await sees(page.locator(".beside-map > section"), "Encore");
  await fillIn(page, { 换到: "最佳空位" });
  await press(page.locator("form"), "换座");
  await answer(page, "Encore", "确认换座");
  await sees(page, "an 现在的座位是");
  assert.match((await seatsOf(standing)).join(), /^encore \w-\d+,encore \w-\d+$/);
  await press(page, "票价");
  assert.ok(await fieldOf(page, "premium").isDisabled());
  assert.equal(await page.locator(".showing-tabs button").count(), 4);
  await page.close();
});

test("a change of plan shows the orders in the way, and takes their new seats", async () => {
  const { usher } = office;
  const file = usher.file("small.csv", "row,seat,category\nA,1-6,standard\nB,1-8,box\n");
  await usher.ok("plan", "import", "small", file);
  const page = await office.open("showing?showing=gala&tab=plan", "Seating plan");
  await fillIn(page, { "Seating plan": "small", "Price of box": "70", Hall: "Studio" });
  await sees(page.locator(".holders"), BUYER);
  await review("showing-plan");
  await fillIn(page, { "F-1 goes to": "A-1", "F-5 goes to": "A-2" });
  await sees(page, "It fits.");
  assert.equal((await office.show("gala")).plan, "hall");
  await press(page, "Change…");
  await sees(page, "Tickets sold: 3.");
  await loseReply(page, "**/v1/showings/gala");
  await answer(page, "Places that get another name: 2.", "Yes, change it");
  await sees(page, "The change is made.");
  await sees(page, "main · Studio");
  assert.deepEqual(await seatsOf(order), ["gala A-1", "gala A-2"]);
});

test("cancelling says first what is due back, and only a room's slot can be reopened", async () => {
  const { page, usher } = office;
  await press(page, "Cancelling");
  await press(page, "Cancel the showing…");
  await answer(page, /takings of 115.00\sEUR become due back/, "Yes, cancel it");
  await sees(page, /which made 115.00\sEUR due back/);
  assert.equal(await page.getByText("Reopen…").count(), 0);
  await review("showing-cancelled");

  const hours = ["--from", "2040-02-01", "--days", 1, "--hours", "20:00-24:00", "--every", "2h"];
  await usher.ok(
    "slots",
    "create",
    "attic",
    "--plan",
    "small",
    "--zone",
    "Asia/Shanghai",
    ...hours,
  );
  await office.open("showing?showing=attic/2040-02-01/22:00&tab=cancel", "attic");
  await press(page, "Cancel the showing…");
  await answer(page, "The slot can be reopened", "Yes, cancel it");
  await sees(page, "Nothing is due back.");
  await press(page, "Reopen…");
  await answer(page, "must book again", "Reopen");
  await sees(page, "It is open again.");
  assert.equal((await office.show("attic/2040-02-01/22:00")).state, "selling");
});

test("a sale that has closed is opened again", async () => {
  await office.sell("shut", "--opens", "2020-01-01T10:00", "--closes", "2020-01-02T10:00");
  const page = await office.open("showing?showing=shut&tab=cancel", "The sale has closed");
  await press(page, "Reopen…");
  await answer(page, "Free places: 80.", "Reopen");
  await sees(page, "On sale");
});

test("a season is made of showings that fit together, and opens on the venue's clock", async () => {
  const page = await office.open("seasons?add=1", "Chosen: 0");
  const choose = (name) => page.locator(".choices").getByRole("button", { name }).click();
  await fillIn(page, { Name: "Winter" });
  for (const name of [/^Encore/, /^shut/, /^Gala/]) await choose(name);
  await sees(page, /Gala .* has another venue, seating plan or currency/);
  await choose(/^Gala/);
  await fillIn(page, { standard: "70", premium: "90", "On sale early, from": "2039-07-01T10:00" });
  await review("season-form");
  await press(page, "Make the season…");
  await answer(page, "cannot be changed or removed", "Yes, make it");
  await sees(page, /90.00\sEUR/);
  const { showings, opens_at: opens } = await office.usher.ok("season", "show", "Winter");
  assert.deepEqual([showings, opens], [["encore", "shut"], "2039-07-01T08:00:00.000Z"]);
  await sees(page, "1 Jul 2039 10:00");
  await review("seasons");
});

test("a waiting list shows who waits and who has an offer, and takes them on and off", async () => {
  const { usher } = office;
  await usher.ok("plan", "import", "pair", usher.file("pair.csv", "row,seat\nA,1-2\n"));
  const terms = ["--plan", "pair", "--starts", "2040-05-01T10:00Z", "--set", "offer_time=30m"];
  await usher.ok("showing", "create", "duet", ...terms);
  const full = await office.book("duet", "ed", "--seats", "A-1,A-2");
  await usher.ok("waitlist", "join", "duet", "--buyer", BUYER, "--quantity", 2);
  const page = await office.open("waitlists", "Lapsed");
  await review("waitlists");
  await page.getByRole("link", { name: /^duet/ }).click();
  await fillIn(page, { Buyer: "mo" });
  await press(page, "Add to the list");
  await sees(page, "mo is on the list.");
  await usher.ok("refund", full.order);
  await catchUp(page);
  await sees(page, "Waiting 1 · Offered 1");
  await review("waitlist");
  await press(page.getByRole("row", { name: BUYER }), "Remove");
  await answer(page, "go to the next in line", "Yes, remove them");
  await sees(page.getByRole("row", { name: /^mo/ }), "Offered");
});
