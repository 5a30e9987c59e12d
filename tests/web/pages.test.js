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

  await t.test("get a page for a wrong address, where programs get JSON", async () => {
    mkdirSync(join(usher.folder, "lost"));
    const gateway = await openGateway(usher, ["--pages", join(usher.folder, "lost")]);
    const accept = "text/html,application/xhtml+xml,*/*;q=0.8";
    const visit = (route) => gateway.anyone.send(route, undefined, { accept });
    assertRefused(await visit("GET /nothing"), 404, "not_found");

    usher.file("lost/not-found.html", "<h1>Not here</h1>");
    for (const path of ["/nothing", "/deep/er/", "/.env"]) {
      const reply = await fetch(gateway.url + path, { headers: { accept, "if-none-match": "*" } });
      assert.deepEqual([reply.status, await reply.text()], [404, "<h1>Not here</h1>"]);
      assert.match(reply.headers.get("content-security-policy"), /^default-src 'self'/);
    }
    assertRefused(await visit("GET /v1/nothing"), 404, "not_found");
    assertRefused(await visit("POST /nothing"), 404, "not_found");
    assertRefused(await gateway.anyone.send("GET /nothing"), 404, "not_found");
  });

  await t.test("may frame one page, and load images, only as the operator says", async () => {
    mkdirSync(join(usher.folder, "framed"));
    for (const name of ["embed", "admin"]) usher.file(`framed/${name}.html`, name);
    const pages = ["--pages", join(usher.folder, "framed")];
    const closed = await openGateway(usher, pages);
    const open = await openGateway(usher, [
      ...pages,
      ...["--embed-origin", "https://Shop.example:443/", "--embed-origin", "http://localhost:81"],
      ...["--image-origin", "https://posters.example"],
    ]);
    const rule = async (gateway, path, name) => {
      const { headers } = await gateway.anyone.send(`GET ${path}`);
      return new RegExp(`${name} ([^;]*)`).exec(headers.get("content-security-policy"))[1];
    };
    const sites = ["https://shop.example", "http://localhost:81"];
    assert.equal(await rule(open, "/embed?showing=gala", "frame-ancestors"), sites.join(" "));
    assert.equal(await rule(open, "/admin", "frame-ancestors"), "'none'");
    assert.equal(await rule(closed, "/embed", "frame-ancestors"), "'none'");
    assert.deepEqual((await open.anyone.ok("GET /v1/session")).embed_origins, sites);
    assert.deepEqual((await closed.anyone.ok("GET /v1/session")).embed_origins, []);
    assert.equal(await rule(closed, "/admin", "img-src"), "'self' data: blob:");
    assert.match(await rule(open, "/admin", "img-src"), / https:\/\/posters.example$/);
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
