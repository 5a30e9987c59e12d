// The steps of docs/reference/cluster.md, with the executable of 0.1.0 in USHER_EARLIER_EXECUTABLE.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  addShowing,
  assertTaken,
  lock,
  openGala,
  refusalOf,
  startCluster,
} from "../cluster/box_office.js";
import { executable } from "../support/usher.js";

const earlier = process.env.USHER_EARLIER_EXECUTABLE;
const skip = earlier === undefined && "USHER_EARLIER_EXECUTABLE is not set";

async function restartAs(engine, program) {
  await engine.process?.stop();
  engine.executable = program;
  await (await engine.start()).caughtUp();
}

/** Engines of the earlier release, of which the first leads. */
async function startEarlier(t, count) {
  const cluster = await startCluster(t, { engines: 0, flags: ["--etcd-lease", "10s"] });
  for (let made = 0; made < count; ++made) await restartAs(await cluster.addEngine(), earlier);
  await openGala(cluster);
  await lock(cluster, "li", "A-1");
  return cluster;
}

test("a shard is upgraded standby first, while it sells", { skip }, async (t) => {
  const cluster = await startEarlier(t, 2);
  const [first, second] = cluster.engines;
  await restartAs(second, executable);
  await lock(cluster, "wu", "A-2");
  await first.stop();
  assert.equal(await cluster.leader(), second);
  await lock(cluster, "mo", "A-3");
  await restartAs(first, executable);
  await second.kill();

  assert.equal(await cluster.leader(), first);
  for (const seat of ["A-1", "A-2", "A-3"]) await assertTaken(first, seat);
  const hashOf = async ({ folder }) => (await cluster.ok("replay", "--data", folder)).state_hash;
  assert.equal(await hashOf(first), await hashOf(second));
});

test("a standby that was left out stops, and goes on once it is upgraded", { skip }, async (t) => {
  const cluster = await startEarlier(t, 2);
  const [first, forgotten] = cluster.engines;
  await forgotten.caughtUp();
  await forgotten.stop();
  await restartAs(first, executable);
  await restartAs(forgotten, earlier);
  await lock(first, "wu", "A-2");
  assert.match(await refusalOf(forgotten.process), /a later release may have written it/);

  await restartAs(forgotten, executable);
  await first.stop();
  await assertTaken(await cluster.leader(), "A-2");
  first.executable = earlier;
  assert.match(await refusalOf(first.launch()), /usher.store has format version 2/);
});

test("an archive copied from the earlier release keeps its version", { skip }, async (t) => {
  const cluster = await startEarlier(t, 1);
  await addShowing(cluster, "matinee");
  await cluster.ok("showing", "cancel", "matinee");
  await cluster.ok("showing", "archive", "matinee");
  const folder = join(cluster.folder, "backup");
  await cluster.ok("backup", folder);
  const archive = readdirSync(folder).find((name) => name.endsWith(".arch"));
  assert.equal(readFileSync(join(folder, archive)).readUInt16LE(4), 1);
});
