// Compares the seat picker of two executables on a plan of 100,000 seats, turn about in one run.
//
//   node bench/pages.js OLD_USHER NEW_USHER [ROUNDS]
//
// It prints medians, and the ratio of new to old. The first row is by the clock, and the others are
// the processor time of the page's main thread. Use release builds on an idle machine.

/* global document, requestAnimationFrame */

import { stadiumCsv } from "../tests/browser/shop/stadium.js";

const [older, newer, rounds = "7"] = process.argv.slice(2);
if (!newer || !(Number(rounds) >= 1)) {
  console.error("usage: node bench/pages.js OLD_USHER NEW_USHER [ROUNDS]");
  process.exit(2);
}
process.env.USHER_EXECUTABLE = newer;
const { Site } = await import("../tests/browser/harness.js");
const { Usher } = await import("../tests/support/usher.js");

class OlderUsher extends Usher {
  /** @type {Usher["spawn"]} */
  spawn(args, env) {
    return super.spawn(args, env, [older]);
  }
}

/** @typedef {{usher: Usher, url: string, samples: Record<string, number>[]}} Side */

/** @param {import("playwright-core").Page} page */
const painted = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

/**
 * @param {Side} side
 * @param {string} showing a new one
 */
async function measure({ usher, url }, showing) {
  const terms = ["--plan", "stadium", "--starts", "2999-01-15T19:30Z", "--price", "45"];
  await usher.ok("showing", "create", showing, ...terms);
  const page = await site.visit(`${url}/icon.svg`);
  const browser = await page.context().newCDPSession(page);
  await browser.send("Performance.enable", { timeDomain: "threadTicks" });
  /** @type {Record<string, number>} */
  const sample = {};
  let usedMs = 0;
  /** @type {(name: string, work: () => Promise<unknown>) => Promise<void>} */
  async function step(name, work) {
    await work();
    await painted(page);
    const { metrics } = await browser.send("Performance.getMetrics");
    const nowMs = 1000 * metrics.find((metric) => metric.name === "TaskDuration").value;
    [sample[name], usedMs] = [nowMs - usedMs, nowMs];
  }
  /** @param {string} text */
  const shows = (text) =>
    page.waitForFunction((wanted) => document.body?.textContent.includes(wanted), text);
  /** @param {string[]} keys */
  async function press(keys) {
    for (const key of keys) await page.keyboard.press(key).then(() => painted(page));
  }

  await step("Opening", async () => {
    await page.goto(`/showing?showing=${showing}`, { waitUntil: "commit" });
    await shows("100,000 seats available");
    await painted(page);
    sample["Until the map is drawn"] = await page.evaluate(() => performance.now());
  });
  await step("20 changes from the stream", async () => {
    for (let row = 1; row <= 20; row += 1) {
      const seats = Array.from({ length: 50 }, (_, at) => `S1-${row}-${at + 1}`);
      await usher.ok("block", showing, "--seats", seats.join());
      await page.waitForTimeout(100);
    }
    // Waiting for the text would itself take the page's time.
    await page.waitForTimeout(600);
    await shows("99,000 seats available");
  });
  await page.locator(".map-view").focus();
  await step("20 zooms", () => press([..."+++++-----+++++-----"]));
  await step("Choosing 8 seats", () => press(Array(8).fill(["f", "Enter"]).flat()));
  await shows("8 tickets");
  await step("3 idle seconds", () => page.waitForTimeout(3000));
  await site.endVisits();
  return sample;
}

/** @param {number[]} values */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

const site = await Site.start();
const old = new OlderUsher();
try {
  await old.serve();
  const { url } = await old.web(["--guests", "--rate-limit", "0"]);
  /** @type {Side[]} */
  const sides = [
    { usher: old, url, samples: [] },
    { usher: site.usher, url: site.url, samples: [] },
  ];
  for (const { usher } of sides)
    await usher.ok("plan", "import", "stadium", usher.file("stadium.csv", stadiumCsv()));
  // Round 0 only warms the gateways up.
  for (let round = 0; round <= Number(rounds); round += 1) {
    for (const side of round % 2 ? sides : [...sides].reverse()) {
      const sample = await measure(side, `final-${round}`);
      if (round > 0) side.samples.push(sample);
    }
  }
  console.log("| | Old, ms | New, ms | Ratio |\n|---|--:|--:|--:|");
  for (const name of Object.keys(sides[0].samples[0])) {
    const [was, is] = sides.map(({ samples }) => median(samples.map((sample) => sample[name])));
    console.log(`| ${name} | ${was.toFixed(0)} | ${is.toFixed(0)} | ${(is / was).toFixed(2)} |`);
  }
} finally {
  await Promise.all([old.stop(), site.stop()]);
}
