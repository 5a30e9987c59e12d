// What clients do about a shard that is new, dead, or one too many, and about an id that two have.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { get } from "node:http";
import { createServer } from "node:net";
import { test } from "node:test";

import { until } from "../support/usher.js";
import { refusalOf, startCluster } from "./box_office.js";
import { Chain } from "./chain.js";

async function payForASharedId({ cluster }) {
  for (const [row, amount, showing] of [
    ["A", "45", "near"],
    ["B", "90", "far"],
  ]) {
    const order = randomUUID();
    await cluster.ok("lock", "near", "--buyer", "li", "--order", order, "--seats", `${row}-1`);
    await cluster.ok(
      "lock",
      "far",
      "--buyer",
      "wu",
      "--order",
      order,
      "--seats",
      `${row}-1,${row}-2`,
    );
    const sold = await cluster.ok("sell", order, "--payment", `for-${order}`, "--amount", amount);
    assert.deepEqual([sold.state, sold.items[0].showing], ["sold", showing]);
  }
}

async function skipAWebhook({ cluster, web }) {
  // The gateway is no receiver, and so accepts nothing.
  const file = cluster.file("hooks.cursor", "");
  const sender = cluster.spawn(
    [
      "webhooks",
      "--to",
      `${web.url}/v1/hooks`,
      "--cursor",
      file,
      "--types",
      "order_sold",
      "--server",
      cluster.address,
    ],
    { USHER_WEBHOOK_SECRET: `whsec_${Buffer.alloc(32, 1).toString("base64")}` },
  );
  const [, cursor] = await sender.printed(/did not accept .* the cursor after it is (\S+)\n/);
  await sender.stop("SIGTERM");
  const { events } = await cluster.ok("events", "--after", cursor);
  assert.deepEqual(
    events.map(({ type }) => type),
    ["order_locked", "order_locked", "order_sold"],
  );
}

async function waitOnlyOnce({ cluster, west }) {
  await west.kill();
  // One wait of a second has room for some 15 tries, and for fewer on a slow machine. A wait for
  // each name would make at least one try each.
  const names = Array.from({ length: 100 }, (_, at) => `lost-${at}`);
  let tries = 0;
  const deadEnd = createServer((socket) => {
    ++tries;
    socket.destroy();
  });
  const [host, port] = west.address.split(":");
  await once(deadEnd.listen(Number(port), host), "listening");
  try {
    await until(async () => {
      const { status } = await cluster.run("showing", "archive", ...names, "--timeout", "1s");
      assert.equal(status, "unreachable");
      return tries > 0;
    }, "the batch to reach the dead shard");
  } finally {
    await once(deadEnd.close(), "close");
  }
  assert.ok(tries < names.length, `${tries} tries`);
}

async function keepAPaymentForTheDeadShard({ cluster }) {
  const order = randomUUID();
  await cluster.ok("lock", "near", "--buyer", "li", "--order", order, "--seats", "C-2");
  const pay = (amount, ...flags) =>
    cluster.run("sell", order, "--payment", `${amount}-${order}`, "--amount", amount, ...flags);
  assert.equal((await pay("90", "--timeout", "2s")).status, "unreachable");
  // Longer than a command may run, so this one must not wait the dead shard out.
  assert.equal((await pay("45", "--timeout", "10m")).status, "ok");
}

async function spareTheWorkers(chain) {
  const ask = () => chain.send("GET /v1/showings/far");
  const askInVain = async () => assert.equal((await ask()).code, "unreachable");
  const place = { showings: ["near"], area: "standing", quantity: 1, buyer: "li" };
  await askInVain();

  // Had the others waited too, those that begin after them could not end before the last of the
  // eight. On a slow machine that one's timeout may come first, and then the round is repeated.
  let asks = [];
  await until(async () => {
    await Promise.all(asks);
    let answered = 0;
    asks = Array.from({ length: 8 }, () => ask().finally(() => ++answered));
    await until(() => answered >= 7, "seven answers");
    await askInVain();
    await askInVain();
    await chain.ok("POST /v1/orders", place);
    return answered === 7;
  }, "all but one request to fail while that one waits");

  await chain.west.start();
  const failed = (await Promise.all(asks)).filter(({ code }) => code === "unreachable");
  assert.ok(failed.length >= 7);
  await until(async () => (await ask()).status === "ok", "the shard to be used again");
  for (const { status } of await Promise.all([ask(), ask(), ask()])) assert.equal(status, "ok");
}

