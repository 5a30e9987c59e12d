// Requests that few clients send, answered as RFC 9110 and RFC 9112 say.

import assert from "node:assert/strict";
import { test } from "node:test";

import { addShowing, jwt, openShop, openSocket } from "../shop.js";

const lines = (...all) => [...all, "", ""].join("\r\n");
const head = (line, ...headers) => lines(`${line} HTTP/1.1`, "Host: shop", ...headers);
const last = head("GET /healthz", "Connection: close");

test("HTTP", async (t) => {
  const shop = await openShop(t);
  await addShowing(shop, "gala");
  const asLi = `Authorization: bEARER ${jwt({ sub: "li" })}`;
  const lock = JSON.stringify({ showings: ["gala"], best: 1 });
  const chunks = `${lock.length.toString(16)};a=b\r\n${lock}\r\n0\r\nA-Trailer: 1\r\n\r\n`;
  /** A second 200 shows that the connection stayed open. */
  const statuses = async (text) => {
    const replies = await (await openSocket(shop, text + last)).hangsUp();
    return [...replies.matchAll(/HTTP\/1\.1 (\d+) /g)].map(([, status]) => Number(status));
  };

  await t.test("takes every way of writing a request", async () => {
    const json = 'CONTENT-TYPE: Application/JSON ; Charset="UTF-8"';
    const length = `Content-Length: ${lock.length}`;
    for (const text of [
      head("POST /v1/orders", asLi, json, length, "Content-Encoding: Identity") + lock,
      head("POST /v1/orders", asLi, json, "Transfer-Encoding: CHUNKED") + chunks,
      "\r\n" + head("POST /v1/orders", asLi, json, length) + lock + "\r\n",
      head("GET http://shop/v1/showings?limit=1"),
      head("GET HTTPS://shop:443"),
      lines("GET /healthz HTTP/1.1", "Host: [::1]:7480"),
      lines("GET /healthz HTTP/1.1", "Host:"),
      lines(
        "POST /v1/orders HTTP/1.0",
        ...[asLi, json, length, "Expect: 100-continue", "Connection: Keep-Alive"],
      ) + lock,
    ]) {
      assert.deepEqual(await statuses(text), [200, 200], text);
    }
  });

  await t.test("refuses what could be read in two ways, and hangs up", async () => {
    const post = (...headers) => head("POST /v1/orders", asLi, ...headers) + chunks;
    for (const [status, text] of [
      [400, lines("GET /healthz HTTP/1.1")],
      [400, head("GET /healthz", "host: shop")],
      [400, lines("GET /healthz HTTP/1.0", "Host: a", "Host: b")],
      [400, lines("GET /healthz HTTP/1.1", "Host: shop/other")],
      [400, lines("GET /healthz HTTP/1.1", "Host : shop")],
      [400, head("GET /v1/orders", asLi, asLi)],
      [400, head("POST /v1/orders", asLi, "Idempotency-Key: a", "Idempotency-Key: b")],
      [400, post("Transfer-Encoding: chunked, gzip")],
      [400, post("Transfer-Encoding: chunked, chunked")],
      [400, post("Transfer-Encoding: chunked", "Transfer-Encoding: chunked")],
      [400, lines("POST /v1/orders HTTP/1.0", asLi, "Transfer-Encoding: chunked") + chunks],
      [501, post("Transfer-Encoding: gzip, chunked")],
      [501, post("Transfer-Encoding: gzip", "Transfer-Encoding: chunked")],
      [415, post("Transfer-Encoding: chunked", "Content-Encoding: gzip")],
      [414, head(`GET /${"x".repeat(20_000)}`)],
      [431, head(`GET /${"x".repeat(5000)}`, `Cookie: ${"x".repeat(20_000)}`)],
    ]) {
      assert.deepEqual(await statuses(text), [status], text.slice(0, 400));
    }
  });

  await t.test("reads a list in either case, and over several lines", async () => {
    const ask = async (...headers) =>
      (
        await openSocket(shop, head("HEAD /v1/plans/hall", "Connection: close", ...headers))
      ).hangsUp();
    for (const [isPacked, ...lists] of [
      [true, "GZIP"],
      [true, "x-gzip"],
      [true, "*;q=0.001"],
      [true, "br", "gzip"],
      [false, "*, gzip ; Q=0.000"],
      [false, "identity, *;q=0"],
      [false, ""],
    ]) {
      const reply = await ask(...lists.map((list) => `Accept-Encoding: ${list}`));
      assert.equal(reply.includes("Content-Encoding: gzip"), isPacked, lists.join());
    }
    const [, tag] = /ETag: (\S+)/.exec(await ask());
    assert.match(await ask('If-None-Match: "old"', `If-None-Match: ${tag}`), /^HTTP\/1.1 304/);
  });

  await t.test("says which methods a page takes", async () => {
    const { status, headers } = await shop.anyone.send("POST /orders");
    assert.deepEqual([status, headers.get("allow")], [405, "GET, HEAD"]);
  });

  await t.test("takes a body of null as none", async () => {
    const li = shop.buyer("li");
    const { order } = await li.ok("POST /v1/orders", lock);
    await li.ok(`POST /v1/orders/${order}/checkout`, "null");
  });
});
