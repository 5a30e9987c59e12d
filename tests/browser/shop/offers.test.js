// Finding a showing; and types, fees, vouchers, seasons, exchanges and the waiting list.

import assert from "node:assert/strict";
import { test } from "node:test";

import { catchUp, gone, sees } from "../harness.js";
import { button, clickSeat, openShop, priced, seatPosition } from "../shop.js";
import { inAnHour, orderAfter, orderBy, placesOf } from "./buyer.js";

const shop = openShop();
const usher = (line, ...more) => shop.usher.ok(...line.split(" "), ...more);

test("films are listed by venue and day, filtered, paged, and found by a Chinese title", async () => {
  const story = "synopsis=A map maker finds an <i>island that moves a mile every night.";
  const details = ["title_zh=灯塔绘图师", "rating=12A", story].flatMap((one) => ["--detail", one]);
  await usher("production put light --length 118m --title", "The Lighthouse", ...details);
  await usher("production put orbit --length 90m --title Orbit --detail poster=/icon.svg");
  await usher("production put later --length 90m --title Later");
  const terms = "--plan studio --zone Asia/Shanghai --price 45 --currency CNY --from 2098-01";
  await usher(`schedule light --venue Rex --at 14:00,19:30 --days 2 ${terms}-01`);
  await usher(`schedule light --venue Odeon --at 20:15 --days 1 ${terms}-02`);
  await usher(`schedule orbit --venue Odeon --at 10:00,12:00,14:00,16:00 --days 25 ${terms}-03`);
  await usher(`schedule later --venue Rex --at 10:00 --days 1 ${terms}-30`);
  const weekend = ["01", "02"].map((day) => `light.Rex.studio.2098-01-${day}.1930`);
  await usher("season create Weekend --price 70", ...weekend);

  const page = await shop.visit("/");
  const times = page.locator(".time");
  await page.getByRole("link", { name: /Weekend.*2 showings/s }).waitFor();
  await page.getByRole("link", { name: /Later/ }).waitFor();
  await sees(page, "2 Jan 2098");
  assert.deepEqual([await times.count(), await page.locator("i").count()], [100, 0]);
  await button(page, "Show more").click();
  await times.nth(105).waitFor();

  await page.getByRole("searchbox").fill("绘图");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "The Lighthouse" }).waitFor();
  assert.equal(await times.count(), 5);
  await shop.site.review(page, "home");
  await page.locator("[name=venue]").selectOption("Rex");
  await page.getByLabel("Another date").fill("2098-01-02");
  await times.first().waitFor();
  assert.deepEqual(await times.locator("b").allTextContents(), ["14:00", "19:30"]);
  await button(page, "Today").click();
  await sees(page, "No showing fits");

  const wrong = await page.request.get("/no/such/page", { headers: { Accept: "text/html" } });
  assert.deepEqual([wrong.status(), /not-found-page/.test(await wrong.text())], [404, true]);
  await page.goto("/not-found");
  await sees(page, "There is no page at this address");
  await shop.site.review(page, "not-found");
});

test("each ticket gets its own type, the total has the fees, and a voucher is taken", async () => {
  const tariff =
    "--type child=20 --type senior@premium=50 --staff-type comp --ticket-fee booking=2";
  const terms = [...priced, ...tariff.split(" "), "--order-fee", "handling=1"];
  const path = await shop.sell("typed", "--title", "Opening Night", ...terms);
  await usher("voucher create HALF --off 50%");
  const page = await shop.visit(path);
  await clickSeat(page, "B-1");
  await clickSeat(page, "C-8");
  await button(page, "One more for standing").click();
  const typeOf = (name) => page.getByLabel(`Ticket type for ${name}`);
  assert.equal(await typeOf("Row B, Seat 1").locator("option").count(), 2);
  await typeOf("Row C, Seat 8").selectOption("senior");
  await typeOf("Standing").selectOption("child");
  await page.locator(".sum", { hasText: "¥122.00" }).waitFor();
  await page.getByText("Have a voucher?").click();
  await page.getByLabel("Voucher code").fill("WHOLE");
  await button(page, "Continue").click();
  await sees(page, "That voucher code is not valid");
  await shop.site.review(page, "showing");
  await page.getByLabel("Voucher code").fill("half");
  const { total, tickets } = await orderBy(shop, page, "Continue");
  const types = Object.fromEntries(tickets.map((one) => [one.seat ?? one.area, one.type]));
  assert.deepEqual([total, types], ["64.50", { "B-1": null, "C-8": "senior", standing: "child" }]);

  await page.goto(path);
  await page.getByLabel("Child tickets among them").selectOption("1");
  assert.equal((await orderBy(shop, page, "Find the best seats")).total, "70.00");
});

