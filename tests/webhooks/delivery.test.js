// What `usher webhooks` posts, and that nothing is lost or reordered.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { until } from "../support/usher.js";
import { Receiver, lock, newSecret, startSale, startSender } from "./shop.js";

async function open(t, options) {
  const usher = await startSale(options);
  t.after(() => usher.stop());
  return { usher, receiver: await Receiver.start(t) };
}

const typesOf = (requests) => requests.map(({ type }) => type);
const saved = ({ cursor }) => existsSync(cursor) && readFileSync(cursor, "utf8").trim();

test("a sale and a second payment arrive signed, in order, on one connection", async (t) => {
  const { usher, receiver } = await open(t, { tokens: true });
  const env = { USHER_WEBHOOK_SECRET: receiver.secret, USHER_TOKEN: usher.tokens.read };
  startSender(t, usher, receiver, {}, env);
  const { order } = await usher.ok("lock", "gala", "--buyer", "李雷", "--seats", "A-1");
  await usher.ok("sell", order, "--payment", "wx-1", "--amount", "45");
  const { refund } = await usher.run("sell", order, "--payment", "wx-2", "--amount", "45");
  await usher.ok("refunds", "settle", refund.refund);
  await lock(usher, "A-2");

  const requests = await receiver.received(8);
  assert.deepEqual(typesOf(requests).slice(2), [
    "order_locked",
    "order_sold",
    "payment_unmatched",
    "refund_due",
    "refund_settled",
    "order_locked",
  ]);
  const { events } = await usher.ok("events");
  assert.deepEqual(
    requests.filter(({ type }) => type !== "refund_due").map((r) => [r.timestamp, r.data]),
    events.map((event) => [event.decided_at, event]),
  );
  assert.deepEqual(requests[5].data, {
    refund: refund.refund,
    payment: "wx-2",
    order,
    amount: "45.00",
    currency: "CNY",
    reason: "second_payment",
    tickets: [],
    kept: "0.00",
    asked: false,
  });
  assert.equal(new Set(requests.map(({ id }) => id)).size, 8);
  assert.equal(requests[0].url, "/hooks?shop=1");
  assert.equal(requests[0].headers["content-type"], "application/json");
  assert.equal(receiver.connections, 1);
});

test("a shop that asks only for refunds gets those above zero", async (t) => {
  const { usher, receiver } = await open(t);
  const sender = startSender(t, usher, receiver, { types: "refund_due" });
  const order = await lock(usher, "A-1,A-2,A-4");
  await usher.ok("sell", order, "--payment", "wx-1", "--amount", "135");
  await usher.ok("refund", order, "--seats", "A-1", "--amount", "0");
  await usher.ok("refund", order, "--seats", "A-2");
  await lock(usher, "A-3");

  const { next } = await usher.ok("events");
  await until(() => saved(sender) === next);
  const requests = await receiver.received(1);
  assert.deepEqual(
    requests.map(({ type, data }) => [type, data.amount]),
    [["refund_due", "45.00"]],
  );
});

test("money that came from two payments is due back to each by itself", async (t) => {
  const { usher, receiver } = await open(t);
  startSender(t, usher, receiver, { types: "refund_due" });
  const old = await lock(usher, "A-1");
  await usher.ok("sell", old, "--payment", "wx-1", "--amount", "45");
  const { order } = await usher.ok(
    "exchange",
    old,
    "--buyer",
    "li",
    "--to",
    "gala",
    "--seats",
    "B-1,B-2",
  );
  await usher.ok("sell", order, "--payment", "wx-2", "--amount", "45");
  await usher.ok("refund", order, "--amount", "80");

  const requests = await receiver.received(2);
  const { refunds } = await usher.ok("refunds");
  const brief = ({ refund, payment, amount }) => [refund, payment, amount];
  assert.deepEqual(
    requests.map(({ data }) => brief(data)),
    refunds.map(brief),
  );
  assert.deepEqual(
    refunds.map(({ amount }) => amount),
    ["45.00", "35.00"],
  );
  assert.notEqual(requests[0].id, requests[1].id);
});

