// What `usher webhooks` refuses to start with, and what it says.

import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { Usher, until } from "../support/usher.js";
import { Receiver, lock, newSecret, startSale, startSender } from "./shop.js";

describe("the sender refuses", () => {
  let usher;
  before(async () => (usher = await startSale()));
  after(() => usher.stop());

  async function refusal(t, flags, env) {
    const receiver = await Receiver.start(t);
    const given = typeof flags === "function" ? flags(receiver.url) : flags;
    const sender = startSender(t, usher, receiver, { json: true, ...given }, env);
    const exit = await sender.wait();
    assert.equal(receiver.connections, 0);
    return { exit, ...JSON.parse(sender.output) };
  }

  async function badInput(t, flags, pattern, env) {
    const { exit, message } = await refusal(t, flags, env);
    assert.equal(exit, 2);
    assert.match(message, pattern);
    return message;
  }

  test("a bad secret, without quoting it", async (t) => {
    await badInput(t, {}, /--secret-file or USHER_WEBHOOK_SECRET/, {});
    const secret = newSecret();
    for (const [text, pattern] of [
      [`# ours\n${secret.slice(6)}`, /line 2: a secret starts with whsec_/],
      [secret.slice(0, -2), /not whole base64/],
      [newSecret(16), /has 16 bytes, and needs 24 to 64/],
      ["# none yet\n", /holds no secret/],
      [Buffer.from(secret, "utf16le"), /save it as UTF-8/],
    ]) {
      const message = await badInput(t, { "secret-file": usher.file("secret", text) }, pattern);
      assert.ok(!message.includes(secret.slice(10, 20)));
    }
  });

  test("a bad URL, type or pause", async (t) => {
    await badInput(t, (url) => ({ to: url.replace("http://", "") }), /write the URL like/);
    await badInput(t, (url) => ({ to: `${url}\r\nX: y` }), /percent-encode/);
    await badInput(t, (url) => ({ to: url.replace("//", "//li:pw@") }), /user and password/);
    await badInput(t, { types: "order_sold,sold" }, /no type 'sold'.*refund_due/);
    await badInput(t, { "first-pause": "0s" }, /more than no time/);
  });

  test("a cursor file that is something else, and leaves it alone", async (t) => {
    const cursor = usher.file("notes", "buy milk\n");
    await badInput(t, { cursor }, /notes does not hold an event cursor/);
    assert.equal(readFileSync(cursor, "utf8"), "buy milk\n");
    await badInput(t, { cursor: usher.folder }, /not a regular file/);
    await badInput(t, { cursor: join(usher.folder, "no/cursor") }, /cannot open the folder/);
  });

  test("a cursor file that another sender has, under any name", async (t) => {
    const first = startSender(t, usher, await Receiver.start(t), { "from-now": true });
    await first.printed(/posting to/);
    const link = join(usher.folder, "link");
    symlinkSync(first.cursor, link);
    for (const cursor of [first.cursor, link]) await badInput(t, { cursor }, /in use by another/);
  });

  test("another store's cursor, and a server that is not there", async (t) => {
    const other = await Usher.start();
    t.after(() => other.stop());
    const cursor = other.file("cursor", (await other.ok("events", "--from-now")).next);
    const foreign = await refusal(t, { cursor });
    assert.deepEqual([foreign.exit, foreign.status], [1, "foreign_cursor"]);
    assert.match(foreign.message, /usher report orders.*write that cursor in the file/);

    await other.server.stop();
    const absent = await refusal(t, { server: other.address, timeout: "200ms" });
    assert.deepEqual([absent.exit, absent.status], [3, "unreachable"]);
  });

  test("a cursor from before a restore, since a backup is a new store", async (t) => {
    const restored = new Usher();
    t.after(() => restored.stop());
    const cursor = restored.file("cursor", (await usher.ok("events", "--from-now")).next);
    await usher.ok("backup", join(restored.folder, "data"));
    await restored.serve();
    const { status, message } = await refusal(t, { server: restored.address, cursor });
    assert.equal(status, "foreign_cursor");
    assert.match(message, /restored from a backup or repaired.*usher report orders/);
  });

  test("a cursor that is older than the kept history", async (t) => {
    const brief = await startSale({ flags: ["--history-time", "0s", "--segment-bytes", "1MiB"] });
    t.after(() => brief.stop());
    const [{ cursor }] = (await brief.ok("events")).events;
    await brief.ok("load", "grant", "--requests", "12000");
    // Only what lies before the older of two snapshots is removed.
    for (const seat of ["A-1", "A-2"]) {
      await lock(brief, seat);
      await brief.ok("snapshot");
    }
    await until(
      async () => (await brief.run("events", "--after", cursor, "--limit", "1")).status !== "ok",
    );
    const gone = await refusal(t, { server: brief.address, cursor: brief.file("cursor", cursor) });
    assert.deepEqual([gone.exit, gone.status], [1, "history_gone"]);
  });
});
