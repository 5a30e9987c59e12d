// Requests that are too large, too slow, too many or not HTTP.

import assert from "node:assert/strict";
import { test } from "node:test";

import { freeze, until } from "../support/usher.js";
import { addShowing, assertRefused, jwt, openGateway, openShop, openSocket } from "./shop.js";

const head = (line, ...headers) =>
  [`${line} HTTP/1.1`, "Host: shop", ...headers, "", ""].join("\r\n");
const statusesIn = (text) =>
  [...text.matchAll(/HTTP\/1\.1 (\d+)/g)].map(([, status]) => Number(status));

test("limits", async (t) => {
  const shop = await openShop(t);
  const { usher } = shop;
  const asLi = [`Authorization: Bearer ${jwt({ sub: "li" })}`, "Content-Type: application/json"];
  const answersTo = async (text, gateway = shop) =>
    statusesIn(await (await openSocket(gateway, text)).hangsUp());
  await addShowing(shop, "gala");

  await t.test("malformed HTTP is refused, and nothing behind it is served", async () => {
    const chunked = "Transfer-Encoding: chunked";
    for (const text of [
      "\x16\x03\x01\x02\x00\x01\r\n\r\n",
      "GET / HTTP/9.9\r\n\r\n",
      head("GET /healthz", "No colon"),
      head("POST /v1/orders", "Content-Length: -1"),
      head("POST /v1/orders", "Content-Length: 1", "Content-Length: 2"),
      head("POST /v1/orders", "Content-Length: 4", chunked),
      head("POST /v1/orders", "Transfer-Encoding: gzip"),
      head("POST /v1/orders", chunked) + "zz\r\n",
    ]) {
      assert.deepEqual(await answersTo(text + head("GET /healthz")), [400], text);
    }
  });

  await t.test("a query is taken as curl sends it, and a page ignores its own", async () => {
    await addShowing(shop, "lake", { title: "天鹅 [2|3]" });
    const close = "Connection: close";
    const socket = await openSocket(shop, head("GET /v1/showings?title=天鹅+[2|3]", close));
    const { showings } = JSON.parse((await socket.hangsUp()).split("\r\n\r\n")[1]);
    assert.deepEqual(
      showings.map(({ name }) => name),
      ["lake"],
    );
    assert.deepEqual(await answersTo(head("GET /showing?off=10%", close)), [200]);
  });

  await t.test("a large request is refused without waiting for its end", async () => {
    assert.deepEqual(await answersTo(`GET / HTTP/1.1\r\nCookie: ${"x".repeat(20_000)}`), [431]);
    assert.deepEqual(
      await answersTo(head("POST /v1/orders", ...asLi, "Content-Length: 70000")),
      [413],
    );
    assert.deepEqual(
      await answersTo(head("POST /v1/orders", ...asLi, "Transfer-Encoding: chunked") + "20000\r\n"),
      [413],
    );
    const upload = (token, bytes) =>
      head("PUT /v1/plans/big", `Authorization: Bearer ${token}`, `Content-Length: ${bytes}`);
    assert.deepEqual(await answersTo(upload("made-up", 1e6)), [401]);
    assert.deepEqual(await answersTo(upload(usher.tokens.sales, 1e6)), [403]);
    assert.deepEqual(await answersTo(upload(usher.tokens.admin, 1e9)), [413]);
  });

  await t.test("an admin may upload a large plan", async () => {
    const seats = Array.from(
      { length: 4000 },
      (_, at) => `The upper gallery,${at >> 6},${at % 64}`,
    );
    const body = JSON.stringify({ file: ["section,row,seat", ...seats].join("\n") });
    const socket = await openSocket(
      shop,
      head(
        "PUT /v1/plans/big",
        `Authorization: Bearer ${usher.tokens.admin}`,
        asLi[1],
        `Content-Length: ${body.length}`,
        "Expect: 100-continue",
        "Connection: close",
      ),
    );
    await until(() => statusesIn(socket.text).includes(100));
    socket.write(body);
    assert.match(await socket.hangsUp(), /"seat_count":4000/);
  });

  await t.test("bad JSON, fields and addresses are refused in words", async () => {
    const li = shop.buyer("li");
    for (const [route, body, detail] of [
      ["POST /v1/orders", "[".repeat(60_000), /too deep/],
      ["POST /v1/orders", '{"seats":', /not JSON/],
      ["POST /v1/orders", "[]", /JSON object/],
      ["POST /v1/orders", { seats: "A-1" }, /seats: give an array/],
      ["POST /v1/orders", { sets: [] }, /no argument 'sets'/],
      ["POST /v1/orders?best=1", undefined, /JSON body/],
      ["GET /v1/orders/7", undefined, /order: /],
      ["GET /v1/orders?limit=many", undefined, /whole number/],
      ["GET /v1/showings?limit=5000", undefined, /at most 1000/],
      ["GET /v1/showings/%ff", undefined, /UTF-8/],
      ["GET /v1/showings?title=%f", undefined, /hexadecimal/],
    ]) {
      const reply = await li.send(route, body);
      assertRefused(reply, 400, "invalid_request");
      assert.match(reply.body.detail, detail);
    }
    assertRefused(
      await li.send("POST /v1/orders", "best=1", { "content-type": "text/plain" }),
      415,
      "unsupported_media_type",
    );
    const wrong = await li.send("DELETE /v1/orders");
    assertRefused(wrong, 405, "method_not_allowed");
    assert.equal(wrong.headers.get("allow"), "POST, GET, HEAD");
  });

  await t.test("requests on one connection are answered in order", async () => {
    const text =
      head("HEAD /v1/session") + head("GET /v1/status") + head("GET /healthz", "Connection: close");
    const replies = await (await openSocket(shop, text)).hangsUp();
    assert.deepEqual(statusesIn(replies), [200, 401, 200]);
    assert.doesNotMatch(replies, /anonymous/);
  });

  await t.test("a request that trickles in, or never begins, runs out of time", async () => {
    const hasty = await usher.web(["--request-timeout", "2s"]);
    const trickle = async (beginning) => {
      const socket = await openSocket(hasty, beginning);
      await until(() => socket.text || void socket.write("x"));
      return statusesIn(await socket.hangsUp());
    };
    const slowly = [
      trickle("GET / HTTP/1.1\r\nCookie: "),
      trickle(head("POST /v1/orders", ...asLi, "Content-Length: 60000")),
      answersTo("", hasty),
    ];
    assert.deepEqual(await Promise.all(slowly), [[408], [408], []]);
  });

  await t.test("connections past the limit are turned away until others close", async () => {
    for (const flag of ["--max-connections", "--max-connections-per-address"]) {
      const narrow = await usher.web([flag, "2", "--request-timeout", "1m"]);
      const held = [await openSocket(narrow), await openSocket(narrow)];
      const ask = () => answersTo(head("GET /healthz", "Connection: close"), narrow);
      assert.deepEqual(await ask(), [503]);
      for (const socket of held) socket.destroy();
      await until(async () => (await ask())[0] === 200);
    }
  });

  /** Calls until it is refused, and gives the refusal. */
  const exhaust = (caller, headers) =>
    until(async () => {
      const replies = await Promise.all(
        [1, 2, 3, 4].map(() => caller.send("GET /healthz", undefined, headers())),
      );
      return replies.find(({ status }) => status !== 200);
    });

  await t.test("an address that asks too often must wait, whatever it says it is", async () => {
    const strict = await openGateway(usher, ["--rate-limit", "1"]);
    for (let call = 0; call < 20; call++) await strict.sales.ok("GET /v1/status");
    let forged = 0;
    const refusal = await exhaust(strict.anyone, () => ({
      "x-forwarded-for": `192.0.2.${++forged % 256}`,
    }));
    assertRefused(refusal, 429, "rate_limited");
    assert.equal(refusal.headers.get("retry-after"), "1");
    await until(async () => (await strict.anyone.send("GET /healthz")).status === 200);
  });

  await t.test("a large reply counts as many requests, also against those queued", async () => {
    const strict = await openGateway(usher, ["--rate-limit", "1", "--workers", "2"]);
    const sockets = await Promise.all([1, 2, 3].map(() => openSocket(strict)));
    for (const socket of sockets) socket.write(head("GET /v1/plans/big", "Connection: close"));
    const replies = await Promise.all(sockets.map((socket) => socket.hangsUp()));
    assert.deepEqual([...new Set(replies.flatMap(statusesIn))].sort(), [200, 429]);
  });

  await t.test(
    "behind a trusted proxy, the address that it saw is the one that counts",
    async () => {
      const proxied = await openGateway(usher, [
        "--rate-limit",
        "1",
        "--trusted-proxy",
        "127.0.0.0/8",
      ]);
      let forged = 0;
      await exhaust(proxied.anyone, () => ({
        "x-forwarded-for": `192.0.2.${++forged % 256}, 2001:db8::${forged}, 127.0.0.9`,
      }));
      assert.ok(forged < 200);
      for (let other = 1; other < 20; other++) {
        await proxied.anyone.ok("GET /healthz", undefined, {
          "x-forwarded-for": `2001:db8:${other}::1`,
        });
      }
    },
  );

  await t.test("waits for events leave workers for sales, and are answered at a stop", async () => {
    const small = await openGateway(usher, ["--workers", "4", "--timeout", "1m"]);
    const { next } = await small.read.ok("GET /v1/events?from_now=true");
    const refused = [];
    const waits = Array.from({ length: 6 }, async () => {
      const reply = await small.read.send(`GET /v1/events?after=${next}&wait=30s`);
      if (reply.status !== 200) refused.push(reply.body.code);
      return reply.body.events ?? [];
    });
    await until(() => refused.length === 5);
    assert.deepEqual(new Set(refused), new Set(["busy"]));
    await small.buyer("li").ok("GET /v1/orders");

    const stopped = small.stop();
    await small.printed(/stopping on SIGTERM/);
    await shop.buyer("li").ok("POST /v1/orders", { showings: ["gala"], best: 1 });
    assert.equal((await Promise.all(waits)).flat().length, 1);
    assert.equal(await stopped, 0);
  });

  await t.test(
    "while the server is stuck, requests past the queue are told to come back",
    async () => {
      const small = await openGateway(usher, ["--workers", "2", "--max-queued", "2"]);
      await freeze(usher.server.pid);
      const replies = Array.from({ length: 8 }, () => small.anyone.send("GET /healthz"));
      const first = await Promise.race(replies).finally(() =>
        process.kill(usher.server.pid, "SIGCONT"),
      );
      assertRefused(first, 503, "busy");
      assert.equal(first.headers.get("retry-after"), "1");
      await Promise.all(replies);
      await small.anyone.ok("GET /healthz");
    },
  );
});
