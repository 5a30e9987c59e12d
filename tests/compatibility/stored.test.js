// The backups, shard folders and etcd logs of earlier releases open, and the sale goes on.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { startCluster } from "../cluster/box_office.js";
import { Usher } from "../support/usher.js";
import { releases } from "./stored.js";

// The recordings may be over a year old.
const flags = ["--accept-clock"];

const bookLastSeat = (at) =>
  at.ok(
    ...["book", "friday", "--buyer", "zoe", "--seats", "A-4"],
    ...["--payment", "wx-9", "--amount", "45"],
  );

async function assertSoundAndEqual(cluster, folders) {
  const replays = folders.map((folder) => cluster.ok("replay", "--data", folder));
  assert.equal(new Set((await Promise.all(replays)).map((each) => each.state_hash)).size, 1);
}

for (const release of releases) {
  test(`a backup of ${release.name} is served, killed, and backed up again`, async (t) => {
    const usher = new Usher(flags);
    t.after(() => usher.stop());
    const folder = join(usher.folder, "data");
    release.copy("backup", folder);
    await usher.serve();
    await release.assertAnswers(usher, "backup.jsonl");

    const { next } = release
      .lines("backup.jsonl")
      .find((each) => each.question === "events").answer;
    const { order } = await bookLastSeat(usher);
    await usher.server.stop("SIGKILL");
    await usher.serve();
    const { events } = await usher.ok("events", "--after", next);
    assert.deepEqual(
      events.map((event) => event.order.order),
      [order],
    );

    await usher.ok("backup", join(usher.folder, "again"));
    await assertSoundAndEqual(usher, [folder, join(usher.folder, "again")]);
    const printed = usher.spawn(["replay", "--data", folder, "--print"]);
    assert.equal(await printed.wait(), 0);
    assert.match(printed.output, /"payment":"wx-3".*"payment":"wx-9"/s);
  });

  test(`a shard of ${release.name} goes on, from its folder and from etcd alone`, async (t) => {
    const cluster = await startCluster(t, { engines: 0, flags });
    await release.fillEtcd(cluster.etcd);
    const [upgraded, fresh] = [await cluster.addEngine(), await cluster.addEngine()];
    release.copy("shard", upgraded.folder);
    await upgraded.start();
    await release.assertAnswers(await cluster.leader(), "shard.jsonl");

    await (await fresh.start()).caughtUp();
    await upgraded.stop();
    await release.assertAnswers(await cluster.leader(), "shard.jsonl");

    await bookLastSeat(fresh);
    await (await upgraded.start()).caughtUp();
    await Promise.all([upgraded.kill(), fresh.kill()]);
    await assertSoundAndEqual(cluster, [upgraded.folder, fresh.folder]);
  });
}
