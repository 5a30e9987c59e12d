// Buyers in Chromium, from the list of showings to the door.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";

import jsQR from "jsqr";

import { until } from "../support/usher.js";
import { button, clickSeat, hold, openShop, pixelsAt, priced, seatPosition, sees } from "./shop.js";

const shop = openShop();

/** Reads the first ticket as a scanner would, from its picture. */
async function scanQr(page) {
  const side = 240;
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

test("two buyers race for a seat: one pays and gets in, the other watches it go", async () => {
  const path = await shop.sell("race", "--title", "Opening Night", ...priced);
  const buyers = [await shop.visit("/"), await shop.visit(path)];
  await buyers[0].getByRole("link", { name: "19:30" }).click();
  const position = await seatPosition(buyers[0], "C-8");
  const whileFree = await pixelsAt(buyers[0], position);

  // Neither request leaves until both are on their way.
  const requests = [];
  for (const page of buyers) {
    await page.route("**/v1/orders", (route) => requests.push(route));
    await clickSeat(page, "C-8");
    await button(page, "Continue").click();
  }
  await until(() => requests.length === 2);
  await Promise.all(requests.map((route) => route.continue()));
  const winner = await until(() => buyers.find((page) => page.url().includes("/order?")));
  const loser = buyers.find((page) => page !== winner);
  await sees(loser, "Someone else was quicker: Row C, Seat 8 just went");
  await sees(loser, "Nothing chosen yet");
  await loser.locator(".map-view").hover({ position });
  await sees(loser, "Row C, Seat 8 · Premium ¥80.00 · On hold");
  const whileHeld = await pixelsAt(loser, position);

  await sees(winner, "Test payment");
  await button(winner, "Pay ¥80.00").click();
  await sees(loser, "Row C, Seat 8 · Premium ¥80.00 · Sold");
  await until(async () => ![whileFree, whileHeld].includes(await pixelsAt(loser, position)));

  await shop.usher.ok("showing", "update", "race", "--set", "entry_before=none");
  assert.equal((await shop.usher.ok("scan", await scanQr(winner))).seat, "C-8");
  assert.deepEqual(
    (await shop.orders("race")).map(({ state }) => state),
    ["sold"],
  );
  await winner.getByRole("link", { name: "My orders" }).click();
  await winner.getByRole("link", { name: /Opening Night.*C-8.*Confirmed/ }).click();
  await sees(winner, /^Used /);
});

test("a heartbeat renews a lock while its page is open", async () => {
  const page = await shop.visit(await shop.sell("heartbeat", ...priced));
  await page.clock.install();
  await hold(page, "B-6");
  const deadlines = new Set();
  await until(async () => {
    await page.clock.fastForward(20_000);
    return deadlines.add((await shop.orders("heartbeat"))[0].expires_at).size === 3;
  }, "the deadline to move twice");
});

test("an abandoned lock comes back on another buyer's map", async () => {
  const path = await shop.sell("abandoned", ...priced, "--set", "lock_time=3s");
  const [leaver, watcher] = [await shop.visit(path), await shop.visit(path)];
  await watcher.locator(".map-view").hover({ position: await seatPosition(watcher, "B-6") });
  await sees(watcher, /Row B, Seat 6 .* Available/);
  // The hold is brief, so the page itself takes note of what it shows.
  await watcher.locator(".map-tip").evaluate((tip) => {
    window.told = [];
    new MutationObserver(() => window.told.push(tip.textContent.split(" · ").pop())).observe(tip, {
      childList: true,
    });
  });

  await clickSeat(leaver, "B-6");
  await button(leaver, "Continue").click();
  await leaver.waitForURL("**/order?*", { waitUntil: "commit" });
  const orderPage = leaver.url();
  await leaver.goto("about:blank");
  await watcher.waitForFunction(() => window.told.length >= 2);
  assert.deepEqual(await watcher.evaluate(() => window.told), ["On hold", "Available"]);
  await leaver.goto(orderPage);
  await sees(leaver, "The time ran out");
});

test("best seats and standing places, a declined payment and a change of mind", async () => {
  const page = await shop.visit(await shop.sell("mixed", ...priced, "--set", "seats_per_order=3"));
  await page.getByLabel("Price").selectOption("premium");
  await button(page, "Find the best seats").click();
  await page.getByText("Try other outcomes").click();
  await button(page, "Decline").click();
  await sees(page, "The payment was declined");
  await button(page, "Give up these tickets").click();
  await button(page, "Give them up").click();
  await page.getByRole("link", { name: "Choose again" }).click();

  await clickSeat(page, "Gallery-F-2");
  await button(page, "One more for standing").click();
  await button(page, "One more for standing").click();
  await sees(page, "The ticket limit for one order is 3");
  await hold(page);
  await button(page, "Pay ¥205.00").click();
  await page.locator(".ticket").nth(2).waitFor();

  const [best, mixed] = await shop.orders("mixed");
  assert.deepEqual([best.state, best.total], ["released", "160.00"]);
  assert.deepEqual(
    mixed.tickets.map(({ seat, area }) => seat ?? area),
    ["Gallery-F-1", "Gallery-F-2", "standing"],
  );
});

test("markup in titles and names stays text, and a free showing is booked at once", async () => {
  const markup = (name) => `<img src=x onerror=alert(1)><i>${name}`;
  const csv = `section,row,seat,category,capacity\n<i>S,<i>R,<i>1,<i>C,\n<i>area,,,,5\n`;
  await shop.usher.ok("plan", "import", "<i>plan", shop.usher.file("markup.csv", csv));
  const names = [
    "--title",
    markup("title"),
    "--venue",
    markup("venue"),
    "--detail",
    `synopsis=${markup("story")}`,
  ];
  await shop.sell("<i>a/b?c&d", "--plan", "<i>plan", ...names);

  const page = await shop.visit("/?title=<i>");
  const staysText = async (...texts) => {
    for (const text of texts) await sees(page, text);
    assert.equal(await page.locator("i, img[src=x]").count(), 0);
  };
  await staysText(markup("title"), markup("venue"), markup("story"));
  await page.getByRole("link", { name: "19:30" }).click();
  await clickSeat(page, "<i>S-<i>R-<i>1");
  await button(page, "One more for <i>area").click();
  await staysText(markup("title"), "<i>S · Row <i>R, Seat <i>1", "<i>C");
  await button(page, "Book now").click();
  await page.locator(".ticket").first().waitFor();
  await staysText(markup("title"), "<i>R", "<i>area");
  await page.getByRole("link", { name: "My orders" }).click();
  await staysText("Confirmed", markup("title"), "<i>area × 1");
});

test("a shop signs its buyer in, and takes payment on its own page or at the box office", async () => {
  const secret = "a secret that only this test's shop and gateway know";
  const { url } = await shop.site.gateway([], { USHER_JWT_SECRET: secret });
  const claims = [
    { alg: "HS256", typ: "JWT" },
    { sub: "li", exp: Math.floor(Date.now() / 1000) + 600 },
  ];
  const signed = claims
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const token = `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`;
  const path = await shop.sell("own-shop", ...priced);

  const page = await shop.visit(url + path);
  await button(page, "Find the best seats").click();
  await sees(page, "You are not signed in");

  await page.goto(`${url}/orders#token=${token}`);
  await sees(page, "You have no orders yet");
  assert.equal(page.url(), `${url}/orders`);
  await page.goto(path);
  await hold(page, "B-1");
  await button(page, "Pay at the box office").click();
  const id = await page.locator(".reference").textContent();

  await shop.usher.ok("showing", "update", "own-shop", "--detail", "payment_url=/pay?till=2");
  await page.route("**/pay?*", (route) =>
    route.fulfill({ contentType: "text/html", body: "<link rel=icon href=/icon.svg>The till" }),
  );
  await page.reload();
  await button(page, "Pay ¥45.00").click();
  await sees(page, "The till");
  const handedOver = new URL(page.url()).searchParams;
  assert.deepEqual([handedOver.get("till"), handedOver.get("order")], ["2", id]);
  await page.goto(handedOver.get("return"));
  await sees(page, "Time left to pay");
  assert.equal(
    (await shop.usher.ok("sell", id, "--payment", "till-1", "--amount", "45.00")).buyer,
    "li",
  );
  await page.locator("img.qr").waitFor();
});
