// Which folders may join a shard, and how they come by what they lack.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertTaken,
  lock,
  logIsTrimmed,
  openGala,
  refusalOf,
  startCluster,
} from "./box_office.js";

/** Sells a seat on a single server, and returns its folder. */
async function sellAlone(cluster) {
  await cluster.serve();
  await openGala(cluster);
  await lock(cluster, "li", "A-1");
  await cluster.server.stop();
  return join(cluster.folder, "data");
}

test("a new and a far-behind standby get from the leader what etcd no longer has", async (t) => {
  const cluster = await startCluster(t, {
    engines: 3,
    tokens: true,
    flags: ["--etcd-lease", "10s"],
  });
  const [first, second, behind] = cluster.engines;
  await openGala(first);
  await behind.caughtUp();
  await behind.kill();
  await lock(first, "li", "A-1");
  await first.ok("snapshot");
  await lock(first, "mo", "A-2");
  await logIsTrimmed(cluster);
  await second.kill();

  const fresh = await cluster.addEngine();
  await Promise.all([behind.start(), fresh.start(), lock(first, "ana", "A-3")]);
  await Promise.all([behind.caughtUp(), fresh.caughtUp()]);
  assert.match(fresh.process.errors, /copying the shard's state/);
  assert.doesNotMatch(behind.process.errors, /copying/);

  await first.stop();
  for (let turn = 0; turn < 2; ++turn) {
    const leader = await cluster.leader();
    const { orders } = await leader.ok("orders");
    assert.deepEqual(orders.map(({ buyer }) => buyer).sort(), ["ana", "li", "mo"]);
    await leader.stop();
  }
  const replays = [first, behind, fresh].map(({ folder }) =>
    cluster.ok("replay", "--data", folder),
  );
  assert.equal(new Set((await Promise.all(replays)).map((each) => each.state_hash)).size, 1);
});

test("a single server's folder becomes a shard, and is then refused alone", async (t) => {
  const cluster = await startCluster(t, { engines: 0 });
  const first = await cluster.addEngine({ folder: await sellAlone(cluster) });
  await first.start();
  await cluster.leader();
  const second = await (await cluster.addEngine()).start();
  await second.caughtUp();
  assert.deepEqual(await cluster.etcd.keys("usher/showings/"), ["usher/showings/gala"]);

  await first.stop();
  assert.equal(await cluster.leader(), second);
  await assertTaken(second, "A-1");

  const alone = cluster.spawn(["serve", "--data", first.folder, "--listen", "127.0.0.1:0"]);
  assert.match(await refusalOf(alone), /--etcd/);
  first.shard = "west";
  assert.match(await refusalOf(first.launch()), /belongs to shard main, not west/);
});

test("a folder with other sales cannot join a shard, and is left as it was", async (t) => {
  const cluster = await startCluster(t, { engines: 0 });
  const folder = await sellAlone(cluster);
  const before = await cluster.ok("replay", "--data", folder);
  await (await cluster.addEngine()).start();

  const foreign = await cluster.addEngine({ folder });
  assert.match(await refusalOf(foreign.launch()), /holds another store than shard main/);
  assert.equal((await cluster.ok("replay", "--data", folder)).state_hash, before.state_hash);
});

test("an engine refuses a wiped etcd, until its folder founds the shard anew", async (t) => {
  const cluster = await startCluster(t, { engines: 1 });
  const [engine] = cluster.engines;
  await openGala(engine);
  await lock(engine, "li", "A-1");

  await cluster.etcd.wipe();
  cluster.etcd.start();
  assert.match(await refusalOf(engine.process), /etcd has lost the shard main/);
  assert.match(await refusalOf(engine.launch()), /etcd has lost the shard main/);

  rmSync(join(engine.folder, "usher.shard"));
  await engine.start();
  await assertTaken(await cluster.leader(), "A-1");
});
