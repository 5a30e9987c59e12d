// Requests that must ask etcd before they are decided. A relay holds the question back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/usher.js";
import { Wire, frame } from "../support/wire.js";
import { addShowing, lock, openGala, startCluster } from "./box_office.js";
import { EtcdRelay } from "./etcd_relay.js";

test("while a request waits for etcd", async (t) => {
  // With this lease no call times out.
  const cluster = await startCluster(t, { engines: 0, flags: ["--etcd-lease", "1m"] });
  const relay = await EtcdRelay.start(t, cluster.etcd);
  const [main, west] = [await cluster.addEngine(), await cluster.addEngine({ shard: "west" })];
  main.endpoints = relay.address;
  await main.start();
  await openGala(await cluster.leader());

  /** Starts a request, and does `meanwhile` once its question is held. Returns its result. */
  async function whileHeld(key, start, meanwhile) {
    relay.hold(key);
    const result = start();
    await until(() => relay.held.length > 0, `a question about ${key}`);
    await meanwhile();
    relay.release();
    return result;
  }
  const sell = (order) =>
    main.run("sell", order, "--payment", `for-${order}`, "--amount", "45", "--currency", "XXX");
  const locks = (buyer, seat, ...flags) =>
    async function () {
      assert.equal((await lock(main, buyer, seat, ...flags)).status, "ok");
    };
  const addition = (name) =>
    frame(cluster, "AddShowing", { name, plan: "hall", starts_at: Date.UTC(2099, 0) });
  const create = ["--plan", "hall", "--starts", "2099-01-01T20:00Z"];

  await t.test("others buy seats", async () => {
    await whileHeld("showings/matinee", () => addShowing(main, "matinee"), locks("li", "A-1"));
    const place = () => main.ok("venue", "place", "arena", "--shard", "main");
    await whileHeld("venues/arena", place, locks("wu", "A-2"));
  });

  await t.test("a payment buys the order that was made meanwhile", async () => {
    const order = "00000000-0000-4000-8000-000000000001";
    const made = locks("mo", "A-3", "--order", order);
    assert.equal((await whileHeld("map/shards0", () => sell(order), made)).state, "sold");
  });

  await t.test("its session's later requests wait, even on a new connection", async () => {
    const session = { first_half: 7, second_half: 7 };
    const [add, show] = await Promise.all([
      addition("late"),
      frame(cluster, "GetShowing", { showing: "late" }),
    ]);
    const first = await Wire.open(cluster, main.address, { session, attempt: 1 });
    let shown;
    await whileHeld(
      "showings/late",
      () => first.ask(add),
      async () => {
        shown = (await Wire.open(cluster, main.address, { session, attempt: 2 })).ask(show);
        await locks("ana", "A-4")();
      },
    );
    assert.equal(await shown, "ok");
  });

  await t.test("what waits behind it takes at most 32 MiB, and more is busy", async () => {
    const [add, large] = await Promise.all([
      addition("crowded"),
      frame(cluster, "GetShowing", { showing: "x".repeat(1 << 20) }),
    ]);
    const wire = await Wire.open(cluster, main.address);
    const flood = () => wire.ask(Buffer.concat([add, ...Array(33).fill(large)]));
    let firstReply;
    await whileHeld(
      "showings/crowded",
      () => (firstReply = flood()),
      () => firstReply,
    );
    assert.equal(await firstReply, "busy");
    assert.equal(await wire.ask(Buffer.alloc(0)), "ok");
    wire.close();
  });

  await t.test("a shard that is founded meanwhile may have the payment's order", async () => {
    const order = { first_half: 1, second_half: 2 };
    const payment = await frame(cluster, "Sell", { order, payment: "card", amount: 4500 });
    const wire = await Wire.open(cluster, main.address);
    const found = () => west.start().then(() => cluster.leader("west"));
    assert.equal(await whileHeld("map/shards0", () => wire.ask(payment), found), "wrong_shard");
  });

  await t.test("a name that another shard takes meanwhile is refused", async () => {
    await main.ok("venue", "place", "pier", "--shard", "west");
    const add = () => main.run("showing", "create", "final", "--venue", "arena", ...create);
    const take = () => addShowing(west, "final", "--venue", "pier");
    assert.equal((await whileHeld("showings/final", add, take)).status, "showing_exists");
  });
});
