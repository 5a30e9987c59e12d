// The body of scripts/failover.

import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Cluster } from "../../tests/support/cluster.js";
import { Checker } from "./checker.js";
import { faults, seeded, shuffled } from "./faults.js";
import { Network } from "./network.js";

const leaseMs = 2000;
const usage = "usage: scripts/failover [--faults N] [--rate N] [--seed N] [--password]";

function readOptions() {
  const options = { faults: 50, rate: 5000, seed: 1 };
  const most = { faults: 2000, rate: 100_000, seed: 1e9 };
  const types = Object.keys(options).map((name) => [name, { type: "string" }]);
  const flags = { ...Object.fromEntries(types), password: { type: "boolean" } };
  const { password = false, ...values } = parseArgs({ options: flags }).values;
  for (const [name, text] of Object.entries(values)) {
    options[name] = /^\d+$/.test(text) ? Number(text) : 0;
    if (options[name] >= 1 && options[name] <= most[name]) continue;
    throw new Error(`--${name} must be from 1 to ${most[name]}, not ${text}`);
  }
  return { ...options, password };
}

class Trial {
  /** @type {{ name: string, tookMs: number, wasProbed: boolean }[]} */
  results = [];

  /** @param {Cluster} cluster */
  constructor(cluster, options) {
    this.cluster = cluster;
    this.options = options;
    this.engines = cluster.engines.filter(({ shard }) => shard === "main");
    this.checker = new Checker(cluster);
    this.random = seeded(options.seed);
  }

  /** The load is planned for far longer than the faults take, and is interrupted after the last. */
  async startLoad() {
    const { faults: count, rate } = this.options;
    const requests = Math.min(1e8, rate * (120 + 30 * count));
    const shape = ["--rate", rate, "--requests", requests, "--seats", 2 * Math.max(rate, 500)];
    const server = ["--server", this.engines.map(({ address }) => address).join()];
    const patience = ["--timeout", "1m", "--json"];
    this.load = this.cluster.spawn(["load", "launch", ...shape, ...server, ...patience]);
    await this.load.printed(/requests\/s/);
  }

  /** Waits for three members, a leader and a hot standby, and returns the two engines. */
  async settle() {
    await this.cluster.etcd.ready();
    await Promise.all(this.engines.map((engine) => engine.caughtUp()));
    for (const { exit, errors, output } of [
      this.load,
      ...this.cluster.engines.map((each) => each.process),
    ]) {
      if (exit !== undefined) throw new Error(`a process ended with ${exit}: ${errors}${output}`);
    }
    const leader = await this.cluster.leader();
    return [leader, this.engines.find((engine) => engine !== leader)];
  }

  /** @param {import("./faults.js").Fault} fault */
  async inflict(fault) {
    const { checker, random } = this;
    const { etcd } = this.cluster;
    const [leader, standby] = await this.settle();
    const [orders, probe, first] = await Promise.all([
      checker.lockOrders(),
      checker.prepareProbe(leader, standby),
      etcd.leader(),
      // So that faults fall at any point between two renewals of the lease.
      sleep(500 + 500 * random()),
    ]);
    const members = [first, ...shuffled(etcd.members, random).filter((each) => each !== first)];
    const scene = { etcd, leader, members, random };

    let since = performance.now();
    await fault.begin(scene);
    let backAt;
    const payments = checker.pay(orders);
    const outlast = async () => {
      await fault.outlast(scene);
      since = performance.now();
    };
    const [wasProbed] = await Promise.all([
      probe(
        () => backAt !== undefined,
        () => fault.wake?.(scene),
      ),
      fault.outlast && outlast(),
      Promise.race(payments).then((time) => (backAt = time)),
      ...payments,
    ]);
    await fault.end?.(scene);
    const tookMs = Math.round(backAt - since);
    this.results.push({ name: fault.name, tookMs, wasProbed });
    console.error(`${String(this.results.length).padStart(3)}  ${fault.name}: ${tookMs} ms`);
  }

