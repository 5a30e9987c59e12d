// Takes the pictures of the pages, from `usher demo`. The charts show what really happened, so use
// a release build on an idle machine. It needs what scripts/test installs, and installs
// pngquant. The executable is USHER_EXECUTABLE, or build/usher.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import { Site } from "../../tests/browser/harness.js";
import { clickSeat } from "../../tests/browser/shop.js";
import { chooseShowing, readTotal } from "../../tests/browser/staff/counter.js";

execFileSync(fileURLToPath(new URL("../../scripts/setup", import.meta.url)), ["pngquant"]);

/** @type {(page: import("playwright-core").Page, name: string) => Promise<void>} */
async function take(page, name) {
  const file = fileURLToPath(new URL(`${name}.png`, import.meta.url));
  await page.mouse.move(0, 0);
  await page.evaluate("scrollTo(0, 0)");
  await page.screenshot({ path: file });
  execFileSync("pngquant", ["--force", "--strip", "--nofs", "--output", file, file]);
}

const site = await Site.start();
try {
  const demo = site.usher.spawn(["demo", "--listen", "127.0.0.1:0"], { TMPDIR: site.usher.folder });
  const [address] = await demo.printed(/http:\S+\/admin#token=\S+(?=\s)/);
  const size = { viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.25 };
  const page = await site.visit(address, size);

  await page.getByRole("link", { name: "Schedule" }).click();
  await page.locator(".slot").first().waitFor();
  await take(page, "schedule");

  const { showings } = await (await page.request.get("/v1/showings?production=orbit")).json();
  const [{ name, starts_at: start }] = showings;
  await page.goto(`/showing?showing=${name}`);
  for (const seat of ["K-9", "K-11"]) await clickSeat(page, seat);
  await page.getByText("Row K, Seat 12").first().waitFor();
  await take(page, "picker");

  const date = new Date(start).toLocaleDateString("sv-SE");
  await chooseShowing(page, { venue: "Lantern Cinema", date, showing: "Orbit" });
  await page.getByRole("button", { name: "Best 3", exact: true }).click();
  await page.locator(".picks select").last().selectOption({ label: "Child" });
  await page.getByLabel("Cash received").fill("200");
  await readTotal(page);
  await take(page, "counter");

  await page.goto("/admin");
  await page.locator(".seat-map").waitFor();
  // The charts span a minute, and begin with some calm.
  await page.waitForTimeout(20_000);
  await page.getByRole("button", { name: "Send in the crowd" }).click();
  await page.locator(".tally .sold dd", { hasText: /^[6-9]\d,/ }).waitFor({ timeout: 180_000 });
  await take(page, "demo");
} finally {
  await site.stop();
}
