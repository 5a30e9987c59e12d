// The whole way to a provider and back, against the stand-ins. The page tells the truth each time.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";

import { StandIn } from "../../support/stand_in.js";
import { until } from "../../support/usher.js";
import { jwt } from "../../web/shop.js";
import { sees } from "../harness.js";
import { button } from "../shop.js";
import { openOrders } from "./orders.js";

let standIn;
let seatsTaken = 0;

const shop = openOrders(
  async () => {
    // Buyers must come back to the origin that has their login, which may be that of nginx.
    const settings = readFileSync(standIn.providersFile, "utf8");
    writeFileSync(standIn.providersFile, settings.replace(standIn.shop, shop.site.url));
    shop.site.web.signal("SIGHUP");
    await sell("gala");
  },
  async () => {
    standIn = await StandIn.start();
    return { flags: ["--open-staff", ...standIn.webFlags], elsewhere: standIn.url };
  },
);
const { ok, stateOf, comesToSay } = shop;
const sell = (name, ...flags) => shop.sell(name, "--price", "45", "--currency", "CNY", ...flags);
after(() => standIn?.stop());

/** Opens the page of a new order. `notifications` are "on_time", "held" or "never". */
async function openOrder(notifications, { showing = "gala", command = "lock", language } = {}) {
  await standIn.set({ notifications });
  seatsTaken += 1;
  const order = await ok(
    command,
    showing,
    "--buyer",
    `buyer-${seatsTaken}`,
    "--seats",
    `A-${seatsTaken}`,
  );
  const page = await shop.open(order, undefined, language);
  return { page, order, address: `/order?order=${order.order}` };
}

async function goToStripe(page) {
  await button(page, "Pay ¥45.00 with Stripe").click();
  await page.waitForURL(`${standIn.url}/**`);
  return { url: page.url() };
}

async function askForCode(page, label) {
  const [reply] = await Promise.all([
    page.waitForResponse((one) => one.request().method() === "POST" && one.url().endsWith("/pay")),
    button(page, label).click(),
  ]);
  await page.locator(".pay-code img").evaluate((image) => image.decode());
  return reply.json();
}

async function assertAsksForNoMoney(page) {
  assert.equal(await button(page, /Pay|付款/).count(), 0);
}

test("the notification comes before the buyer is back, who had first turned round", async () => {
  const { page, order, address } = await openOrder("on_time");
  const first = await goToStripe(page);
  await page.goto(address);
  await sees(page, "We are waiting for your payment");
  assert.deepEqual(await goToStripe(page), first);
  await standIn.pay(first);
  await standIn.quiet();
  assert.equal(await stateOf(order), "sold");
  await page.goto(address);
  await sees(page, "Your tickets are ready");
});

test("the notification never comes, and the buyer has tickets all the same", async () => {
  const { page } = await openOrder("never");
  await goToStripe(page);
  await button(page, /^Pay$/).click();
  await sees(page, "Your tickets are ready");
});

test("a payment takes its time, and its notification comes long after the buyer", async () => {
  const { page, address } = await openOrder("held");
  const session = await goToStripe(page);
  await standIn.payDelayed(session);
  await page.goto(address);
  await sees(page, "Your payment of ¥45.00 is still being processed");
  await assertAsksForNoMoney(page);

  // Only the notification can now bring the news.
  await page.route("**/pay", (route) => route.abort());
  await standIn.endDelayed(session, true);
  await standIn.release();
  await comesToSay("Your tickets are ready");
});

test("a payment that fails after a while is told as declined, and another can be made", async () => {
  const { page, address } = await openOrder("on_time");
  const session = await goToStripe(page);
  await standIn.payDelayed(session);
  await page.goto(address);
  await sees(page, "still being processed");
  await standIn.endDelayed(session, false);
  await comesToSay("The payment was declined");

  const code = await askForCode(page, "Pay ¥45.00 with WeChat Pay");
  await sees(page, "We are waiting for your payment");
  await standIn.pay(code);
  await comesToSay("Your tickets are ready");
});

test("a payment that is too late is told as that, in Chinese, until it is back", async () => {
  await sell("brief", "--set", "late_payment=refund", "--set", "pay_time=3s");
  const { page, order } = await openOrder("held", { showing: "brief", language: "zh" });
  const code = await askForCode(page, "使用微信支付付款 ¥45.00");
  // A look would close the attempt once the time is up. This buyer's phone is in their pocket.
  await page.route("**/pay", (route) => route.abort());
  await until(async () => (await stateOf(order)) === "expired");
  await standIn.pay(code);
  await standIn.release();
  await page.unroute("**/pay");
  await comesToSay("我们收到的 ¥45.00 未能购票，将会退回");
  await sees(page, "到账太晚");
  assert.equal(await page.locator(".pay-code").count(), 0);

  await standIn.set({ notifications: "on_time" });
  const payments = shop.site.usher.spawn(["payments", "--providers", standIn.providersFile]);
  await until(async () => (await ok("refunds")).refunds.length === 0);
  await payments.stop();
  await comesToSay("未能购票，已退回");

  await ok("showing", "cancel", "brief");
  await ok("showing", "archive", "brief");
  await page.reload();
  await sees(page, "未能购票，已退回");
});

test("a buyer whose token expires is neither told of a lost order nor asked to pay", async () => {
  const { page, order } = await openOrder("on_time");
  const code = await askForCode(page, "with WeChat Pay");
  await shop.site.review(page, "order-wechat");
  const expired = JSON.stringify(jwt({ sub: order.buyer, exp: 1 }));
  await page.evaluate((token) => sessionStorage.setItem("usher.login", token), expired);
  await standIn.pay(code);
  await comesToSay("If you have paid, do not pay again");
  await sees(page, order.order);
  await assertAsksForNoMoney(page);
  assert.equal(await page.locator(".pay-code").count(), 0);

  await shop.open(order);
  await sees(page, "Your tickets are ready");
});

test("a booking that is not paid for is paid at a provider", async () => {
  const { page } = await openOrder("on_time", { command: "book" });
  await sees(page, "This booking is not yet paid for");
  await standIn.pay(await askForCode(page, "Pay ¥45.00 with WeChat Pay"));
  await comesToSay("Payment received");
  await assertAsksForNoMoney(page);
});

test("the back office says what to do about an alert, and clears it", async () => {
  const { page } = await openOrder("on_time");
  const { payment } = await standIn.pay(await goToStripe(page));
  await standIn.quiet();
  await standIn.dashboardRefund(payment);
  await standIn.quiet();
  const [, token] = await shop.site.web.printed(/admin#token=(\S+)/);
  const admin = await shop.site.visit(`/admin#token=${token}`);
  await admin.getByRole("link", { name: "Refunds due" }).click();
  await sees(admin, "Payment alerts (1)");
  await sees(admin, "A refund was made outside Usher");
  await shop.site.review(admin, "office-alerts");
  await button(admin, "Clear").click();
  await button(admin, "Yes, clear it").click();
  await admin.getByText("Payment alerts").waitFor({ state: "detached" });
  assert.deepEqual((await ok("alert", "list")).alerts, []);
});