/** Collects a showing's stream in `text`. */
async function watch(t, web, showing) {
  const [response] = await once(get(`${web.url}/v1/showings/${showing}/stream`), "response");
  t.after(() => response.destroy());
  const watcher = { text: "" };
  response.on("error", () => {}).on("data", (part) => (watcher.text += part));
  await until(() => watcher.text.includes("event: map"), `the map of ${showing}`);
  return watcher;
}

async function sellBesideTheDeadShard(chain, t) {
  // Whatever waits for the dead shard outlasts the test, so nothing that is held up can pass.
  const small = ["--workers", "2", "--threads", "1", "--max-queued", "126", "--timeout", "10m"];
  const web = await chain.cluster.web(["--open-staff", "--rate-limit", "0", ...small]);
  t.after(() => web.stop("SIGKILL"));
  const [, staffToken] = await web.printed(/#token=(\S+)/);
  const gateway = Object.assign(new Chain(), { web, staffToken });
  const [near] = await Promise.all(["near", "far"].map((showing) => watch(t, web, showing)));
  await chain.west.kill();

  const answers = [];
  const flood = (route, length) => {
    const ask = () => gateway.send(route).then(({ code }) => answers.push(code));
    for (let sent = 0; sent < length; ++sent) ask().catch(() => {});
  };
  flood("GET /v1/showings/far/allocations", 4);
  // More than the gateway has places for. They trickle in, as what has been sent cannot be shed.
  for (let wave = 0; wave < 20; ++wave) {
    flood("GET /v1/showings/far", 8);
    await gateway.send("GET /v1/session");
  }
  await until(() => answers.length >= 80, "most of those who wait to be sent away");
  assert.deepEqual([...new Set(answers)], ["busy"]);

  let hasSold = false;
  const sale = (async () => {
    await gateway.ok("GET /v1/showings/near/allocations");
    await gateway.lock("near", "D-1");
  })().finally(() => (hasSold = true));
  await until(() => hasSold, "the other shard to serve");
  await sale;
  await until(() => near.text.includes("event: change"), "the other shard's map to move");
}

test("a chain in trouble", async (t) => {
  const chain = await Chain.open(t, ["--timeout", "6s"]);
  await chain.cluster.ok("venue", "place", "arena", "--shard", "west");
  assert.equal((await chain.create("near", "odeon", 1)).status, "ok");
  assert.equal((await chain.create("far", "arena", 2)).status, "ok");
  for (const [title, story] of [
    ["a showing on a new shard is known at once", () => chain.ok("GET /v1/showings/far")],
    ["a payment goes to the order of that id which it can buy", payForASharedId],
    ["the cursor that a webhook's warning gives replays no shard", skipAWebhook],
    ["a batch waits for a dead shard once, and not for each request", waitOnlyOnce],
    ["a payment that may be for the dead shard is not refunded", keepAPaymentForTheDeadShard],
    ["only one request at a time waits for a shard that stays dead", spareTheWorkers],
    ["a dead shard takes no other's live maps, workers or places", sellBesideTheDeadShard],
  ]) {
    await t.test(title, (step) => story(chain, step));
  }
});

test("a 257th shard is refused", async (t) => {
  const cluster = await startCluster(t, { engines: 0 });
  await cluster.etcd.ready();
  for (let at = 0; at < 256; ++at) {
    const body = JSON.stringify({ key: btoa(`usher/map/shards/other-${at}`), value: btoa("-") });
    const reply = await fetch(`http://${cluster.etcd.endpoints}/v3/kv/put`, {
      method: "POST",
      body,
    });
    assert.ok(reply.ok, await reply.text());
  }
  assert.match(await refusalOf((await cluster.addEngine()).launch()), /there are 256 shards/);
  assert.equal((await cluster.etcd.keys("usher/map/shards/")).length, 256);
});
