// A real etcd for a test or a script. See cluster.js, which starts one.

import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { until } from "./usher.js";

/** Where a process runs: its IP address, and the command that takes it there. */
export const loopback = { host: "127.0.0.1", enter: [] };

// etcd would send even the traffic among its members through a proxy that the environment names.
const direct = { NO_PROXY: "*" };
const taken = new Set();

/** A port below those that the kernel hands out, so that it stays free over a restart. */
export async function freePort() {
  for (let tries = 0; tries < 1000; ++tries) {
    const port = 10_000 + Math.floor(Math.random() * 20_000);
    if (taken.has(port)) continue;
    taken.add(port);
    const isFree = await new Promise((resolve) => {
      const server = createServer().on("error", () => resolve(false));
      server.listen(port, loopback.host, () => server.close(() => resolve(true)));
    });
    if (isFree) return port;
  }
  throw new Error("no port from 10000 to 29999 is free");
}

export class Etcd {
  /** Each has a `name`, a client `address`, a `place` and, once started, a `process`. */
  members = [];
  /** What etcdctl needs to be let in. */
  credentials = [];
  #owner;
  #flags;
  #scheme;

  /** `owner` is the Usher whose folder holds the data, and whose `stop` ends the members. */
  constructor(owner, flags = []) {
    this.#owner = owner;
    this.#flags = flags;
    this.#scheme = flags.includes("--cert-file") ? "https" : "http";
  }

  /** The value of --etcd. */
  get endpoints() {
    return this.members.map(({ address }) => address).join();
  }

  async add(place = loopback) {
    const name = `etcd-${this.members.length + 1}`;
    const address = `${place.host}:${await freePort()}`;
    const peerUrl = `http://${place.host}:${await freePort()}`;
    this.members.push({ name, address, peerUrl, place, folder: join(this.#owner.folder, name) });
  }

  /** Starts members, with whatever data they have. It does not wait: see `ready`. */
  start(members = this.members) {
    const all = this.members.map(({ name, peerUrl }) => `${name}=${peerUrl}`).join();
    for (const member of members) {
      const url = this.#url(member);
      const flags = [
        ...["--name", member.name, "--data-dir", member.folder, "--initial-cluster", all],
        ...["--listen-client-urls", url, "--advertise-client-urls", url],
        ...["--listen-peer-urls", member.peerUrl, "--initial-advertise-peer-urls", member.peerUrl],
        ...["--snapshot-count=1000", "--logger=zap", "--log-level=error", ...this.#flags],
      ];
      member.process = this.#owner.spawn(flags, direct, [...member.place.enter, "etcd"]);
    }
  }

  async kill(members = this.members) {
    await Promise.all(members.map((member) => member.process.stop("SIGKILL")));
  }

  /** Kills every member and removes its data. */
  async wipe() {
    await this.kill();
    for (const { folder } of this.members) rmSync(folder, { recursive: true });
  }

  /** Waits until each of these members answers a read that needs a majority. */
  async ready(members = this.members) {
    const answers = async (member) => {
      const { exit, errors } = member.process;
      if (exit !== undefined) throw new Error(`${member.name} ended with ${exit}: ${errors}`);
      return (await this.#run(["get", "ready"], [member])).exit === 0;
    };
    await Promise.all(members.map((each) => until(() => answers(each), `${each.name} to answer`)));
  }

  /** The member that leads etcd itself. */
  leader() {
    return until(async () => {
      const { output } = await this.#run(["endpoint", "status"]);
      // Ids have 64 bits, and are equal or else far apart.
      const found = JSON.parse(output || "[]")?.find(
        ({ Status }) => Status.leader === Status.header.member_id,
      );
      return this.members.find((member) => this.#url(member) === found?.Endpoint);
    }, "etcd to have a leader");
  }

  /** Runs etcdctl, and returns what it printed, which for most commands is JSON. */
  control(...args) {
    return this.controlAt(undefined, ...args);
  }

  /** The same through these members alone. */
  async controlAt(members, ...args) {
    const { exit, output, errors } = await this.#run(args, members);
    if (exit !== 0) throw new Error(`etcdctl ${args.join(" ")}: ${errors}`);
    return output;
  }

  /** Lets only the user root in from now on. Returns the flags that an engine then needs. */
  async requirePassword() {
    const password = "open-sesame";
    await this.ready();
    await this.control("user", "add", `root:${password}`);
    await this.control("user", "grant-role", "root", "root");
    await this.control("auth", "enable");
    this.credentials.push("--user", `root:${password}`);
    return ["--etcd-user", "root", "--etcd-password-file", this.#owner.file("password", password)];
  }

  /** The keys that begin with `prefix`, in order. */
  async keys(prefix) {
    const { kvs = [] } = JSON.parse(await this.control("get", prefix, "--prefix", "--keys-only"));
    return kvs.map(({ key }) => Buffer.from(key, "base64").toString());
  }

  #url({ address }) {
    return `${this.#scheme}://${address}`;
  }

  async #run(args, members = this.members.filter(({ process }) => process.exit === undefined)) {
    const flags = ["--endpoints", members.map((member) => this.#url(member)).join(), "-w", "json"];
    const command = this.#owner.spawn([...flags, ...this.credentials, ...args], direct, [
      "etcdctl",
    ]);
    await command.wait();
    return command;
  }
}
