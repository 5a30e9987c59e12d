// A leader is killed while a client has a load of locks under way.

import assert from "node:assert/strict";
import { completeResult } from "./run.js";

const showingNames = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];
const locksBeforeTheKill = 80;

export async function checkFailover(run) {
  const showings = Object.fromEntries(showingNames.map((name) => [name, {}]));
  await run.begin({ on: "cluster", showings });
  const { usher: cluster, proxy, variables } = run;
  const leader = await cluster.leader();

  // The leader dies once it has made an order of which the client will never hear from it.
  let killed;
  proxy.target = leader.address;
  proxy.faults.push(...Array(locksBeforeTheKill).fill({ fault: "pass", of: "Lock" }));
  proxy.faults.push({ fault: "lose_reply", of: "Lock", then: () => (killed = leader.kill()) });
  await run.step({ open: "main" });
  await run.step({ ReadEvents: { from_now: true }, answer: { next: "?start" } });
  const buyer = variables.expand("@fan");
  const load = {
    showings: showingNames.map((name) => variables.expand(`@${name}`)),
    seats: cluster.plan.seats.filter(({ kind }) => kind !== "couple").map(({ id }) => id),
  };
  const result = await run.ask({ do: "load", ...load, buyer, window: 32, report: true });
  assert.equal(await killed, "SIGKILL");

  try {
    const count = load.showings.length * load.seats.length;
    variables.match(result, { failures: [], locked: count });
    const promised = result.orders.map((order, n) => `${order} ${buyer}-${n} locked`).sort();
    const linesOf = (orders) => orders.map((it) => `${it.order} ${it.buyer} ${it.state}`).sort();

    const pages = await Promise.all(
      load.showings.map((it) => cluster.ok("orders", "--showing", it)),
    );
    assert.deepEqual(linesOf(pages.flatMap(({ orders }) => orders)), promised);

    const feed = await run.ask({ do: "events", after: variables.expand("$start"), count });
    const { events } = completeResult("ReadEvents", feed);
    assert.ok(events, JSON.stringify(feed));
    assert.deepEqual(linesOf(events.map(({ order }) => order)), promised);
  } finally {
    await (await leader.start()).caughtUp();
  }
}
