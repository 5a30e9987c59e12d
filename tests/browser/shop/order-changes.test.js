// A buyer returns, passes on and exchanges tickets, and is told first what comes back.

import assert from "node:assert/strict";
import { test } from "node:test";

import { loseReply, sees } from "../harness.js";
import { button } from "../shop.js";
import { euros, openOrders } from "./orders.js";

const shop = openOrders(stock);
const { ok, sell, buy, open, comesToSay, lacks } = shop;

async function stock() {
  const tariff = [...euros, "--type", "child=6", "--ticket-fee", "booking=1"];
  const terms = ["--title", "The Long Tide", ...tariff, "--set", "transfer=buyer"];
  await sell("early", "--starts", "2099-01-15T15:00", ...terms, "--set", "refund_before=1h30m");
  await sell("late", "--starts", "2099-01-15T20:00", ...terms);
  await sell("abroad", "--title", "The Long Tide", "--price", "9", "--currency", "USD");
}

const receiptOf = async (page) =>
  (await page.locator(".receipt .sums").innerText()).replace(/\s+/g, " ");

test("a family returns one ticket and passes one on, and the receipt adds up", async () => {
  await ok("voucher", "create", "SPRING", "--off", "10%");
  const order = await buy("early", "li", "A-1..4", "--types", "child=2", "--voucher", "spring");
  const page = await open(order);
  await button(page, "Return").click();
  for (const seat of [1, 2, 3]) await page.getByLabel(`Row A, Seat ${seat}`).uncheck();
  await sees(
    page,
    /You get €9.00 back.\s+Fees of €1.00 are not paid back.\s+You can do this until .* 13:30/,
  );
  await button(page, "Return 1 ticket").click();
  await button(page, "Yes, return").click();
  await sees(page, "A refund of €9.00 will be paid back to you.");

  await button(page, "Pass on").click();
  for (const seat of [1, 2]) await page.getByLabel(`Row A, Seat ${seat}`).uncheck();
  await page.getByLabel("The receiver’s name").fill("bo");
  await page.keyboard.press("Enter");
  await button(page, "Yes, pass on").click();
  await sees(page, "Passed on to “bo”");
  assert.match(
    await receiptOf(page),
    /Seat 2 · Child €6.00 .*Seat 3.*Seat 4 €20.00 Voucher -€3.20 Booking €4.00 Total €32.80 Payment received .*€32.80 Refund To be paid back .*-€9.00 .*passed on .*-€10.00/,
  );
  await page.getByText("All that has happened").click();
  await button(page, "Exchange").click();
  await page.locator(".other-showing").first().waitFor();
  await shop.site.review(page, "order-sold");

  await page.evaluate(() => (window.print = () => {}));
  await button(page, "Print the receipt").click();
  await page.emulateMedia({ media: "print" });
  const printed = await page.locator("body").innerText();
  await page.emulateMedia({ media: null });
  assert.match(printed, new RegExp(`^Receipt.*The Long Tide.*${order.order}\\s*$`, "s"));

  await open({ buyer: "bo" }, "/orders");
  await page.getByRole("link", { name: /Row A, Seat 3/ }).click();
  await button(page, "Return").click();
  await sees(page, "Whoever paid for these tickets gets €9.00 back.");
  assert.match(await receiptOf(page), /Paid by the person who passed them on -€10.00$/);
});

test("a return whose reply is lost takes one place, and the next takes another", async () => {
  const order = await ok("lock", "early", "--buyer", "mo", "--area", "standing", "--quantity", "3");
  await shop.pay(order);
  const page = await open(order);
  await loseReply(page, "**/cancel");
  for (const left of [2, 1]) {
    await button(page, /^Return$/).click();
    for (let at = 0; at < left; at += 1) await page.getByRole("checkbox").nth(at).uncheck();
    await button(page, "Return 1 ticket").click();
    await button(page, "Yes, return").click();
    await sees(page, "Returned.");
    assert.equal(await page.locator(".ticket").count(), left);
  }
  await sees(page, "A refund of €20.00 will be paid back to you.");
});

test("an exchange offers the venue's showings, and asks only for the rest", async () => {
  const old = await buy("late", "wu", "B-1,B-2");
  const page = await open(old);
  await sees(page, "These tickets cannot be returned here now");
  await button(page, "Exchange").click();
  await page.getByLabel("Row B, Seat 2").uncheck();
  await sees(page, "These tickets count as €11.00 toward the new ones");
  const link = await page.getByRole("link", { name: /15:00/ }).getAttribute("href");
  assert.deepEqual(Object.fromEntries(new URL(link, page.url()).searchParams), {
    showing: "early",
    exchange: old.order,
    give: JSON.stringify([{ showing: "late", seats: ["B-1"] }]),
  });
  assert.equal(await page.locator(".other-showing").count(), 2);

  await page.goto(link);
  await sees(page, /Row B, Seat 1 .*€11.00/);

  const wish = ["--buyer", "wu", "--to", "early", "--seats", "E-1,E-2"];
  await open(await ok("exchange", old.order, ...wish));
  await sees(page, "Your old tickets stay good until this is paid");
  await button(page, "Pay €10.00").click();
  await sees(page, "Your tickets are ready");
  await open(old);
  await sees(page, "You exchanged these tickets for others");
  await page.getByRole("link", { name: "See the new tickets" }).click();
  await sees(page, "Credit for your old tickets");
});

test("a season's seat is given back, reclaimed, and resold", async () => {
  await ok("season", "create", "double", "early", "late", "--price", "16");
  const order = await ok(
    "book",
    "--season",
    "double",
    "--buyer",
    "an",
    "--seats",
    "C-1,C-2",
    "--counter",
  );
  const page = await open(order);
  await page.locator("img.qr").nth(1).waitFor();
  assert.equal(await page.locator(".ticket").count(), 2);
  async function giveBack() {
    await button(page, "Give back").last().click();
    await sees(page, "You get €8.00 back if it sells");
    await button(page, "Put it on sale").click();
    await button(page, "Reclaim").waitFor();
  }
  await giveBack();
  await shop.site.review(page, "order-season");
  await button(page, "Reclaim").click();
  await button(page, "Give back").nth(3).waitFor();
  await giveBack();

  const taker = await shop.lock("late", "yu", "C-2");
  await button(page, "Reclaim").click();
  await sees(page, "Someone has taken that seat");
  await shop.pay(taker);
  await comesToSay("A refund of €8.00 will be paid back to you.");
  await lacks(/Reclaim|Someone has taken/);
});