test("a presale code passes the waiting room, and one for the whole price books at once", async () => {
  const queued = ["--opens", inAnHour(), "--set", "admit_per_second=5"];
  const page = await shop.visit(await shop.sell("tour", ...priced, ...queued));
  await usher("voucher create FAN --off 100% --presale --showing tour");
  await button(page, "I have a presale code").click();
  await page.getByLabel("Voucher code").fill("fan");
  assert.equal((await orderBy(shop, page, "Find the best seats")).state, "sold");
});

test("a season offers the seats that are free in all its showings, at the price of those to come", async () => {
  for (const name of ["one", "two", "off"]) await shop.sell(name, ...priced);
  await usher("season create Spring off one two --price 100");
  await usher("showing cancel off");
  await usher("book two --buyer wang --seats B-1");
  const page = await shop.visit("/showing?season=Spring");
  await page.locator(".map-view").hover({ position: await seatPosition(page, "B-1") });
  await sees(page, "Row B, Seat 1 · Standard ¥66.66 · Sold");
  await clickSeat(page, "B-2");
  await shop.site.review(page, "season");
  const order = await orderBy(shop, page, "Continue");
  assert.deepEqual(
    [order.season, order.total, ...placesOf(order)],
    ["Spring", "66.66", "B-2", "B-2"],
  );
});

test("an exchange shows its credit, asks before it is final, and leaves only the rest to pay", async () => {
  const page = await shop.visit(await shop.sell("early", ...priced));
  const late = await shop.sell("late", ...priced);
  const old = await orderBy(shop, page, "Find the best seats");
  await usher(`sell ${old.order} --payment card --amount 90`);
  const [one, other] = placesOf(old);
  const [first, second] = [one, JSON.stringify([{ showing: "early", seats: [other] }])].map(
    (give) => `${late}&${new URLSearchParams({ exchange: old.order, give })}`,
  );

  await page.goto(first);
  await sees(page, "for a credit of ¥45.00");
  await clickSeat(page, "C-8");
  await sees(page, "¥35.00 to pay after your credit");
  await shop.site.review(page, "exchange");
  const dearer = await orderBy(shop, page, "Continue");
  assert.deepEqual([dearer.state, dearer.to_pay], ["locked", "35.00"]);

  await page.goto(second);
  await clickSeat(page, "B-1");
  await button(page, "Continue").click();
  await sees(page, "Your old tickets stop working at once");
  assert.equal((await orderBy(shop, page, "Exchange")).state, "sold");
  await page.goto(second);
  await sees(page, "That order no longer has these tickets");
});

test("a buyer joins the waiting list of a full showing, is made an offer, and lets it go", async () => {
  await usher("plan import pair", shop.usher.file("pair.txt", "A: oo"));
  const path = await shop.sell("full", "--plan", "pair", "--price", "5", "--set", "offer_time=30m");
  const { order } = await usher("book full --buyer wang --seats A-1,A-2 --counter");
  const page = await shop.visit(path);
  await button(page, "Join the waiting list").waitFor();
  await shop.site.review(page, "waiting-list");
  await orderAfter(shop, page, async () => {
    await button(page, "Join the waiting list").click();
    await sees(page, "You are on the waiting list for 2 tickets");
    await usher(`refund ${order}`);
    await catchUp(page);
    await page.getByRole("link", { name: "See the offer" }).click();
  }).then((offer) => assert.deepEqual([offer.offer, ...placesOf(offer)], [true, "A-1", "A-2"]));

  await page.goto(path);
  await button(page, "Leave the list").click();
  await page.getByRole("dialog").getByRole("button", { name: "Leave" }).click();
  await sees(page, "You are no longer on the waiting list");
  await gone(page, "held for you");
});
