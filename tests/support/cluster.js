// Engines on a real etcd. A Cluster is an Usher whose `address` lists all its engines.
//
//   const cluster = await Cluster.start({ members: 3, engines: 2 });
//   t.after(() => cluster.stop());
//   await cluster.ok("plan", "import", "hall", example("hall.csv"));
//   const old = await cluster.leader();
//   await old.kill();
//   await cluster.leader();
//   await old.start();

import { join } from "node:path";
import { Etcd, freePort, loopback } from "./etcd.js";
import { Usher, executable, until } from "./usher.js";

/** One engine, which keeps its folder and address from one start to the next. */
export class Engine {
  /** The latest UsherProcess. */
  process;
  isPaused = false;
  /** Its --etcd, if not the members themselves. */
  endpoints;
  /** What its next start runs. */
  executable = executable;
  #cluster;

  constructor(cluster, { name, shard, address, folder, place, flags, env }) {
    this.#cluster = cluster;
    Object.assign(this, { name, shard, address, folder, place, flags, env });
  }

  get isRunning() {
    return this.process !== undefined && this.process.exit === undefined && !this.isPaused;
  }

  /** Starts the process and returns it, without waiting. */
  launch() {
    const args = [
      ...["serve", "--data", this.folder, "--listen", this.address, "--no-pin"],
      ...[
        "--etcd",
        this.endpoints ?? this.#cluster.etcd.endpoints,
        "--shard",
        this.shard,
        ...this.flags,
      ],
    ];
    this.isPaused = false;
    return (this.process = this.#cluster.spawn(args, this.env, [
      ...this.place.enter,
      this.executable,
    ]));
  }

  async start() {
    await this.launch().printed(/listening on /);
    return this;
  }

  kill() {
    return this.process.stop("SIGKILL");
  }

  /** Asks it to stop, and returns its exit code. */
  stop() {
    return this.process.stop("SIGTERM");
  }

  pause() {
    this.isPaused = true;
    this.process.signal("SIGSTOP");
  }

  resume() {
    this.isPaused = false;
    this.process.signal("SIGCONT");
  }

  /** As the cluster's `run` and `ok`, with only this engine's address. */
  run(...args) {
    return this.#cluster.run(...args, "--server", this.address);
  }

  ok(...args) {
    return this.#cluster.ok(...args, "--server", this.address);
  }

  /** What this engine says of itself: `role`, `sequence` and so on, or else a failure. */
  status() {
    return this.run("status", "--timeout", "5s");
  }

  /** Waits until it has every decision that its shard's leader has now. */
  async caughtUp() {
    const { sequence } = await until(async () => {
      const status = await (await this.#cluster.leader(this.shard)).status();
      return status.role === "leader" && status;
    });
    await until(async () => (await this.status()).sequence >= sequence, `${this.name} to catch up`);
  }
}

export class Cluster extends Usher {
  etcd;
  engines = [];
  /** Given to every engine that is added from now on. */
  flags = [];

  /**
   * Starts etcd, and then the engines of the shard "main", of which the first leads. `place` gives
   * each process a machine of its own; without it all are on loopback.
   */
  static async start({
    members = 1,
    engines = 2,
    tokens = false,
    password = false,
    flags = [],
    etcdFlags = [],
    place = () => loopback,
  } = {}) {
    const cluster = new Cluster();
    try {
      cluster.etcd = new Etcd(cluster, etcdFlags);
      for (let count = 0; count < members; ++count) await cluster.etcd.add(place("etcd"));
      cluster.etcd.start();
      cluster.flags = [...flags, ...(tokens ? ["--config", await cluster.makeTokens()] : [])];
      if (password) cluster.flags.push(...(await cluster.etcd.requirePassword()));
      for (let count = 0; count < engines; ++count) {
        await (await cluster.addEngine({ place: place("engine") })).start();
        await cluster.leader();
      }
    } catch (error) {
      await cluster.stop();
      throw error;
    }
    return cluster;
  }

  /** Makes an engine, and adds it to `address`. It is not yet started. */
  async addEngine({ shard = "main", flags = [], env = {}, place = loopback, folder } = {}) {
    const address = `${place.host}:${await freePort()}`;
    const name = `engine-${this.engines.length + 1}`;
    folder ??= join(this.folder, name);
    flags = [...this.flags, ...flags];
    this.engines.push(new Engine(this, { name, shard, address, folder, place, flags, env }));
    this.address = this.engines.map((engine) => engine.address).join();
    return this.engines.at(-1);
  }

  /** Waits until one running engine of the shard says that it leads, and returns it. */
  leader(shard = "main") {
    return until(async () => {
      const running = this.engines.filter((engine) => engine.shard === shard && engine.isRunning);
      if (running.length === 0) throw new Error(`no engine of ${shard} runs:\n${this.logs()}`);
      const statuses = await Promise.all(running.map((engine) => engine.status()));
      const leaders = running.filter((_, index) => statuses[index].role === "leader");
      return leaders.length === 1 && leaders[0];
    }, `a leader of ${shard}`);
  }

  /** What each engine has logged since its last start. */
  logs() {
    return this.engines.map(({ name, process }) => `${name}:\n${process?.errors ?? ""}`).join("\n");
  }
}
