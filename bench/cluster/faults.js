// The faults of scripts/failover, and the order in which they come.

import { setTimeout as sleep } from "node:timers/promises";

/**
 * @typedef {import("../../tests/support/cluster.js").Engine} Engine
 * @typedef {object} Scene
 * @property {import("../../tests/support/etcd.js").Etcd} etcd
 * @property {Engine} leader the engine that led before the fault
 * @property {object[]} members of etcd: its leader first, and the others by chance
 * @property {() => number} random from 0 to 1
 *
 * @typedef {object} Fault
 * @property {string} name
 * @property {(scene: Scene) => unknown} begin returns once the old order can confirm no write
 * @property {(scene: Scene) => unknown} [outlast] ends a fault that allows no service at all
 * @property {(scene: Scene) => unknown} [wake] lets the old leader answer the probe
 * @property {(scene: Scene) => unknown} [end] puts all back, after service has returned
 * @property {boolean} [needsNamespaces]
 */

/** @type {(name: string, index: number) => Fault} */
const killMember = (name, index) => ({
  name,
  begin: ({ etcd, members }) => etcd.kill([members[index]]),
  end: ({ etcd, members }) => etcd.start([members[index]]),
});

/** @type {Fault[]} */
export const faults = [
  {
    name: "kill -9 the leader",
    begin: ({ leader }) => leader.kill(),
    end: ({ leader }) => leader.start(),
  },
  {
    name: "SIGSTOP the leader",
    begin: ({ leader }) => leader.pause(),
    wake: ({ leader }) => leader.resume(),
  },
  {
    name: "SIGTERM the leader",
    async begin({ leader }) {
      leader.process.errors = "";
      leader.process.signal("SIGTERM");
      await Promise.any([leader.process.printed(/handed over/), leader.process.wait()]);
    },
    async end({ leader }) {
      const exit = await leader.process.wait();
      if (exit !== 0) throw new Error(`${leader.name} ended with ${exit} after SIGTERM`);
      await leader.start();
    },
  },
  killMember("kill an etcd follower", 1),
  killMember("kill etcd's leader", 0),
  {
    name: "kill all of etcd",
    begin: ({ etcd }) => etcd.kill(),
    // A leader sits out a short loss, and gives up during a long one.
    async outlast({ etcd, random }) {
      await sleep(4000 * random());
      etcd.start();
    },
  },
  {
    name: "cut the leader off etcd",
    needsNamespaces: true,
    begin: ({ leader }) => leader.place.cut(),
    end: ({ leader }) => leader.place.restore(),
  },
];

/**
 * Numbers from 0 to 1, by the generator of Park and Miller.
 * @param {number} seed
 */
export function seeded(seed) {
  const modulus = 2 ** 31 - 1;
  let state = 1 + ((seed * 1_000_003) % (modulus - 1));
  return () => (state = (state * 48_271) % modulus) / modulus;
}

/**
 * @template T
 * @param {T[]} items
 * @param {() => number} random
 */
export function shuffled(items, random) {
  const drawn = items.map((item) => ({ item, rank: random() }));
  return drawn.sort((left, right) => left.rank - right.rank).map(({ item }) => item);
}
