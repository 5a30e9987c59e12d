// Steps that the tests of a cluster share. `at` is an Engine, a Cluster or an Usher.

import assert from "node:assert/strict";
import { Cluster } from "../support/cluster.js";
import { example, until } from "../support/usher.js";

export async function startCluster(t, options) {
  const cluster = await Cluster.start(options);
  t.after(() => cluster.stop());
  return cluster;
}

export const addShowing = (at, name, ...flags) =>
  at.ok("showing", "create", name, "--plan", "hall", "--starts", "2099-01-01T20:00Z", ...flags);

/** Puts the showing "gala" on sale, at 45 a seat. */
export async function openGala(at) {
  await at.ok("plan", "import", "hall", example("hall.csv"));
  await addShowing(at, "gala", "--price", "45");
}

export const lock = (at, buyer, seats, ...flags) =>
  at.run("lock", "gala", "--buyer", buyer, "--seats", seats, ...flags);

export async function assertTaken(at, seats) {
  assert.equal((await lock(at, "latecomer", seats)).status, "seat_taken");
}

/** Waits until no decision so far can be had from etcd. */
export const logIsTrimmed = ({ etcd }) =>
  until(async () => (await etcd.keys("usher/log/")).length === 0, "the log to be trimmed");

/** Waits for a process that must fail, and returns what it said. */
export async function refusalOf(process) {
  assert.equal(typeof (await process.wait()), "number", process.errors);
  assert.notEqual(process.exit, 0);
  return process.errors;
}
