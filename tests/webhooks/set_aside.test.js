// A message that is never accepted holds up the rest only for a time, and is not lost.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { until } from "../support/usher.js";
import { Receiver, lock, startSale, startSender } from "./shop.js";

describe("setting aside", () => {
  const soon = { "set-aside-after": "30ms", types: "order_locked,order_sold,refund_due" };
  let usher;
  before(async () => {
    usher = await startSale();
    const order = await lock(usher, "A-1");
    await usher.ok("sell", order, "--payment", "wx-1", "--amount", "45");
    await usher.ok("refund", order);
  });
  after(() => usher.stop());

  /** A receiver that answers with `statusOf(request)`, and lists the types that it has `accepted`. */
  async function choosy(t, statusOf) {
    const receiver = Object.assign(await Receiver.start(t), { statusOf, accepted: [] });
    receiver.answer = (response, count) => {
      const request = receiver.requests[count - 1];
      const status = receiver.statusOf(request);
      if (status === 204) receiver.accepted.push(request.type);
      response.writeHead(status).end();
    };
    return receiver;
  }
  const listed = async ({ cursor }) =>
    (await usher.ok("webhooks", "list", "--cursor", cursor)).messages;

  test("lets a refund through, outlasts kill -9, and can be sent again", async (t) => {
    const receiver = await choosy(t, ({ type }) => (type === "order_sold" ? 422 : 204));
    const first = startSender(t, usher, receiver, soon);
    await until(() => receiver.accepted.includes("refund_due"));
    await first.stop("SIGKILL");
    assert.match(first.errors, /set aside event_\w+, which .* it answered 422/);
    const second = startSender(t, usher, receiver, { ...soon, cursor: first.cursor });
    await second.printed(/messages set aside in .*: 1;/);
    await second.stop();

    const sold = receiver.requests.find(({ type }) => type === "order_sold");
    assert.deepEqual(
      (await listed(first)).map(({ id, type, reason, body }) => [id, type, reason, body]),
      [[sold.id, "order_sold", "it answered 422", sold.body]],
    );
    const flags = ["--cursor", first.cursor, "--to", receiver.url];
    flags.push("--secret-file", usher.file("secret", receiver.secret));
    const resend = (...ids) => usher.run("webhooks", "resend", ...ids, ...flags);
    assert.deepEqual((await resend()).refused, [{ id: sold.id, reason: "it answered 422" }]);
    assert.match((await resend("../secret")).message, /no message '..\/secret' is set aside/);

    receiver.statusOf = () => 204;
    assert.deepEqual((await resend(sold.id)).delivered, [sold.id]);
    const again = (await receiver.received(1)).at(-1);
    assert.deepEqual([again.id, again.body], [sold.id, sold.body]);
    assert.deepEqual(await listed(first), []);
  });

  test("keeps the order over an outage and a restart, and needs no person", async (t) => {
    const receiver = await choosy(t, () => 503);
    const first = startSender(t, usher, receiver, soon);
    await first.printed(/(set aside \w+,[^]*){3}/);
    await first.stop();
    assert.equal((await listed(first)).length, 3);

    receiver.statusOf = () => 204;
    const second = startSender(t, usher, receiver, { ...soon, cursor: first.cursor });
    await second.printed(/accepted refund_\w+, which was set aside/);
    await second.stop();
    assert.deepEqual(receiver.accepted, ["order_locked", "order_sold", "refund_due"]);
    assert.deepEqual(await listed(first), []);
  });

  test("skips nothing if it is turned off, or the message cannot be kept", async (t) => {
    for (const time of ["0s", "1ms"]) {
      const receiver = await choosy(t, () => 500);
      const cursor = usher.file(time, "");
      if (time === "1ms") usher.file(`${time}.aside`, "a file is in the folder's way");
      const sender = startSender(t, usher, receiver, { cursor, "set-aside-after": time });
      await sender.printed(/attempt 4 is in/);
      assert.equal(/cannot set event_\w+ aside/.test(sender.errors), time === "1ms");
      assert.equal(new Set(receiver.requests.map(({ id }) => id)).size, 1);
    }
  });

  test("is not listed as empty for a cursor file that is not there", async () => {
    const { message } = await usher.run("webhooks", "list", "--cursor", `${usher.folder}/slip`);
    assert.match(message, /there is no .*slip/);
  });
});
