// Double clicks, reloads, lost answers and queues cost a buyer nothing.

import assert from "node:assert/strict";
import { test } from "node:test";

import { until } from "../support/usher.js";
import { button, clickSeat, openShop, priced, sees } from "./shop.js";

const shop = openShop();

test("a double click makes one order, and one payment", async () => {
  const page = await shop.visit(await shop.sell("double", ...priced));
  const clickTwice = (name) =>
    button(page, name).evaluate((element) => [element.click(), element.click()]);
  // Best seats, since a second request for named ones would be refused anyway.
  await clickTwice("Find the best seats");
  await clickTwice("Pay ¥90.00");
  await page.locator("img.qr").nth(1).waitFor();
  assert.deepEqual(
    (await shop.orders("double")).map(({ paid }) => paid),
    ["90.00"],
  );
  assert.deepEqual((await shop.usher.ok("refunds")).refunds, []);
});

test("an answer that is lost, and then a reload, still lead to the one order", async () => {
  const page = await shop.visit(await shop.sell("lost", ...priced));
  let lost = 0;
  await page.route("**/v1/orders", async (route) => {
    await route.fetch();
    await route.abort();
    lost += 1;
  });
  await button(page, "Find the best seats").click();
  await sees(page, "We cannot reach the box office");
  assert.ok(lost > 1, "the page tried again by itself");

  await page.unroute("**/v1/orders");
  await page.reload();
  await sees(page, "Held for you");
  const orders = await shop.orders("lost");
  assert.deepEqual(
    orders.map(({ order }) => order),
    [new URL(page.url()).searchParams.get("order")],
  );

  await page.goto("/showing?showing=lost");
  await sees(page, "You have 2 tickets on hold");
});

test("a choice outlives a change of language, and the map a restart of the server", async () => {
  const page = await shop.visit(await shop.sell("restart", ...priced));
  await clickSeat(page, "B-5");
  await clickSeat(page, "B-6");
  await button(page, "中文").click();
  await sees(page, "共 2 张");
  await sees(page, "2099年1月15日");

  await shop.usher.server.stop();
  await sees(page, "正在重新连接");
  await shop.usher.serve();
  await shop.usher.ok("book", "restart", "--buyer", "wang", "--seats", "B-5");
  await sees(page, "B排5座 刚被别人抢先选走了");
  await sees(page, "共 1 张");
});

test("a buyer waits for the sale, keeps their place over a reload, and is let in", async () => {
  const opens = new Date(Date.now() + 3_600_000).toISOString();
  const path = await shop.sell(
    "launch",
    ...priced,
    "--opens",
    opens,
    "--set",
    "admit_per_second=1",
  );
  await shop.usher.ok("queue", "join", "launch", "--buyer", "wang");
  // The countdown goes by the server's clock, not by this device's.
  const page = await shop.visit("/orders", { phone: true });
  await page.clock.setSystemTime(Date.now() + 86_400_000);
  await page.goto(path);
  assert.match(await page.getByRole("timer").textContent(), /^(5\d:\d\d|1:00:0\d)$/);
  await button(page, "Join the queue").click();
  await sees(page, "Others waiting: 1.");
  await page.reload();
  await sees(page, "You are in the draw");
  assert.equal((await shop.usher.ok("queue", "show", "launch")).joined, 2);

  await shop.usher.ok("showing", "update", "launch", "--opens", new Date().toISOString());
  await page.reload();
  await sees(page, "It is your turn");
  await button(page, "Find the best seats").click();
  await until(async () => (await shop.orders("launch")).length === 1);
});

test("tiers without seats go on sale when the countdown ends, and a cancellation is told", async () => {
  const csv = "section,row,seat,capacity\nEarly bird,,,2\nRegular,,,50\n";
  await shop.usher.ok("plan", "import", "field", shop.usher.file("field.csv", csv));
  const opens = new Date(Date.now() + 3_600_000).toISOString();
  const page = await shop.visit(await shop.sell("fair", "--plan", "field", "--opens", opens));
  await button(page, "One more for Early bird").click();
  await button(page, "One more for Early bird").click();
  assert.ok(await button(page, "One more for Early bird").isDisabled());
  assert.ok(await button(page, "Book now").isDisabled());

  await shop.usher.ok("showing", "update", "fair", "--opens", new Date().toISOString());
  await page.clock.setSystemTime(Date.now() + 3_700_000);
  await button(page, "Book now").click();
  await page.locator("img.qr").nth(1).waitFor();

  await shop.usher.ok("showing", "cancel", "fair");
  await page.goto("/showing?showing=fair");
  await sees(page, "This showing was cancelled");
});
