// Takes demo.png: the dashboard of `usher demo` when the stadium is over half sold. The charts show
// what really happened, so use a release build on an idle machine. It needs Chromium, pngquant and
// the packages of tests/node/install-packages. The executable is USHER_EXECUTABLE, or build/usher.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import { Site } from "../../tests/browser/harness.js";

const file = fileURLToPath(new URL("demo.png", import.meta.url));
const site = await Site.start();
try {
  const demo = site.usher.spawn(["demo", "--listen", "127.0.0.1:0"], { TMPDIR: site.usher.folder });
  const [address] = await demo.printed(/http:\S+\/admin#token=\S+(?=\s)/);
  const size = { viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 };
  const page = await site.visit(address, size);
  await page.locator(".seat-map").waitFor();
  // The charts span a minute, and begin with some calm.
  await page.waitForTimeout(20_000);
  await page.getByRole("button", { name: "Send in the crowd" }).click();
  await page.mouse.move(0, 0);
  await page.locator(".tally .sold dd", { hasText: /^[6-9]\d,/ }).waitFor({ timeout: 180_000 });
  await page.screenshot({ path: file });
  execFileSync("pngquant", ["--force", "--strip", "--nofs", "--output", file, file]);
} finally {
  await site.stop();
}
