// The picker on a shop's own page, at another origin.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, before, test } from "node:test";

import { example } from "../../support/usher.js";
import { catchUp, sees, Site } from "../harness.js";
import { button, clickSeat } from "../shop.js";

const SECRET = "a secret that only this test's shop and gateway know";
let site, allowed, stranger;

function tokenOf(sub) {
  const signed = [{ alg: "HS256" }, { sub, exp: Math.floor(Date.now() / 1000) + 600 }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", SECRET).update(signed).digest("base64url")}`;
}

const shopPage = () => `<!doctype html><html lang="en"><title>Shop</title>
  <meta name="viewport" content="width=device-width"><link rel="icon" href="data:,"><h1>Our shop</h1>
  <usher-picker showing="gala"></usher-picker>
  <script>
    const heard = { choice: [], order: [] };
    for (const type in heard) addEventListener("usher:" + type, (e) => heard[type].push(e.detail));
    document.querySelector("usher-picker").token = "${tokenOf("li")}";
  </script>
  <script src="${site.url}/embed.js"></script>`;

const servers = [0, 1].map(() =>
  createServer((_, reply) => reply.setHeader("Content-Type", "text/html").end(shopPage())),
);

before(async () => {
  await Promise.all(servers.map((server) => once(server.listen(0, "127.0.0.1"), "listening")));
  [allowed, stranger] = servers.map((server) => `http://127.0.0.1:${server.address().port}`);
  site = await Site.start({
    flags: ["--embed-origin", allowed],
    env: { USHER_JWT_SECRET: SECRET },
  });
  await site.usher.ok("plan", "import", "studio", example("studio.txt"));
  const terms = "--plan studio --starts 2099-01-15T19:30Z --price 45 --currency EUR";
  await site.usher.ok("showing", "create", "gala", ...terms.split(" "));
});
after(async () => {
  await site?.stop();
  for (const server of servers) server.close();
});

test("the frame fits its content, buys as the shop's buyer, and tells the shop", async () => {
  const page = await site.visit(allowed, { elsewhere: site.url });
  const [, frame] = page.frames();
  await clickSeat(frame, "B-5");
  await page.waitForFunction("heard.choice.at(-1)?.total === '45.00'");
  await frame.waitForFunction(() => Math.abs(innerHeight - document.body.offsetHeight) <= 1);
  await site.review(page, "embed");

  // Neither end listens to any window but the other.
  await page.evaluate(() => postMessage({ usher: "order", detail: { link: "/" } }, "*"));
  await frame.evaluate(() => postMessage({ usher: "hello", token: "forged" }, "*"));
  await page.evaluate(() =>
    addEventListener("usher:order", (e) => e.preventDefault(), { once: true }),
  );
  await button(frame, "Continue").click();
  await sees(frame, "Your tickets are held");
  await page.waitForFunction("heard.order.length > 0");
  const [told, ...others] = await page.evaluate("heard.order");
  const { buyer } = await site.usher.ok("order", told.order);
  assert.deepEqual([buyer, told.to_pay, told.link, others], ["li", "45.00", undefined, []]);

  await site.usher.ok("sell", told.order, "--payment", "card", "--amount", "45");
  await catchUp(frame);
  await sees(frame, "You have tickets already");

  const reloaded = page.waitForEvent("request", (request) => request.url().includes("/embed?"));
  await page.locator("usher-picker").evaluate((one, token) => (one.token = token), tokenOf("wu"));
  await reloaded;
  await button(frame, "Find the best seats").click();
  await page.waitForURL(`${site.url}/order?*`);
  await sees(page, "€90.00");
  const second = await site.usher.ok("order", new URL(page.url()).searchParams.get("order"));
  assert.equal(second.buyer, "wu");
  await site.endVisits();
});

test("another site gets no picker, even if a proxy drops the header that forbids the frame", async () => {
  const page = await site.visit(stranger, { elsewhere: site.url, bypassCSP: true });
  await page.route("**/embed?*", async (route) => {
    const response = await route.fetch();
    assert.match(
      response.headers()["content-security-policy"],
      new RegExp(`ancestors ${allowed}$`),
    );
    await route.fulfill({ contentType: "text/html", body: await response.text() });
  });
  await page.reload();
  await sees(page.frameLocator("iframe"), "works only on the venue’s own site");
  assert.deepEqual(await page.evaluate("heard"), { choice: [], order: [] });
});
