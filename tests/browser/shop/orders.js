// What the tests of the order's pages have in common: one site, and one tab that each buyer signs in to.

import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";

import { example } from "../../support/usher.js";
import { jwt, jwtSecret } from "../../web/shop.js";
import { catchUp, sees, Site } from "../harness.js";

export const euros = ["--price", "10", "--price", "premium=15", "--currency", "EUR"];

/**
 * `stock` makes the file's showings. Before it, `prepare` may give the gateway's `flags`, and the
 * origin `elsewhere` that the tab may go to.
 */
export function openOrders(stock, prepare = async () => ({})) {
  let visits = 0;
  const shop = {
    ok: (...args) => shop.site.usher.ok(...args),
    sell(name, ...flags) {
      const starts = flags.includes("--starts") ? [] : ["--starts", "2099-01-15T19:30"];
      const terms = ["--plan", "hall", "--zone", "Europe/Berlin", ...starts];
      return shop.ok("showing", "create", name, ...terms, ...flags);
    },
    lock: (showing, buyer, seats, ...flags) =>
      shop.ok("lock", showing, "--buyer", buyer, "--seats", seats, ...flags),
    pay: ({ order, to_pay: amount }, payment = `card-${order.slice(0, 8)}`) =>
      shop.site.usher.run("sell", order, "--payment", payment, "--amount", amount),
    async buy(...wish) {
      const order = await shop.lock(...wish);
      await shop.pay(order);
      return order;
    },
    stateOf: async ({ order }) => (await shop.ok("order", order)).state,
    /** Opens the order's page, or another, as the order's buyer. */
    async open({ order, buyer }, path = `/order?order=${order}`, language = "en") {
      const address = new URL(path, shop.site.url);
      // An address that differed only in its fragment would load no new page.
      address.searchParams.set("visit", String((visits += 1)));
      address.searchParams.set("lang", language);
      await shop.page.goto(`${address}#token=${jwt({ sub: buyer })}`);
      return shop.page;
    },
    async comesToSay(text) {
      await catchUp(shop.page);
      await sees(shop.page, text);
    },
    async lacks(pattern) {
      assert.doesNotMatch(await shop.page.locator("main").innerText(), pattern);
    },
  };
  before(async () => {
    const { flags = ["--guests", "--test-payments"], elsewhere } = await prepare();
    shop.site = await Site.start({ flags, env: { USHER_JWT_SECRET: jwtSecret } });
    await shop.ok("plan", "import", "hall", example("hall.csv"));
    await stock();
    shop.page = await shop.site.visit("/orders", { elsewhere });
  });
  afterEach(async () => {
    await shop.page.unrouteAll({ behavior: "ignoreErrors" });
    shop.site.assertClean();
  });
  after(() => shop.site?.stop());
  return shop;
}