test("a sender that starts with old history asks for no settled refund again", async (t) => {
  const { usher, receiver } = await open(t);
  const order = await lock(usher, "A-1,A-2");
  await usher.ok("sell", order, "--payment", "wx-1", "--amount", "90");
  const paidBack = await usher.ok("refund", order, "--seats", "A-1");
  const stillDue = await usher.ok("refund", order, "--seats", "A-2");
  await usher.ok("refunds", "settle", paidBack.refund);

  const sender = startSender(t, usher, receiver, { types: "refund_due" });
  const { next } = await usher.ok("events");
  await until(() => saved(sender) === next);
  assert.deepEqual(
    receiver.requests.map(({ data }) => data.refund),
    [stillDue.refund],
  );
});

test("while a secret is replaced, the old one and the new one both verify", async (t) => {
  const { usher, receiver } = await open(t);
  const others = [newSecret(24), newSecret(64)];
  const text = `\uFEFF# current\r\n${others.join("\r\n")}\r\n\r\n  ${receiver.secret} # old\r\n`;
  startSender(t, usher, receiver, { "secret-file": usher.file("secrets", text) }, {});

  const [{ body, headers }] = await receiver.received(1);
  for (const secret of others) new Webhook(secret).verify(body, headers);
  assert.throws(() => new Webhook(newSecret()).verify(body, headers), /No matching signature/);
});

test("a failing receiver and kill -9 of the sender lose and reorder nothing", async (t) => {
  const { usher, receiver } = await open(t);
  for (let seat = 1; seat <= 6; seat++) {
    await usher.run("sell", await lock(usher, `A-${seat}`), "--payment", seat, "--amount", "1");
  }
  const expected = (await usher.ok("events")).events.flatMap(({ cursor, refund }) =>
    refund ? [`event_${cursor}`, `refund_${cursor}`] : [`event_${cursor}`],
  );

  let sender;
  let kills = 0;
  const accepted = [];
  receiver.answer = async (response, count) => {
    if (count % 11 === 0 && kills++ < 3) {
      await sender.stop("SIGKILL");
      sender = startSender(t, usher, receiver, { cursor: sender.cursor });
    } else if (count % 7 === 0) {
      response.destroy();
    } else if (count % 4 === 0) {
      response.writeHead(500).end("try later");
    } else {
      accepted.push(receiver.requests[count - 1].id);
      response.end("thanks");
    }
  };
  sender = startSender(t, usher, receiver);
  await until(() => accepted.includes(expected.at(-1)));

  assert.ok(kills >= 3);
  assert.deepEqual([...new Set(accepted)], expected);
  const requests = await receiver.received(expected.length);
  assert.equal(new Set(requests.map(({ id, body }) => id + body)).size, expected.length);
});

test("SIGTERM lets the post in flight finish, and the next run repeats nothing", async (t) => {
  const { usher, receiver } = await open(t);
  await lock(usher, "A-1");
  const first = startSender(t, usher, receiver, { json: true });
  receiver.answer = (response, count) => {
    if (count === 2) first.stop("SIGTERM");
    response.end();
  };
  assert.equal(await first.wait(), 0);
  const cursor = receiver.requests[1].data.cursor;
  assert.deepEqual(JSON.parse(first.output), { status: "ok", delivered: 2, cursor });

  startSender(t, usher, receiver, { cursor: first.cursor, "from-now": true });
  const types = typesOf(await receiver.received(3));
  assert.deepEqual(types, ["plan_imported", "showing_added", "order_locked"]);
});

test("--from-now is fixed at the first start, even if the sender is killed", async (t) => {
  const { usher, receiver } = await open(t);
  const first = startSender(t, usher, receiver, { "from-now": true });
  await first.printed(/posting to .*from now/);
  await first.stop("SIGKILL");
  await lock(usher, "A-1");
  startSender(t, usher, receiver, { cursor: first.cursor, "from-now": true });
  assert.deepEqual(typesOf(await receiver.received(1)), ["order_locked"]);
});

test("the sender waits for a server that was killed, and goes on where it was", async (t) => {
  const { usher, receiver } = await open(t);
  const sender = startSender(t, usher, receiver, { timeout: "2s" });
  await receiver.received(2);
  await usher.server.stop("SIGKILL");
  await sender.printed(/trying again/);
  await usher.serve();
  await lock(usher, "A-1");
  const types = typesOf(await receiver.received(3));
  assert.deepEqual(types, ["plan_imported", "showing_added", "order_locked"]);
});
