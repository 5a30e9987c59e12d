// What browsers get: the pages' files, and leave to call from other origins.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertRefused, openGateway, openShop, openSocket } from "./shop.js";

const source = (path) => readFileSync(new URL(`../../web/pages/${path}`, import.meta.url), "utf8");

test("browsers", async (t) => {
  const shop = await openShop(t, ["--cors", "https://shop.example"]);
  const { usher } = shop;

  await t.test("get the pages from the executable, under a strict policy", async () => {
    for (const [path, file, type] of [
      ["/", "index.html", "text/html; charset=utf-8"],
      ["/admin?x=1", "admin.html", "text/html; charset=utf-8"],
      ["/styles/usher.css", "styles/usher.css", "text/css; charset=utf-8"],
      ["/icon.svg", "icon.svg", "image/svg+xml"],
    ]) {
      const { body, headers } = await shop.anyone.send(`GET ${path}`);
      assert.equal(body, source(file));
      assert.equal(headers.get("content-type"), type);
      assert.match(headers.get("content-security-policy"), /^default-src 'self';(?!.*unsafe)/);
      assert.equal(
        (await shop.anyone.send(`GET ${path}`, undefined, { "if-none-match": headers.get("etag") }))
          .status,
        304,
      );
    }
    assertRefused(await shop.anyone.send("GET /nothing"), 404, "not_found");
  });

  await t.test("get the pages of a folder, and nothing beside or hidden in it", async () => {
    mkdirSync(join(usher.folder, "pages/lib"), { recursive: true });
    usher.file("pages/.env", "secret");
    const restyled = await openGateway(usher, ["--pages", join(usher.folder, "pages")]);
    for (const text of ["// 座位", "// edited"]) {
      usher.file("pages/lib/seats.js", text);
      const { body, headers } = await restyled.anyone.send("GET /lib/seats.js");
      assert.deepEqual(
        [body, headers.get("content-type")],
        [text, "text/javascript; charset=utf-8"],
      );
    }
    const library = await restyled.anyone.send("GET /vendor/lit-html/lit-html.js");
    assert.match(library.body, /litHtmlVersions/);
    for (const path of [
      "/.env",
      "/lib",
      "/../usher.toml",
      "/%2e%2e/usher.toml",
      "/lib%2f..%2f..%2fusher.toml",
      `/${usher.folder}/usher.toml`,
    ]) {
      const socket = await openSocket(restyled, `GET ${path} HTTP/1.0\r\n\r\n`);
      assert.match(await socket.hangsUp(), /^HTTP\/1.1 404/, path);
    }
  });

  await t.test("may call from the origins that are named, and no others", async () => {
    const allowed = async (route, origin) =>
      (await shop.anyone.send(route, undefined, { origin })).headers.get(
        "access-control-allow-origin",
      );
    for (const route of ["OPTIONS /v1/orders", "GET /v1/showings", "GET /v1/status"]) {
      assert.equal(await allowed(route, "https://shop.example"), "https://shop.example");
      assert.equal(await allowed(route, "https://other.example"), null);
    }
    const { headers } = await shop.anyone.send("OPTIONS /v1/orders");
    assert.match(headers.get("access-control-allow-headers"), /Authorization.*Idempotency-Key/);
  });
});
