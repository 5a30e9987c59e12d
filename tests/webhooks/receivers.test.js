// How `usher webhooks` treats each kind of receiver. Every test is sent the sale's two events.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { Receiver, startSale, startSender } from "./shop.js";

describe("a receiver", () => {
  let usher;
  before(async () => (usher = await startSale()));
  after(() => usher.stop());

  /** A receiver that treats the first request in its own way, and accepts the rest. */
  async function firstAnswers(t, first, flags) {
    const receiver = await Receiver.start(t);
    receiver.answer = (response, count) => (count === 1 ? first(response) : response.end());
    return { receiver, sender: startSender(t, usher, receiver, flags) };
  }

  function certificate(name) {
    const [key, cert] = ["key", "pem"].map((ending) => join(usher.folder, `${name}.${ending}`));
    const kind = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=shop";
    const rest = ["-addext", `subjectAltName=${name}`, "-keyout", key, "-out", cert];
    execFileSync("openssl", [...kind.split(" "), ...rest], { stdio: "ignore" });
    return { file: cert, key: readFileSync(key), cert: readFileSync(cert) };
  }

  test("that keeps failing gets longer pauses, up to the longest", async (t) => {
    const receiver = await Receiver.start(t);
    receiver.answer = (response) => response.writeHead(503).end();
    const sender = startSender(t, usher, receiver);
    await sender.printed(/attempt 9 is in \d+ms/);
    assert.equal(await sender.stop(), 0);
    const pauses = [...sender.errors.matchAll(/is in (\d+)ms/g)].map(([, ms]) => Number(ms));
    [10, 20, 40, 80, 160, 200, 200, 200].forEach((ceiling, at) => {
      assert.ok(pauses[at] >= ceiling / 2 && pauses[at] <= ceiling, `${pauses}`);
    });
    assert.equal(new Set(receiver.requests.map(({ id }) => id)).size, 1);
  });

  test("that gives Retry-After is left alone, and then gets a fresh timestamp", async (t) => {
    const { receiver } = await firstAnswers(t, (r) => r.writeHead(429, { "retry-after": 1 }).end());
    const [first, second] = await receiver.received(2);
    assert.equal(second.id, first.id);
    assert.ok(second.at - first.at >= 990);
    assert.ok(second.headers["webhook-timestamp"] > first.headers["webhook-timestamp"]);
  });

  test("that names a far date is left for an hour, which SIGTERM cuts short", async (t) => {
    const headers = { "retry-after": new Date("2099-01-01").toUTCString() };
    const { sender } = await firstAnswers(t, (r) => r.writeHead(503, headers).end());
    await sender.printed(/attempt 2 is in 1h/);
    assert.equal(await sender.stop(), 0);
  });

  test("that redirects is not followed", async (t) => {
    const elsewhere = await Receiver.start(t);
    const redirect = (response) => response.writeHead(307, { location: elsewhere.url }).end();
    const { receiver, sender } = await firstAnswers(t, redirect);
    const [first, second] = await receiver.received(3);
    assert.equal(second.id, first.id);
    assert.equal(elsewhere.connections, 0);
    await sender.printed(/redirects are not followed/);
    assert.doesNotMatch(sender.errors, /shop=1/);
  });

  for (const [what, answer, complaint] of [
    ["never answers", () => {}, /no reply came in time/],
    ["does not speak HTTP", (r) => r.socket.end("220 mail ready\r\n\r\n"), /is not HTTP/],
  ]) {
    test(`that ${what} is sent the message again`, async (t) => {
      const { receiver, sender } = await firstAnswers(t, answer, { "post-timeout": "1s" });
      const [first, second] = await receiver.received(2);
      assert.equal(second.id, first.id);
      await sender.printed(complaint);
    });
  }

  for (const [what, answer] of [
    ["after an interim reply", (r) => (r.writeContinue(), r.end())],
    ["in chunks", (r) => (r.write("thank "), r.end("you"))],
    ["with a huge body", (r) => r.end(Buffer.alloc(4_000_000))],
    ["in HTTP/1.0", (r) => r.socket.end("HTTP/1.0 200 OK\r\n\r\nthanks")],
    ["and hangs up", (r) => r.socket.end("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")],
  ]) {
    test(`that accepts ${what} gets the next message`, async (t) => {
      const { receiver, sender } = await firstAnswers(t, answer);
      assert.equal((await receiver.received(2))[1].type, "showing_added");
      assert.doesNotMatch(sender.errors, /did not accept/);
    });
  }

  test("that answers 410 ends the sender, and misses nothing by it", async (t) => {
    const { receiver, sender } = await firstAnswers(t, (r) => r.writeHead(410).end());
    assert.equal(await sender.wait(), 1);
    assert.match(sender.errors, /410 Gone/);
    startSender(t, usher, receiver, { cursor: sender.cursor });
    assert.equal((await receiver.received(2))[1].type, "plan_imported");
  });

  test("on HTTPS gets messages only if its certificate is trusted and names it", async (t) => {
    const right = certificate("IP:127.0.0.1");
    const receiver = await Receiver.start(t, right);
    await startSender(t, usher, receiver).printed(/certificate is not accepted: self.signed/);
    assert.deepEqual(receiver.requests, []);
    startSender(t, usher, receiver, { "to-ca": right.file });
    assert.equal((await receiver.received(2))[1].type, "showing_added");

    const wrong = certificate("DNS:shop.example");
    const impostor = await Receiver.start(t, wrong);
    await startSender(t, usher, impostor, { "to-ca": wrong.file }).printed(/address mismatch/);
    assert.deepEqual(impostor.requests, []);
  });
});
