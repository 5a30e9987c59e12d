// What the tests of the buyer's pages have in common: a small cinema, and a buyer's moves.

import { after, afterEach, before } from "node:test";

import { example } from "../support/usher.js";
import { sees, Site } from "./harness.js";

/** Starts a site for this file's tests. It is `shop.site` once they run. */
export function openShop() {
  const shop = {
    /** Puts examples/studio.txt, or the --plan among `flags`, on sale. Returns the page's path. */
    async sell(name, ...flags) {
      const plan = flags.includes("--plan") ? [] : ["--plan", "studio"];
      const when = ["--starts", "2099-01-15T19:30", "--zone", "Asia/Shanghai"];
      await shop.usher.ok("showing", "create", name, ...plan, ...when, ...flags);
      return `/showing?showing=${encodeURIComponent(name)}`;
    },
    orders: async (showing) => (await shop.usher.ok("orders", "--showing", showing)).orders,
    visit: (...args) => shop.site.visit(...args),
  };
  before(async () => {
    shop.site = await Site.start();
    shop.usher = shop.site.usher;
    await shop.usher.ok("plan", "import", "studio", example("studio.txt"));
  });
  afterEach(() => shop.site.endVisits());
  after(() => shop.site?.stop());
  return shop;
}

export const priced = ["--price", "45", "--price", "premium=80", "--currency", "CNY"];

export const button = (page, name) => page.getByRole("button", { name });

/** Where a seat is on the canvas, while the whole hall is in view. */
export async function seatPosition(page, id) {
  await page.locator(".map-view").waitFor();
  return page.evaluate(async (id) => {
    const { readSale } = await import("/shop/sale.js");
    const { loadLayout } = await import("/seatmap/layout.js");
    const { placeLandmarks } = await import("/seatmap/landmarks.js");
    const { Camera } = await import("/seatmap/camera.js");
    const layout = await loadLayout(readSale().value.plan_id);
    const { clientWidth, clientHeight } = document.querySelector(".map-view");
    const camera = new Camera(placeLandmarks(layout).extent, () => {});
    camera.resize(clientWidth, clientHeight);
    const seat = layout.indexOf(id);
    return { x: camera.screenX(layout.x[seat]), y: camera.screenY(layout.y[seat]) };
  }, id);
}

export async function clickSeat(page, id) {
  await page.locator(".map-view").click({ position: await seatPosition(page, id) });
}

/** The pixels of the seats' canvas about a position, as text. */
export const pixelsAt = (page, position) =>
  page.evaluate(({ x, y }) => {
    const pen = document.querySelector(".map-view canvas").getContext("2d");
    return pen.getImageData(Math.round(x) - 8, Math.round(y) - 8, 16, 16).data.join();
  }, position);

/** Chooses seats and goes on to the page on which they are held. */
export async function hold(page, ...ids) {
  for (const id of ids) await clickSeat(page, id);
  await button(page, "Continue").click();
  await sees(page, "Held for you");
}
