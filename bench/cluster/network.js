// A network namespace for each process. They have no names, and so vanish with their processes.
//
// This process must be in a namespace of its own, where it keeps two bridges: one for etcd's
// traffic and one for clients. An engine is on both, so it can lose one and keep the other.

import { execFileSync, spawn } from "node:child_process";
import { readlinkSync } from "node:fs";
import { until } from "../../tests/support/usher.js";

// Both are set aside for documentation.
const subnets = { store: "192.0.2", clients: "198.51.100" };

/**
 * @param {string[]} commands for ip(8)
 * @param {string[]} enter what takes them into a namespace
 */
function ip(commands, enter = []) {
  const [program, ...args] = [...enter, "ip", "-batch", "-"];
  execFileSync(program, args, { input: commands.join("\n") + "\n" });
}

/** @param {number | "self"} pid */
const namespaceOf = (pid) => readlinkSync(`/proc/${pid}/ns/net`);

export class Network {
  /** The processes that keep the namespaces alive, and are not yet given out. */
  #holders = [];

  /** @param {number} machines how often `place` will be called */
  static async make(machines) {
    if (execFileSync("ip", ["-4", "-oneline", "address"]).length > 0) {
      throw new Error("this network namespace is in use: run it through scripts/failover");
    }
    ip(["link set lo up"]);
    for (const [bridge, subnet] of Object.entries(subnets)) {
      ip([
        // A bridge would otherwise change its address as its ports come and go.
        `link add name ${bridge} address 02:00:00:00:00:01 up type bridge`,
        `address add ${subnet}.1/24 dev ${bridge}`,
      ]);
    }
    const network = new Network();
    for (let count = 0; count < machines; ++count) {
      const hold = ["--pdeathsig", "KILL", "unshare", "--net", "sleep", "infinity"];
      const holder = spawn("setpriv", hold, { stdio: "ignore" });
      holder.unref();
      await until(() => namespaceOf(holder.pid) !== namespaceOf("self"), "a new namespace");
      network.#holders.push(holder.pid);
    }
    return network;
  }

  /**
   * A new machine, as Cluster takes it. `cut` silently drops all between it and etcd, until `restore`.
   * @param {"etcd" | "engine"} kind
   */
  place(kind) {
    const number = 1 + this.#holders.length;
    const pid = this.#holders.pop();
    const enter = ["nsenter", "--target", String(pid), "--net"];
    const bridges = kind === "etcd" ? ["store"] : ["clients", "store"];
    ip(["link set lo up"], enter);
    for (const bridge of bridges) {
      const port = `${bridge}${number}`;
      ip([`link add name ${port} master ${bridge} up type veth peer name ${bridge} netns ${pid}`]);
      const address = `${subnets[bridge]}.${number}/24`;
      ip([`address add ${address} dev ${bridge}`, `link set ${bridge} up`], enter);
    }
    return {
      host: `${subnets[bridges[0]]}.${number}`,
      enter,
      cut: () => ip([`link set store${number} nomaster`]),
      restore() {
        ip([`link set store${number} master store`]);
        ip(["neighbour flush all"], enter);
      },
    };
  }
}
