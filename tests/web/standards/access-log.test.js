// `usher web --access-log`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, constants, mkdirSync, openSync, readFileSync, renameSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";

import { until } from "../../support/usher.js";
import { openGateway, openServer } from "../shop.js";

const linesIn = (text) => text.split("\n").slice(0, -1).map(JSON.parse);
const brief = ({ method, route, status, caller }) => `${method} ${route} ${status} ${caller}`;

/** Sends the text as it is, and gives all that comes back. */
function exchange(web, text) {
  const socket = connect(new URL(web.url).port, "127.0.0.1");
  socket.write(text);
  return buffer(socket);
}

test("the access log", async (t) => {
  const usher = await openServer(t);
  const terms = ["--starts", "2099-01-15T19:30Z", "--price", "45", "--currency", "EUR"];
  await usher.ok("showing", "create", "gala", "--plan", "hall", ...terms);
  const path = join(usher.folder, "access.log");
  const web = await openGateway(usher, ["--access-log", path, "--trusted-proxy", "127.0.0.1"]);
  const read = (file = path) => linesIn(readFileSync(file, "utf8"));
  await until(() => read().length === 1);

  async function linesOf(count, requests) {
    const before = read().length;
    await requests();
    await until(() => read().length >= before + count, `${count} lines`);
    return read().slice(before);
  }

  await t.test("has a line for each request, with its route and kind of caller", async () => {
    const lines = await linesOf(6, async () => {
      await web.buyer("li").send(`GET /v1/orders/${randomUUID()}`);
      await web.admin.ok("GET /v1/showings/gala");
      await web.as("hush").send("GET /v1/status");
      await (await fetch(`${web.url}/`)).text();
      await (await fetch(`${web.url}/v1/hush`)).text();
      await web.anyone.send("GET /v1/showings/gala/stream");
    });
    assert.deepEqual(lines.map(brief), [
      "GET /v1/orders/{order} 404 buyer",
      "GET /v1/showings/{showing} 200 staff",
      "GET /v1/status 401 anonymous",
      "GET page 200 anonymous",
      "GET - 404 anonymous",
      "GET /v1/showings/{showing}/stream 200 anonymous",
    ]);
  });

  await t.test("gives the time, the caller's address and the bytes sent", async () => {
    const head = "Host: a\r\nConnection: close\r\nX-Forwarded-For: 192.0.2.7\r\n\r\n";
    const begun = Date.now();
    let reply;
    const [line] = await linesOf(1, async () => {
      reply = await exchange(web, `GET /v1/showings/gala HTTP/1.1\r\n${head}`);
    });
    assert.deepEqual([line.address, line.bytes], ["192.0.2.7", reply.length]);
    assert.ok(Date.parse(line.time) >= begun && Date.parse(line.time) <= Date.now(), line.time);
    assert.ok(line.duration_ms > 0 && line.duration_ms <= Date.now() - begun + 1);
  });

  await t.test("holds nothing that a caller wrote", async () => {
    const rest = 'HTTP/1.1\r\nHost: hush\r\nX-Forwarded-For: "hush\r\nConnection: close\r\n\r\n';
    const lines = await linesOf(4, async () => {
      await exchange(web, `GET /v1/showings/hush%0A%7B%22?voucher=hush ${rest}`);
      await exchange(web, `GET /?token=hush ${rest}`);
      await exchange(web, `hush /hush ${rest}`);
      await exchange(web, '{"hush": 1}\r\n\r\n');
    });
    assert.deepEqual(
      lines.map(({ method, address }) => `${method} ${address}`),
      ["GET 127.0.0.1", "GET 127.0.0.1", "- 127.0.0.1", "- 127.0.0.1"],
    );
    assert.doesNotMatch(readFileSync(path, "utf8"), /hush|gala/);
  });

  await t.test("is reopened on SIGHUP, and kept if that fails", async () => {
    const old = `${path}.1`;
    const count = read().length;
    renameSync(path, old);
    mkdirSync(path);
    web.signal("SIGHUP");
    await web.printed(/Is a directory; the old file stays in use/);
    await web.anyone.ok("GET /v1/showings/gala");
    await until(() => read(old).length === count + 1);

    renameSync(path, `${path}.folder`);
    web.signal("SIGHUP");
    await web.printed(/reopened the access log/);
    await web.anyone.ok("GET /v1/showings/gala");
    assert.equal(await web.stop(), 0);
    assert.deepEqual([read(old).length, read().length], [count + 1, 1]);
  });

  await t.test("goes to standard output with -", async () => {
    const other = await openGateway(usher, ["--access-log", "-"]);
    await other.stop();
    assert.deepEqual(linesIn(other.output).map(brief), ["GET /openapi.json 200 anonymous"]);
  });

  await t.test("that nobody reads holds up neither requests nor the stop", async () => {
    const pipe = join(usher.folder, "pipe");
    execFileSync("mkfifo", [pipe]);
    const reader = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
    const other = await usher.web(["--access-log", pipe]);
    // Their lines are twice what a pipe holds.
    const ask = "OPTIONS / HTTP/1.1\r\nHost: a\r\n";
    const replies = await exchange(
      other,
      `${`${ask}\r\n`.repeat(999)}${ask}Connection: close\r\n\r\n`,
    );
    assert.equal(String(replies).match(/HTTP\/1.1 204/g).length, 1000);
    assert.equal(await other.stop(), 0);
    closeSync(reader);
    assert.match(other.errors, /the access log has lost \d+ lines: nobody reads it/);
  });

  await t.test("that cannot be opened stops the start", async () => {
    const flags = ["--listen", "127.0.0.1:0", "--access-log", join(usher.folder, "no/log")];
    assert.match((await usher.run("web", ...flags)).message, /cannot open the access log.*no\/log/);
  });
});
