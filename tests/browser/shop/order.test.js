// The order's page says what has become of the tickets and the money, in every state.

import assert from "node:assert/strict";
import { test } from "node:test";

import jsQR from "jsqr";

import { example, until } from "../../support/usher.js";
import { inMinutes, jwt, jwtSecret } from "../../web/shop.js";
import { catchUp, sees } from "../harness.js";
import { button } from "../shop.js";
import { euros, openOrders } from "./orders.js";

const shop = openOrders(() =>
  sell("gala", "--title", "Opening Night", ...euros, "--set", "entry_before=none"),
);
const { ok, sell, lock, buy, pay, open, comesToSay, lacks } = shop;

/** Reads the first ticket as a scanner would, from its picture. */
async function scanQr(page) {
  const side = 180;
  const pixels = await page
    .locator("img.qr")
    .first()
    .evaluate(async (image, side) => {
      await image.decode();
      const pen = new OffscreenCanvas(side, side).getContext("2d");
      pen.fillStyle = "white";
      pen.fillRect(0, 0, side, side);
      pen.drawImage(image, 0, 0, side, side);
      return pen.getImageData(0, 0, side, side).data.join();
    }, side);
  return jsQR(Uint8ClampedArray.from(pixels.split(",")), side, side).data;
}

async function settleAll() {
  for (const { refund } of (await ok("refunds")).refunds) await ok("refunds", "settle", refund);
}

test("a held order is renewed, declined and paid twice, and its ticket admits", async () => {
  const order = await lock("gala", "li", "B-1,B-2");
  const page = await open(order);
  await page.locator(".map-view").waitFor();
  assert.ok((await ok("order", order.order)).expires_at > order.expires_at);
  await shop.site.review(page, "order-held");

  await page.getByText("Try other outcomes").click();
  await button(page, "Decline").click();
  await sees(page, "The payment was declined");
  await page.reload();
  await sees(page, "The payment was declined");
  await page.getByText("Try other outcomes").click();
  await button(page, "Pay twice").press("Enter");
  await sees(page, "We received €20.00 that bought nothing. It will be paid back.");
  await sees(page, "The order was already paid");
  await lacks(/was declined/);
  assert.ok(await page.evaluate(() => document.activeElement.closest("main") !== null));

  const first = await scanQr(page);
  await button(page, "Replace the code").first().click();
  await page.getByRole("dialog").getByRole("button", { name: "Replace the code" }).click();
  await sees(page, "The ticket has a new code");
  const second = await scanQr(page);
  assert.notEqual(second, first);
  assert.equal((await ok("scan", second)).seat, "B-1");
  await settleAll();
  await comesToSay(/^Used /);
  await sees(page, "It has been paid back.");
  await lacks(/has a new code/);

  await page.getByRole("link", { name: "My orders" }).click();
  await page.getByRole("link", { name: /Opening Night.*Row B, Seat 1.*Confirmed/ }).waitFor();
  await sees(page, "We received €20.00 that bought nothing. It has been paid back.");
});

test("a late payment brings the tickets by itself, or is told with why it could not", async () => {
  await sell("brief", ...euros, "--set", "lock_time=1s");
  const [lucky, unlucky] = [await lock("brief", "an", "A-1"), await lock("brief", "bo", "A-2")];
  await until(async () => (await shop.stateOf(unlucky)) === "expired");
  const page = await open(lucky);
  await sees(page, "The time ran out");
  await pay(lucky);
  await sees(page, "Your tickets are ready");

  await buy("brief", "cy", "A-2");
  await pay(unlucky);
  await open(unlucky);
  await sees(page, "We received €10.00 that bought nothing. It will be paid back.");
  await sees(page, "It came late, and the seats had gone");
  await lacks(/If you have just paid/);
  await open(unlucky, "/orders", "zh");
  await sees(page, "到账太晚，座位已被他人选走");
});

