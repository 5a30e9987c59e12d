// The picker follows the showing, and double clicks, lost answers and queues cost a buyer nothing.

import assert from "node:assert/strict";
import { test } from "node:test";

import { catchUp, gone, sees } from "../harness.js";
import { button, clickSeat, openShop, priced, seatPosition } from "../shop.js";
import { inAnHour, orderAfter, orderBy, placesOf } from "./buyer.js";

const shop = openShop();

async function update(page, ...args) {
  await shop.usher.ok("showing", "update", ...args);
  await catchUp(page);
}

/** The next orders reach the engine, but their answer is an error that says nothing of them. */
const loseAnswers = (page) =>
  page.route("**/v1/orders", async (route) => {
    await route.fetch();
    await route.fulfill({ status: 504, json: { code: "outcome_unknown", retry_after_ms: 5000 } });
  });

test("a double click, or a lost answer and a reload, make one order of places and best seats", async () => {
  const page = await shop.visit(await shop.sell("lost", ...priced));
  await loseAnswers(page);
  await button(page, "One more for standing").click();
  await button(page, "Find the best seats").evaluate((best) => [best.click(), best.click()]);
  await sees(page, "Trying again will not make a second order");
  await page.unroute("**/v1/orders");
  const order = await orderAfter(shop, page, () => page.reload({ waitUntil: "commit" }));
  assert.deepEqual(placesOf(order), ["standing", "A-7", "A-8"]);
  assert.equal((await shop.orders("lost")).length, 1);

  await page.goto("/showing?showing=lost");
  await sees(page, "You have 3 tickets on hold");
  await sees(page, "Nothing chosen yet");
});

test("after a lost answer what others take leaves the basket, and a new choice is made", async () => {
  const page = await shop.visit(await shop.sell("mind", ...priced));
  await loseAnswers(page);
  await clickSeat(page, "B-5");
  await button(page, "Continue").click();
  await sees(page, "Trying again will not");
  await page.unroute("**/v1/orders");
  await clickSeat(page, "B-6");
  await clickSeat(page, "B-7");
  await shop.usher.ok("book", "mind", "--buyer", "wang", "--seats", "B-6");
  await sees(page, "Someone else was quicker: Row B, Seat 6 just went");
  await button(page, "Remove Row B, Seat 5").click();
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Your tickets");
  await gone(page, "Someone else was quicker");
  assert.deepEqual(placesOf(await orderBy(shop, page, "Continue")), ["B-7"]);
  assert.equal((await shop.orders("mind"))[0].state, "released");
});

test("the basket says who has a lost seat, names a sold-out area, and tells of a new price", async () => {
  const { usher } = shop;
  const path = await shop.sell("basket", ...priced, "--set", "seats_per_order=3");
  const page = await shop.visit(path);
  await clickSeat(page, "B-1");
  await clickSeat(page, "B-2");
  await button(page, "One more for standing").click();
  await clickSeat(page, "B-3");
  await sees(page, "The ticket limit for one order is 3");

  // As another tab would.
  await page.evaluate(async () => {
    const { buyerApi } = await import("/lib/session.js");
    await buyerApi.post("/v1/orders", { showings: ["basket"], seats: ["B-1"] });
  });
  await page.locator(".notice", { hasText: "You hold this seat" }).getByRole("link").waitFor();
  await update(page, "basket", "--capacity", "standing=0", "--price", "standard=50");
  await sees(page, "Standing has too few places left");
  await sees(page, "The price has changed for Row B, Seat 2");

  await usher.ok("showing", "update", "basket", "--price", "standard=60");
  await button(page, "Continue").click();
  await sees(page, "now cost ¥60.00, not ¥50.00");
  await button(page, "Go back").click();
  await page.locator(".sum", { hasText: "¥60.00" }).waitFor();
  assert.equal((await shop.orders("basket"))[1].state, "released");
  assert.equal((await orderBy(shop, page, "Continue")).total, "60.00");
});

test("best seats are refused with the true reason, and a later category cannot be chosen", async () => {
  const plan = shop.usher.file("sofa.txt", "mark l = sofa, couple\nA: aoo\nB: llll");
  await shop.usher.ok("plan", "import", "sofa", plan);
  const page = await shop.visit(await shop.sell("why", "--plan", "sofa", "--price", "5"));
  await page.locator("[name=count]").selectOption("1");
  await page.locator("[name=category]").selectOption("sofa");
  await button(page, "Find the best seats").click();
  await sees(page, "couple seats, which are sold in pairs");
  await page.getByLabel("One of them accessible").check();
  await gone(page, "sold in pairs");
  await button(page, "Find the best seats").click();
  await sees(page, "There are no accessible seats at that price");

  await update(page, "why", "--stage", `sofa=${inAnHour()}`);
  await page.locator("[name=category]").waitFor({ state: "hidden" });
  await clickSeat(page, "B-1");
  await sees(page, "is not on sale yet");
  await sees(page, "Nothing chosen yet");
});

