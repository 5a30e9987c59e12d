// What a standby knows when it takes over, and what the old leader may still say.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { example, until } from "../support/usher.js";
import { Wire, frame } from "../support/wire.js";
import { addShowing, assertTaken, lock, openGala, startCluster } from "./box_office.js";

/** The environment in which a process finds the wall clock an hour ahead. */
function anHourAhead({ folder }) {
  const source = fileURLToPath(new URL("clock_ahead.cpp", import.meta.url));
  const library = join(folder, "clock_ahead.so");
  execFileSync(process.env.CXX ?? "clang++-19", ["-shared", "-fPIC", "-o", library, source]);
  return { LD_PRELOAD: library };
}

async function carriesOver(t, environmentIn) {
  const cluster = await startCluster(t, { engines: 1 });
  const [first] = cluster.engines;
  const second = await (await cluster.addEngine({ env: environmentIn(cluster) })).start();
  await openGala(first);
  await addShowing(first, "tour", "--opens", "2098-01-01T00:00Z", "--set", "admit_per_second=1");
  const lockAsLi = (at) => lock(at, "li", "A-1,A-2", "--order", order);
  const payForNothing = (at) => at.run("sell", nobodys, "--payment", "stray", "--amount", "5.00");
  const [order, nobodys] = [randomUUID(), randomUUID()];
  const locked = await lockAsLi(first);
  const told = await first.ok("order", order);
  const stray = await payForNothing(first);
  assert.equal(stray.status, "refund_due");
  for (const buyer of ["ana", "bo"]) await first.ok("queue", "join", "tour", "--buyer", buyer);
  const history = await first.ok("events");
  const hasLeadersTime = ({ now_at }) => Math.abs(Date.parse(now_at) - Date.now()) < 60_000;
  await until(async () => hasLeadersTime(await second.status()));
  const brief = await lock(first, "mo", "B-1", "--for", "2s");

  await first.kill();
  assert.equal(await cluster.leader(), second);

  assert.deepEqual(await second.ok("order", order), told);
  assert.deepEqual(await lockAsLi(second), locked);
  await assertTaken(second, "A-2");
  assert.deepEqual((await payForNothing(second)).refund, stray.refund);
  assert.deepEqual((await second.ok("refunds")).refunds, [stray.refund]);
  const place = await second.ok("queue", "status", "tour", "--buyer", "ana");
  assert.deepEqual([place.state, place.ahead], ["waiting", 1]);
  await until(async () => (await second.ok("order", brief.order)).state === "expired");
  await second.ok("sell", order, "--payment", "card", "--amount", "90.00");

  const { events } = await second.ok("events", "--after", history.next);
  const types = events.map(({ type }) => type);
  assert.deepEqual(types, ["order_locked", "order_expired", "order_sold"]);
  assert.ok(events[1].decided_at >= brief.expires_at);
  assert.deepEqual((await second.ok("events")).events, [...history.events, ...events]);
  return second;
}

test("orders, deadlines, places, refunds, cursors and resends outlive the leader", async (t) => {
  await carriesOver(t, () => ({}));
});

test("they do so too when the standby's clock is an hour ahead", async (t) => {
  const successor = await carriesOver(t, anHourAhead);
  assert.ok((await successor.status()).clock_skew_ms > 59 * 60_000);
});

test("a leader that is asked to stop hands over without waiting for its lease", async (t) => {
  const cluster = await startCluster(t, { flags: ["--etcd-lease", "10m"] });
  const [first, second] = cluster.engines;
  await openGala(first);
  await lock(first, "li", "A-1");

  assert.equal(await first.stop(), 0);
  assert.match(first.process.errors, /handed over shard main/);
  assert.equal(await cluster.leader(), second);
  await assertTaken(second, "A-1");

  await first.start();
  assert.equal((await first.status()).role, "standby");
});

test("a plan of several megabytes and an archived showing reach the standby", async (t) => {
  const cluster = await startCluster(t, { flags: ["--etcd-lease", "10s"] });
  const [first, second] = cluster.engines;
  const seats = Array.from({ length: 12_000 }, (_, index) => {
    return `${1 + Math.floor(index / 100)},${1 + (index % 100)},${String(index).padEnd(200, "x")}`;
  });
  const plan = cluster.file("arena.csv", ["row,seat,id", ...seats].join("\n"));
  await first.ok("plan", "import", "arena", plan);
  const parts = (await cluster.etcd.keys("usher/log/")).length;
  assert.ok(parts > 4, `it took only ${parts} requests to etcd`);

  await openGala(first);
  await first.ok(
    "book",
    "gala",
    "--buyer",
    "li",
    "--seats",
    "A-1",
    "--payment",
    "card",
    "--amount",
    "45",
  );
  await first.ok("showing", "cancel", "gala");
  await until(async () => (await first.run("showing", "archive", "gala")).status === "ok");
  await until(async () => (await first.ok("showing", "show", "gala")).state === "archived");
  const { orders } = await first.ok("report", "orders", "--showing", "gala");
  assert.equal(orders.length, 1);

  await first.stop();
  assert.equal(await cluster.leader(), second);
  const report = ["report", "orders", "--showing", "gala"];
  await until(async () => {
    const { status } = await second.run(...report);
    assert.match(status, /^(ok|busy)$/);
    return status === "ok";
  });
  assert.deepEqual((await second.ok(...report)).orders, orders);
  const ids = (await second.ok("plan", "show", "arena")).seats.map(({ id }) => id);
  assert.deepEqual(ids.sort(), seats.map((line) => line.split(",")[2]).sort());
});

/** Passes connections on to `address`, until `cut` makes it swallow all that it gets. */
async function startRelay(t, address) {
  const [host, port] = address.split(":");
  const sockets = [];
  let isCut = false;
  const server = createServer((near) => {
    const far = connect(port, host);
    sockets.push(near, far);
    near.on("data", (bytes) => isCut || far.write(bytes)).on("error", () => far.destroy());
    far.on("data", (bytes) => isCut || near.write(bytes)).on("error", () => near.destroy());
  });
  await once(server.listen(0, host), "listening");
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { address: `${host}:${server.address().port}`, cut: () => (isCut = true) };
}

test("an idle leader that has not noticed its successor gives no stale answer", async (t) => {
  const cluster = await startCluster(t, { engines: 0, flags: ["--etcd-lease", "4s"] });
  const [first, second] = [await cluster.addEngine(), await cluster.addEngine()];
  const relay = await startRelay(t, cluster.etcd.endpoints);
  first.endpoints = relay.address;
  await first.start();
  await cluster.leader();
  await second.start();
  const [old, read] = await Promise.all([
    Wire.open(cluster, first.address),
    frame(cluster, "GetShowing", { showing: "gala" }),
    first.ok("plan", "import", "hall", example("hall.csv")),
  ]);
  assert.equal(await old.ask(read), "unknown_showing");

  // As if its lease had ended, but long before it would find that out.
  relay.cut();
  await cluster.etcd.control("del", "usher/map/owners/main");
  await second.process.printed(/leading shard/);
  await addShowing(second, "gala");

  assert.match(await old.ask(read), /^(closed|not_leader|no_quorum)$/);
});