test("a refunded ticket goes with its reason, and a cancelled showing's refund outlasts it", async () => {
  await sell("off", ...euros);
  const [sold, held] = [await buy("off", "di", "A-1,A-2"), await lock("off", "di", "A-3")];
  const page = await open(held);
  await sees(page, "Held for you");
  await pay({ ...held, to_pay: "9" });
  await comesToSay("It was not the amount due");

  await open(sold);
  await page.locator("img.qr").nth(1).waitFor();
  await ok("refund", sold.order, "--seats", "A-1");
  await comesToSay("Refunded by the venue · Row A, Seat 1");
  assert.equal(await page.locator(".ticket").count(), 1);

  await ok("showing", "cancel", "off");
  await comesToSay("The venue cancelled this");
  assert.equal(await page.locator(".ticket").count(), 0);
  await ok("showing", "archive", "off");
  await page.reload();
  await sees(page, "The venue cancelled the showing");
  await sees(page, "A refund of €10.00 will be paid back to you.");
  await sees(page, "In all, €20.00 will be paid back to you.");
  await page.emulateMedia({ colorScheme: "dark" });
  await shop.site.review(page, "order-ended");
  await page.emulateMedia({ colorScheme: "light" });

  await open(held);
  await sees(page, "The venue cancelled this");
  await buy("gala", "di", "E-1,E-2");
  await page.getByRole("link", { name: "My orders" }).click();
  await sees(page, "Cancelled by the venue");
  await sees(page, "A refund of €10.00 will be paid back to you.");
  await shop.site.review(page, "orders");
});

test("the venue's own payment page is not offered again while a payment may have been made", async () => {
  await sell("own", ...euros, "--detail", "payment_url=/pay?till=2");
  const order = await lock("own", "ed", "A-1");
  const page = await open(order);
  await page.route("**/pay?*", (route) =>
    route.fulfill({ contentType: "text/html", body: "<link rel=icon href=/icon.svg>The till" }),
  );
  await button(page, "Pay €10.00").click();
  await sees(page, "The till");
  const handedOver = new URL(page.url()).searchParams;
  assert.deepEqual([handedOver.get("till"), handedOver.get("order")], ["2", order.order]);

  await page.goto(handedOver.get("return"));
  await sees(page, "If you have just paid, wait and do not pay again");
  await button(page, "Give up these tickets").click();
  await sees(page, "your payment buys nothing");
  await button(page, "Go back").click();

  // A refusal that is not tried again stands for a gateway that is away.
  const away = { status: 503, json: { code: "unreachable", retry_after_ms: 5000 } };
  await page.route("**/v1/orders/*", (route) => route.fulfill(away));
  await comesToSay("We cannot tell just now whether this order is paid");
  assert.equal(await button(page, /Pay|Give up/).count(), 0);
  await pay(order);
  await page.unroute("**/v1/orders/*");
  await comesToSay("Your tickets are ready");
  await lacks(/cannot reach|out of date/);
});

test("a buyer pays at the box office while the server restarts, and another gives up", async () => {
  const plain = await shop.site.gateway([], { USHER_JWT_SECRET: jwtSecret });
  const order = await lock("gala", "fe", "C-1");
  const page = await shop.site.visit(
    `${plain.url}/order?order=${order.order}#token=${jwt({ sub: "fe" })}`,
  );
  await button(page, "Pay at the box office").click();
  assert.equal(await page.locator(".reference").textContent(), order.order);
  await shop.site.usher.server.stop();
  await shop.site.usher.serve();
  await pay(order);
  await catchUp(page);
  await page.locator("img.qr").waitFor();
  await page.context().close();

  await open(await lock("gala", "fe", "C-2"));
  await button(shop.page, "Give up these tickets").click();
  await button(shop.page, "Give them up").click();
  await sees(shop.page, "You gave these tickets up");
  await shop.page.getByRole("link", { name: "Choose again" }).waitFor();
});

test("a free lock and a waiting list's offer are booked, and names stay text", async () => {
  const csv = "section,row,seat,kind,capacity\n<i>S,<i>R,<i>1,accessible,\n<i>A,,,,1\n";
  await ok("plan", "import", "tiny", shop.site.usher.file("tiny.csv", csv));
  const names = ["--title", "<img src=x><i>T", "--venue", "<i>V", "--set", "offer_time=30m"];
  await ok(
    "showing",
    "create",
    "<i>a/b?c",
    "--plan",
    "tiny",
    "--starts",
    "2099-01-15T19:30Z",
    ...names,
  );
  const page = await open(
    await lock("<i>a/b?c", "gu", "<i>S-<i>R-<i>1", "--item", "<i>a/b?c=<i>A:1"),
  );
  await button(page, "Book now").click();
  assert.match(
    await page.locator(".ticket").first().textContent(),
    /Accessible.*<img src=x><i>T.*<i>V.*Section\s+<i>S.*Row\s+<i>R.*Seat\s+<i>1/s,
  );
  assert.equal(await page.locator("i, img[src=x]").count(), 0);

  await ok("waitlist", "join", "<i>a/b?c", "--buyer", "ha", "--area", "<i>A", "--quantity", "1");
  await button(page, "Cancel the booking").click();
  await button(page, "Cancel 2 tickets").click();
  await button(page, "Give them up").click();
  await sees(page, "You gave these tickets back");
  await sees(page, "<i>S · Row <i>R, Seat <i>1 (Accessible)");

  await open({ buyer: "ha" }, "/orders");
  await page.getByRole("link", { name: /<i>A × 1.*Offered to you/ }).click();
  await sees(page, /Take them by .* or they go to the next person/);
  await button(page, "Book now").click();
  await sees(page, "Your tickets are ready");
});