test("the page follows an earlier opening, a move, a pause and a cancellation", async () => {
  const csv = "section,row,seat,capacity\n<i>Early bird,,,2\nRegular,,,50\n";
  await shop.usher.ok("plan", "import", "field", shop.usher.file("field.csv", csv));
  const terms = ["--plan", "field", "--title", "<i>Fair", "--opens", inAnHour()];
  const page = await shop.visit(await shop.sell("<i>a/b?c&d", ...terms));
  const more = button(page, "One more for <i>Early bird");
  await more.click();
  await more.click();
  assert.ok((await more.isDisabled()) && (await button(page, "Book now").isDisabled()));
  assert.equal(await page.locator("i").count(), 0);
  await shop.site.review(page, "showing-standing");

  const now = new Date().toISOString();
  await update(page, "<i>a/b?c&d", "--opens", now, "--starts", "2099-02-01T18:00");
  await sees(page, "1 Feb 2099 18:00");
  await gone(page, "The sale opens in");
  await update(page, "<i>a/b?c&d", "--pause");
  await sees(page, "Sale paused");
  await update(page, "<i>a/b?c&d", "--resume");
  assert.equal((await orderBy(shop, page, "Book now")).state, "sold");

  await page.goBack();
  await sees(page, "Nothing chosen yet");
  await shop.usher.ok("showing", "cancel", "<i>a/b?c&d");
  await catchUp(page);
  await sees(page, "This showing was cancelled");
});

test("a buyer keeps their place in the queue over a reload and a pause, and is let in", async () => {
  const queued = ["--opens", inAnHour(), "--set", "admit_per_second=5"];
  const path = await shop.sell("launch", ...priced, ...queued);
  await shop.usher.ok("queue", "join", "launch", "--buyer", "wang");
  const page = await shop.visit(path);
  await button(page, "Join the queue").click();
  await sees(page, "Others waiting: 1.");
  // The countdown goes by the server's clock, not by this device's.
  await page.clock.setSystemTime(Date.now() + 86_400_000);
  await page.reload();
  await sees(page, "You are in the draw");
  assert.match(await page.getByRole("timer").textContent(), /^(5\d:\d\d|1:00:0\d)$/);
  await shop.site.review(page, "queue");

  await update(page, "launch", "--pause", "--opens", new Date().toISOString());
  await sees(page, "Sale paused");
  await update(page, "launch", "--resume");
  await sees(page, "It is your turn");
  assert.equal((await orderBy(shop, page, "Find the best seats")).state, "locked");

  await shop.usher.ok("plan", "import", "one", shop.usher.file("one.txt", "A: o"));
  const full = await shop.sell("full", "--plan", "one", "--set", "admit_per_second=5");
  await shop.usher.ok("book", "full", "--buyer", "wang", "--seats", "A-1", "--counter");
  await page.goto(full);
  await sees(page, "Sold out");
  assert.equal(await button(page, "Join the queue").count(), 0);
});

test("without its stream a page still gets no seat that is taken, or of another plan", async () => {
  const { usher } = shop;
  const rows = (...lines) => ["mark p = premium", ...lines].join("\n");
  await usher.ok("plan", "import", "two", usher.file("two.txt", rows("A: oooo", "B: pppp")));
  const three = usher.file("three.txt", rows("A: oooo", "B: oooo", "C: pppp"));
  await usher.ok("plan", "import", "three", three);
  const page = await shop.visit("/not-found");
  await page.route("**/stream", (route) => route.abort());
  await page.goto(await shop.sell("gala", "--plan", "two", ...priced));
  await sees(page, "Reconnecting");
  await clickSeat(page, "B-1");
  await clickSeat(page, "B-3");
  await usher.ok("book", "gala", "--buyer", "wang", "--seats", "B-1");
  await button(page, "Continue").click();
  await sees(page, "Row B, Seat 1 just went");

  // A row is put in front, and the others take the next letter.
  const moves = ["--move", "A-1..A-4=B-1..B-4", "--move", "B-1..B-4=C-1..C-4"];
  await usher.ok("showing", "update", "gala", "--plan", "three", ...moves);
  await button(page, "Continue").click();
  await sees(page, "The seating plan has changed");
  await sees(page, "Nothing chosen yet");
  await page.locator(".map-view").hover({ position: await seatPosition(page, "C-1") });
  await sees(page, "Row C, Seat 1 · Premium ¥80.00 · Sold");
  assert.equal((await shop.orders("gala")).length, 1);
});

test("a choice outlives a change of language, and the map a restart and a change of plan", async () => {
  const page = await shop.visit(await shop.sell("restart", ...priced));
  await clickSeat(page, "B-5");
  await clickSeat(page, "C-8");
  await button(page, "中文").click();
  await sees(page, "共 2 张");
  await sees(page, "2099年1月15日");
  await page.locator(".map-key", { hasText: "优选" }).waitFor();

  await shop.usher.server.stop();
  await shop.usher.serve();
  await shop.usher.ok("block", "restart", "--seats", "B-5");
  await catchUp(page);
  await sees(page, "B排5座 已被场馆停售");
  await sees(page, "共 1 张");

  await shop.usher.ok("unblock", "restart", "--seats", "B-5");
  await shop.usher.ok("plan", "import", "bench", shop.usher.file("bench.txt", "A: oooo"));
  await shop.usher.ok("showing", "update", "restart", "--plan", "bench");
  await sees(page, "座位图已更改");
});
