// Payments and plans that have left memory, on the engine that takes over.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { until } from "../support/usher.js";
import { openGala, startCluster } from "./box_office.js";

test("a standby files a payment by itself, and answers for it once it leads", async (t) => {
  const cluster = await startCluster(t, { flags: ["--etcd-lease", "10s"] });
  const [first, second] = cluster.engines;
  await openGala(first);
  const order = randomUUID();
  await first.ok("lock", "gala", "--buyer", "li", "--seats", "A-1", "--order", order);
  const callback = ["sell", order, "--payment", "card", "--amount", "45"];
  await first.ok(...callback);
  const { refunds } = await first.ok("showing", "cancel", "gala");
  await first.ok("showing", "archive", "gala");
  await first.ok("refunds", "settle", refunds[0].refund);
  const answer = await first.ok(...callback);
  const { received_at: paidAt } = await first.ok("payment", "card");
  const report = ["report", "payments", "--date", paidAt.slice(0, 10), "--zone", "UTC"];
  const day = await first.ok(...report);

  // A replaced plan of this size is worth a filing, which takes the payment along.
  const seats = Array.from(
    { length: 5000 },
    (_, at) => `${1 + (at % 50)},${1 + Math.floor(at / 50)}`,
  );
  await first.ok(
    "plan",
    "import",
    "arena",
    cluster.file("old.csv", `row,seat\n${seats.join("\n")}`),
  );
  await first.ok("plan", "import", "arena", cluster.file("new.csv", "row,seat\nA,1"));
  await until(async () => (await first.ok("refunds", "--all")).refunds.length === 0);
  const { sequence } = await first.ok("status");
  await until(async () => (await second.ok("status")).snapshot_sequence >= sequence);

  await first.stop();
  assert.equal(await cluster.leader(), second);
  assert.deepEqual(await second.ok(...callback), answer);
  assert.deepEqual(await second.ok(...report), day);
  assert.deepEqual((await second.ok("refunds")).refunds, []);
});