test("a paid room booking has its times, its deadline and the way to check in", async () => {
  await ok("plan", "import", "library", example("library.txt"));
  const day = inMinutes(0).slice(0, 10);
  const hours = ["--from", day, "--days", "2", "--hours", "00:00-24:00", "--every", "1h"];
  await ok(
    "slots",
    "create",
    "library",
    "--plan",
    "library",
    "--zone",
    "UTC",
    ...hours,
    "--price",
    "2",
    "--currency",
    "EUR",
    "--set",
    "check_in_before=2h",
  );
  const [from, to] = [60, 180].map((minutes) => `${inMinutes(minutes).slice(0, 13)}:00`);
  const order = await ok(
    "lock",
    "--room",
    "library",
    "--from",
    from,
    "--to",
    to,
    "--buyer",
    "io",
    "--seats",
    "A-1",
  );
  const page = await open(order);
  await sees(page, new RegExp(`Row A, Seat 1.* ${from.slice(11)}–\\d\\d:00`));
  await button(page, "Pay €4.00").click();
  await sees(page, new RegExp(`Check in by .* ${from.slice(11, 13)}:30`));
  await button(page, "Check in").waitFor();
  await shop.site.review(page, "order-room");
  await button(page, "Check in").click();
  await sees(page, `The seat is yours until ${to.slice(11)}`);
  await ok("leave", order.order, "--buyer", "io");
  await comesToSay("Left, and freed the seat");
});

test("a new token signs the next buyer in, and a tab without one asks for it", async () => {
  const order = await buy("gala", "jo", "D-1");
  const page = await open(order, "/orders");
  await sees(page, "Opening Night");
  await page.evaluate((token) => (location.hash = `token=${token}`), jwt({ sub: "next" }));
  await sees(page, "You have no orders yet");
  assert.doesNotMatch(page.url(), /token/);
  await page.goto(`/order?order=${order.order}`);
  await sees(page, "Order not found");

  await open(order);
  await page.locator("img.qr").waitFor();
  const expired = JSON.stringify(jwt({ sub: "jo", exp: 1 }));
  await page.evaluate((token) => sessionStorage.setItem("usher.login", token), expired);
  await comesToSay("Your sign-in has ended");
  assert.equal(await page.locator("img.qr").count(), 1);

  // A new tab has no login, whether or not the browser is a guest too.
  for (const guest of [null, (await newGuest()).token]) {
    await becomeGuest(guest);
    await page.reload();
    await sees(page, "Sign in again to see this order");
    await sees(page, order.order);
  }
  await page.goto("/orders");
  await sees(page, "You are not signed in in this tab");
  await lacks(/no orders/);
});

const newGuest = async () => (await fetch(`${shop.site.url}/v1/guests`, { method: "POST" })).json();

const becomeGuest = (token) =>
  shop.page.evaluate((token) => {
    sessionStorage.clear();
    localStorage.setItem("usher.guest", JSON.stringify(token));
  }, token);

test("a guest whose token is refused keeps it, and is told", async () => {
  const { page } = shop;
  const { token, buyer } = await newGuest();
  await page.evaluate(() => localStorage.clear());
  await becomeGuest(token);
  await buy("gala", buyer, "D-2");
  const refusal = { status: 401, json: { code: "unauthorized" } };
  await page.route("**/v1/orders*", (route) => route.fulfill(refusal));
  await page.goto("/orders");
  await sees(page, "The box office does not recognise this browser");
  await page.evaluate(async () => {
    const { buyerApi } = await import("/lib/session.js");
    await buyerApi.post("/v1/orders").catch(() => {});
  });
  await button(page, "Start again as a new guest").click();
  await button(page, "Go back").click();

  await page.unroute("**/v1/orders*");
  await comesToSay("Row D, Seat 2");
  await button(page, "Is someone passing tickets on to you?").click();
  await sees(page, buyer);
});
