// Two shards on a real etcd, "main" in the east and "west", with `usher web` in front.

import assert from "node:assert/strict";

import { Cluster } from "../support/cluster.js";
import { example, until } from "../support/usher.js";

export class Chain {
  static async open(t, webFlags = []) {
    const chain = new Chain();
    const cluster = (chain.cluster = await Cluster.start({ engines: 1 }));
    t.after(() => cluster.stop());
    [chain.east] = cluster.engines;
    // Before there is a second shard, which will so lack this plan.
    await cluster.ok("plan", "import", "hall", example("hall.csv"));
    chain.plainCursor = (await cluster.ok("events", "--from-now")).next;
    chain.web = await cluster.web(["--open-staff", "--rate-limit", "0", ...webFlags]);
    [, chain.staffToken] = await chain.web.printed(/#token=(\S+)/);

    chain.west = await (await cluster.addEngine({ shard: "west" })).start();
    await cluster.leader("west");
    // Clients must learn all other addresses.
    cluster.address = chain.east.address;
    await until(async () => (await cluster.ok("shards")).shards.length === 2);
    return chain;
  }

  async send(route, body) {
    const [method, path] = route.split(" ");
    const response = await fetch(this.web.url + path, {
      method,
      headers: { authorization: `Bearer ${this.staffToken}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    return response.json();
  }

  async ok(route, body) {
    const reply = await this.send(route, body);
    assert.equal(reply.status, "ok", `${route}: ${JSON.stringify(reply)}`);
    return reply;
  }

  create(name, venue, day, ...flags) {
    const facts = ["--venue", venue, "--starts", `2090-01-0${day}T20:00Z`, "--price", "45"];
    return this.cluster.run("showing", "create", name, "--plan", "hall", ...facts, ...flags);
  }

  async lock(showing, seat, buyer = "li") {
    return (await this.ok("POST /v1/orders", { showings: [showing], seats: [seat], buyer })).order;
  }

  /** Every entry of a listing, read so many at a time. */
  async listed(path, key, limit) {
    const all = [];
    let after = "";
    do {
      const page = await this.ok(`GET ${path}limit=${limit}${after && `&after=${after}`}`);
      assert.ok(page[key].length <= limit);
      all.push(...page[key]);
      after = page.next;
    } while (after && all.length < 100);
    return all;
  }
}
