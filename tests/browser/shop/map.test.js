// The seat map by keyboard, wheel and finger, in a cinema and in a stadium.

import assert from "node:assert/strict";
import { test } from "node:test";

import { until } from "../../support/usher.js";
import { sees } from "../harness.js";
import { button, clickSeat, openShop, pixelsAt, priced, seatPosition } from "../shop.js";
import { orderAfter, orderBy, placesOf } from "./buyer.js";
import { stadiumCsv } from "./stadium.js";

const shop = openShop();

const hears = (page, text) => page.locator(".map-speech", { hasText: text }).waitFor();

test("seats are chosen and held by keyboard alone, and each is read out", async () => {
  const path = await shop.sell("keys", ...priced);
  await shop.usher.ok("book", "keys", "--buyer", "wang", "--seats", "B-2,B-3");
  const page = await shop.visit(path);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabTo = async (locator) => {
    await locator.waitFor();
    await until(async () => {
      await press("Tab");
      return locator.evaluate((element) => element === document.activeElement);
    });
  };

  await tabTo(page.getByRole("application", { name: "Seat map" }));
  await press("Home");
  await hears(page, "Row A, Seat 1 · Accessible · Standard ¥45.00 · Available");
  await press("ArrowDown", "Enter");
  await hears(page, "Row B, Seat 2 · Standard ¥45.00 · Sold");
  await press("f", "Enter");
  await hears(page, "Row B, Seat 4 · Standard ¥45.00 · Chosen");
  await press("PageDown", "Space");
  await hears(page, "Gallery · Row F, Seat 1 · Couple seat · Premium ¥80.00 · Chosen");

  await tabTo(button(page, "Continue"));
  const order = await orderAfter(shop, page, () => press("Enter"));
  assert.deepEqual(order.items[0].seats, ["B-4", "Gallery-F-1", "Gallery-F-2"]);
});

test("an abandoned lock comes back on another buyer's map", async () => {
  const page = await shop.visit(await shop.sell("abandoned", ...priced, "--set", "lock_time=2s"));
  await page.locator(".map-view").hover({ position: await seatPosition(page, "B-6") });
  await sees(page, /Row B, Seat 6 .* Available/);
  // The hold is brief, so the page itself takes note of what it shows.
  await page.locator(".map-tip").evaluate((tip) => {
    window.told = [];
    const note = () => window.told.push(tip.textContent.split(" · ").pop());
    new MutationObserver(note).observe(tip, { childList: true });
  });

  await shop.usher.ok("lock", "abandoned", "--buyer", "wang", "--seats", "B-6");
  await page.waitForFunction(() => /On hold.*Available/.test(window.told.join()));
  await clickSeat(page, "B-6");
  assert.deepEqual(placesOf(await orderBy(shop, page, "Continue")), ["B-6"]);
});

test("states differ in shape, and a plan without positions gets centred rows", async () => {
  const page = await shop.visit("/not-found");
  const shapes = await page.evaluate(async () => {
    const { readTheme, sprite } = await import("/seatmap/glyphs.js");
    const theme = readTheme("price");
    const looks = [
      theme.selected,
      ...[0, 1, 2, 3].map((state) => theme.look(state, 0, "standard")),
    ];
    return looks.map((look) =>
      sprite({ ...look, ink: "black", fill: look.fill && "grey" }, 24).toDataURL(),
    );
  });
  assert.equal(new Set(shapes).size, 5);

  const places = await page.evaluate(async () => {
    const { Layout } = await import("/seatmap/layout.js");
    const zeros = [0, 0, 0, 0];
    const names = { id: [..."abcd"], row: [..."AAAB"], number: [..."1231"] };
    const seats = { ...names, x: zeros, y: zeros, section: zeros, joins_next: [1, 0, 0, 0] };
    const plan = { sections: [""], categories: [], kinds: [], focus: { x: 0, y: 0 } };
    const { x, y } = new Layout({ ...plan, seats });
    return { x: [...x], y: [...y] };
  });
  assert.deepEqual(places, { x: [-1.5, -0.5, 1.5, 0], y: [0, 0, 0, 1] });
});

test("a stadium of 100,000 seats is live from afar, and zooms in to a single seat", async () => {
  await shop.usher.ok("plan", "import", "stadium", shop.usher.file("stadium.csv", stadiumCsv()));
  const page = await shop.visit(
    await shop.sell("final", "--plan", "stadium", ...priced.slice(0, 2)),
  );
  await sees(page, "100,000 seats available");
  assert.ok((await page.locator("*").count()) < 500, "no element for each seat");

  const position = await seatPosition(page, "S3-120-25");
  const before = await pixelsAt(page, position);
  await shop.usher.ok(
    "book",
    "final",
    "--buyer",
    "wang",
    "--seats",
    "S3-119-24,S3-119-25,S3-119-26",
  );
  await sees(page, "99,997 seats available");
  await until(async () => (await pixelsAt(page, position)) !== before);

  // From this far a click only zooms, and puts the spot in the middle. The wheel goes on from there.
  const view = page.locator(".map-view");
  await view.click({ position });
  await view.hover();
  await page.mouse.wheel(0, -250);
  await page.mouse.wheel(0, -250);
  await until(async () => {
    await page.mouse.move(0, 0);
    await view.hover();
    return page.locator(".map-tip").isVisible();
  });
  await sees(page, "Nothing chosen yet");
  assert.match(await page.locator(".map-tip").textContent(), /^S3 · Row 1(19|20|21), Seat 2[456] /);
});

test("on a phone the map is in view at once, two fingers zoom, and a tap chooses", async () => {
  const page = await shop.visit(await shop.sell("phone", ...priced), { phone: true });
  await page.setViewportSize({ width: 320, height: 568 });
  const position = await seatPosition(page, "C-9");
  const bar = await page.locator(".checkout-bar").boundingBox();

  const corner = await page.locator(".map-view").boundingBox();
  assert.ok(corner.y + corner.height <= bar.y && bar.y + bar.height <= 568.5, "above the fold");
  const [x, y] = [corner.x + position.x, corner.y + position.y];
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...offsets) =>
    screen.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: offsets.map((dx, id) => ({ x: x + dx, y, id })),
    });
  await touch("touchStart", -20, 20);
  for (const reach of [30, 45, 60]) await touch("touchMove", -reach, reach);
  await touch("touchEnd");
  await page.locator(".map-view.zoomed").waitFor();
  await sees(page, "Nothing chosen yet");

  await page.touchscreen.tap(x, y);
  await page.locator(".chosen", { hasText: /Row [CD], Seat (8|9|10)/ }).waitFor();
});