  /** Ends the load and the engines, and returns lines about the audits. */
  async finish() {
    const { cluster, checker, load } = this;
    await this.settle();
    load.signal("SIGINT");
    // Its audit takes as long as it takes, and gives up by itself on a silent server.
    while (load.exit === undefined) await sleep(100);
    const audit = JSON.parse(load.output || "{}");
    if (audit.violations === undefined)
      throw new Error(`the load failed: ${load.output}${load.errors}`);
    checker.failures.push(...audit.first_violations);
    await checker.audit();

    await Promise.all(this.engines.map((engine) => engine.caughtUp()));
    await Promise.all(this.engines.map((engine) => engine.kill()));
    const replay = (...flags) =>
      Promise.all(
        this.engines.map(({ folder }) => cluster.ok("replay", "--data", folder, ...flags)),
      );
    const sequence = Math.min(...(await replay()).map((each) => each.sequence));
    const hashes = (await replay("--until", sequence)).map((each) => each.state_hash);
    if (hashes[0] !== hashes[1]) checker.failures.push("the two folders differ");
    return [
      `load      ${audit.requests} requests, ${audit.violations} violations; ` +
        `${audit.gaps} gaps in service, the longest ${audit.longest_gap_ms} ms`,
      `payments  ${checker.sold.length} sent during the faults bought their orders`,
      `replay    ${hashes.join(" and ")} at sequence ${sequence}`,
    ];
  }

  table() {
    const lines = [
      `| Fault | Times | Back in, median | Worst | Within ${2 * leaseMs} ms | Old leader probed |`,
      "|---|--:|--:|--:|--:|--:|",
    ];
    const kinds = faults.map(({ name }) => [name, this.results.filter((it) => it.name === name)]);
    for (const [name, results] of [...kinds, ["all", this.results]]) {
      if (results.length === 0) continue;
      const times = results.map(({ tookMs }) => tookMs).sort((left, right) => left - right);
      const cells = [
        name,
        times.length,
        `${times[times.length >> 1]} ms`,
        `${times.at(-1)} ms`,
        times.filter((time) => time <= 2 * leaseMs).length,
        results.filter(({ wasProbed }) => wasProbed).length,
      ];
      lines.push(`| ${cells.join(" | ")} |`);
    }
    return lines;
  }
}

/** @param {Cluster} cluster */
async function run(cluster, options, network) {
  // A second shard, which knows none of the orders, is the wrong one for every payment.
  await (await cluster.addEngine({ shard: "other", place: network?.place("engine") })).start();
  await cluster.leader("other");
  const trial = new Trial(cluster, options);
  await trial.checker.setUp();
  await trial.startLoad();
  const kinds = faults.filter((fault) => network || !fault.needsNamespaces);
  for (let round = []; trial.results.length < options.faults;) {
    if (round.length === 0) round = shuffled(kinds, trial.random);
    await trial.inflict(round.pop());
  }
  const audits = await trial.finish();
  const { failures } = trial.checker;
  const verdict = failures.length === 0 ? ["safe"] : failures.map((text) => `FAILED: ${text}`);
  console.log(["", ...trial.table(), "", ...audits, ...verdict].join("\n"));
  return failures.length === 0 ? 0 : 1;
}

let options, cluster;
const end = async (code) => {
  await cluster?.stop();
  process.exit(code);
};
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => end(130));
try {
  options = readOptions();
  const network = process.env.USHER_OWN_NETWORK ? await Network.make(6) : undefined;
  const place = network && ((kind) => network.place(kind));
  cluster = await Cluster.start({ members: 3, tokens: true, password: options.password, place });
  await end(await run(cluster, options, network));
} catch (error) {
  console.error(`failover: ${error.message}\n${options ? (cluster?.logs() ?? "") : usage}`);
  await end(options ? 1 : 2);
}
