// A server, a gateway and one Chromium for a file of tests. The browser is USHER_CHROMIUM, or the
// one on PATH. With USHER_PAGES=web/pages the pages come from that folder, and need no rebuild.
// With USHER_SCREENSHOTS=DIR each review saves pictures there, and with USHER_NGINX=1 all goes
// through nginx.
//
//   const site = await Site.start();
//   const page = await site.visit("/");     // a new buyer each time
//   await site.review(page, "home");        // axe-core, a width of 320, and any screenshots
//   await site.endVisits();                 // throws if a page logged an error or left the origin
//   await site.stop();

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import axe from "axe-core";
import { chromium } from "playwright-core";

import { startNginx } from "../support/nginx.js";
import { Usher } from "../support/usher.js";

const patienceMs = Number(process.env.USHER_PATIENCE_MS ?? 60_000);
const desktop = { viewport: { width: 1280, height: 800 } };
const phoneSized = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

function findChromium() {
  // The shell starts a page in a fraction of the whole browser's time.
  const onPath = ["chromium-headless-shell", "chromium", "chromium-browser"].flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const found = process.env.USHER_CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("chromium is not on PATH: install it, or set USHER_CHROMIUM");
  return found;
}

/** Has a page read its data now, as it would by itself within seconds. */
export const catchUp = (page) => page.evaluate(() => dispatchEvent(new Event("online")));

export const sees = (page, text) => page.getByText(text).first().waitFor();

export const gone = (page, text) => page.getByText(text).first().waitFor({ state: "hidden" });

/**
 * The server makes the next change on that route, but its reply is lost. With `forGood` the page is
 * told to wait so long that it does not send it again by itself.
 */
export async function loseReply(page, pattern, { forGood = false } = {}) {
  let isLost = false;
  await page.route(pattern, async (route) => {
    const request = route.request();
    if (isLost || request.method() === "GET" || request.postDataJSON()?.dry_run)
      return route.fallback();
    isLost = true;
    await route.fetch();
    const json = { code: "outcome_unknown", retry_after_ms: 60_000 };
    await (forGood ? route.fulfill({ status: 503, json }) : route.abort());
  });
}

export class Site {
  usher;
  web;
  browser;
  url;
  #faults = [];
  #proxies = new Map();

  /** `flags` and `env` are for `usher web`; `usher` has the options of Usher.start. */
  static async start({ flags = ["--guests", "--test-payments"], env = {}, usher = {} } = {}) {
    const site = new Site();
    try {
      site.usher = await Usher.start(usher);
      site.web = await site.gateway(flags, env);
      site.url = site.web.url;
      site.browser = await chromium.launch({
        executablePath: findChromium(),
        args: ["--disable-gpu", "--disable-quic"],
      });
    } catch (error) {
      await site.stop();
      throw error;
    }
    return site;
  }

  /** Starts a further gateway. Its pages are visited by their whole address. */
  async gateway(flags, env = {}) {
    const pages = process.env.USHER_PAGES ? ["--pages", process.env.USHER_PAGES] : [];
    const web = await this.usher.web(["--rate-limit", "0", ...pages, ...flags], env);
    // A gateway that starts again on its old port is behind the nginx that it had.
    if (process.env.USHER_NGINX) {
      if (!this.#proxies.has(web.url))
        this.#proxies.set(web.url, await startNginx(this.usher, web));
      web.url = this.#proxies.get(web.url);
    }
    return web;
  }

  /**
   * Opens a page in a new browser profile, which may also go to the origin `elsewhere`. Further
   * options are those of Playwright's contexts.
   */
  async visit(path, { language = "en", phone = false, elsewhere = "", ...options } = {}) {
    const address = new URL(path, this.url);
    const context = await this.browser.newContext({
      ...(phone ? phoneSized : desktop),
      locale: language === "zh" ? "zh-CN" : "en-GB",
      reducedMotion: "reduce",
      baseURL: address.origin,
      ...options,
    });
    context.setDefaultTimeout(patienceMs);
    context.on("request", (request) => {
      const { origin, protocol } = new URL(request.url());
      if (![address.origin, elsewhere].includes(origin) && protocol !== "data:")
        this.#faults.push(`asked for ${request.url()}`);
    });
    context.on("weberror", (error) => this.#faults.push(error.error().stack));
    context.on("console", (message) => {
      // Chromium logs each refusal from the API as an error.
      const source = message.location().url;
      const refusal =
        message.text().startsWith("Failed to load resource") && source.includes("/v1/");
      if (message.type() === "error" && !refusal) this.#faults.push(`${source}: ${message.text()}`);
    });
    const page = await context.newPage();
    await page.goto(address.href);
    return page;
  }

  /** Throws if axe-core finds anything serious, or the page does not fit a narrow phone. */
  async review(page, name) {
    const { violations } = await page.evaluate(
      `${axe.source}; axe.run({ preload: false, resultTypes: ["violations"] })`,
    );
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    assert.deepEqual(found, [], name);

    const [before, folder] = [page.viewportSize(), process.env.USHER_SCREENSHOTS];
    for (const width of folder ? [1280, 390, 320] : [320]) {
      await page.setViewportSize({ width, height: 800 });
      if (width > 320)
        await page.screenshot({ path: join(folder, `${name}-${width}.png`), fullPage: true });
    }
    const needed = await page.evaluate(() => document.documentElement.scrollWidth);
    assert.ok(needed <= 320, `${name} is ${needed} px wide`);
    await page.setViewportSize(before);
  }

  /** Throws if, since the last call, a page has logged an error or asked another origin. */
  assertClean() {
    assert.deepEqual(this.#faults.splice(0), []);
  }

  /** Closes every page, and then does as assertClean. */
  async endVisits() {
    await Promise.all(this.browser.contexts().map((context) => context.close()));
    this.assertClean();
  }

  async stop() {
    await this.browser?.close();
    await this.usher?.stop();
  }
}
