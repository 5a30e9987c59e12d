// What scripts/failover does beside the load: payments during each fault, and a probe of the old
// leader. Each order holds one place of a showing of its own.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../tests/support/usher.js";
import { Wire, frame } from "../../tests/support/wire.js";

const showing = "checker";
const paymentsPerFault = 4;
// The answers after which a payment provider would call again.
const retryable = ["unreachable", "outcome_unknown", "no_quorum", "not_leader", "wrong_shard"];

export class Checker {
  /** Each breach of safety, in words. */
  failures = [];
  /** The orders whose payment was confirmed. */
  sold = [];
  #cluster;
  #calls = 0;
  #probes = 0;

  /** @param {import("../../tests/support/cluster.js").Cluster} cluster */
  constructor(cluster) {
    this.#cluster = cluster;
  }

  async setUp() {
    const plan = this.#cluster.file("checker.csv", "section,row,seat,capacity\nfloor,,,100000\n");
    await this.#ok("plan", "import", showing, plan);
    const terms = ["--plan", showing, "--starts", "2099-01-01T00:00Z", "--price", "10"];
    await this.#ok("showing", "create", showing, ...terms);
  }

  /** Locks the orders that will be paid during the next fault. */
  lockOrders() {
    const lock = async () => {
      const id = ["--order", randomUUID(), "--buyer", "checker"];
      return (await this.#ok("lock", showing, ...id, "--area", "floor", "--quantity", "1")).order;
    };
    return Promise.all(Array.from({ length: paymentsPerFault }, lock));
  }

  /**
   * Pays them, a little apart, through the engines of both shards. Each promise gives the time at
   * which its payment was answered.
   * @param {string[]} orders
   */
  pay(orders) {
    return orders.map(async (order, index) => {
      await sleep(250 * index);
      const payment = ["--payment", `for-${order}`, "--amount", "10.00", "--currency", "XXX"];
      const reply = await this.#insist(this.#cluster.engines, ["sell", order, ...payment]);
      if (reply.state === "sold") this.sold.push(order);
      else this.failures.push(`a good payment was answered ${JSON.stringify(reply)}`);
      return performance.now();
    });
  }

  /**
   * Connects to both engines before a fault. The function returned waits until `hasPassed` or the
   * standby leads, locks an order there, and asks for it on the old leader's connection. It says
   * whether that was still open.
   * @param {import("../../tests/support/cluster.js").Engine} leader
   * @param {import("../../tests/support/cluster.js").Engine} standby
   */
  async prepareProbe(leader, standby) {
    const order = { first_half: 1, second_half: ++this.#probes };
    const items = [{ showing, area: "floor", quantity: 1 }];
    const [old, successor, write, read] = await Promise.all([
      Wire.open(this.#cluster, leader.address),
      Wire.open(this.#cluster, standby.address),
      frame(this.#cluster, "Lock", { order, buyer: "probe", items }),
      frame(this.#cluster, "GetOrder", { order }),
    ]);
    const logged = standby.process.errors.length;
    const hasTakenOver = () =>
      /(?<!longer )leading shard/.test(standby.process.errors.slice(logged));

    return async (/** @type {() => boolean} */ hasPassed, /** @type {() => void} */ wake) => {
      await until(() => hasTakenOver() || hasPassed(), "service to return");
      const isWritten = hasTakenOver() && (await successor.ask(write)) === "ok";
      const isAsked = isWritten && old.isOpen;
      const answer = isAsked && old.ask(read);
      wake();
      if (isAsked && !["ok", "closed", "not_leader", "no_quorum"].includes(await answer)) {
        this.failures.push(`${leader.name} said ${await answer} of its successor's order`);
      }
      old.close();
      successor.close();
      return isAsked;
    };
  }

  /** Checks that every payment still stands, and that no shard owes a refund. */
  async audit() {
    const filter = ["--showing", showing, "--state", "sold", "--limit", "10000"];
    const kept = new Set((await this.#ok("orders", ...filter)).orders.map(({ order }) => order));
    for (const order of this.sold) {
      if (!kept.has(order)) this.failures.push(`order ${order} was sold, and is no longer`);
    }
    for (const engine of this.#cluster.engines) {
      const { refunds_due: due } = await until(async () => {
        const status = await engine.status();
        return status.status === "ok" && status;
      });
      if (due !== 0) this.failures.push(`${engine.name} has ${due} refunds due`);
    }
  }

  async #ok(...args) {
    const engines = this.#cluster.engines.filter(({ shard }) => shard === "main");
    const reply = await this.#insist(engines, args);
    if (reply.status !== "ok") throw new Error(`usher ${args.join(" ")}: ${JSON.stringify(reply)}`);
    return reply;
  }

  /** Runs a command until its answer is final, starting at another engine each time. */
  #insist(engines, args) {
    return until(
      async () => {
        const first = this.#calls++ % engines.length;
        const turned = [...engines.slice(first), ...engines.slice(0, first)];
        const addresses = turned.map(({ address }) => address).join();
        const reply = await this.#cluster.run(...args, "--server", addresses);
        if (!retryable.includes(reply.status)) return reply;
        await sleep(100);
      },
      `an answer to usher ${args.join(" ")}`,
    );
  }
}
