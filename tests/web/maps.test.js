// Layouts, seat states, and the stream of changes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { until } from "../support/usher.js";
import { addShowing, assertRefused, openShop, openSocket } from "./shop.js";

function decodeStates({ states, seat_count }) {
  const bytes = Buffer.from(states, "base64");
  return Array.from({ length: seat_count }, (_, at) => (bytes[at >> 2] >> ((at % 4) * 2)) & 3);
}

async function watch(shop, showing) {
  const socket = await openSocket(
    shop,
    `GET /v1/showings/${showing}/stream HTTP/1.1\r\nHost: shop\r\n\r\n`,
  );
  socket.events = () =>
    [...socket.text.matchAll(/event: (\w+)\ndata: (.*)\n\n/g)].map(([, type, data]) => ({
      type,
      ...JSON.parse(data),
    }));
  /** The seats, as a page would now draw them. */
  socket.states = () => {
    let states;
    for (const event of socket.events()) {
      if (event.type === "map") states = decodeStates(event);
      else event.seats.forEach((seat, at) => (states[seat] = event.to[at]));
    }
    return states;
  };
  await until(() => socket.events().length > 0);
  return socket;
}

test("seat maps", async (t) => {
  const shop = await openShop(t, ["--request-timeout", "2s", "--timeout", "5s"]);
  const lock = (showing, fields) =>
    shop.sales.ok("POST /v1/orders", { showings: [showing], buyer: "li", ...fields });
  await addShowing(shop, "gala");

  await t.test("a layout says what the plan does, and is sent once", async () => {
    const plan = await shop.anyone.ok("GET /v1/plans/hall");
    const path = `GET /v1/layouts/${plan.plan_id}`;
    const { body: layout, headers } = await shop.anyone.send(path);
    const { seats } = layout;
    const rows = seats.id.map((id, at) => ({
      id,
      section: layout.sections[seats.section[at]],
      row: seats.row[at],
      number: seats.number[at],
      category: layout.categories[seats.category[at]],
      kind: layout.kinds[seats.kind[at]],
      x: seats.x[at],
      y: seats.y[at],
      joins_next: seats.joins_next[at] === 1,
    }));
    assert.deepEqual(rows, plan.seats);
    assert.equal(
      (await shop.anyone.send(path, undefined, { "if-none-match": headers.get("etag") })).status,
      304,
    );
    assertRefused(await shop.anyone.send("GET /v1/layouts/99"), 404, "unknown_plan");
  });

  await t.test("a large reply is compressed only for those who ask", async () => {
    const ask = (encodings) =>
      shop.anyone.send("GET /v1/plans/hall", undefined, { "accept-encoding": encodings });
    const [packed, plain] = [await ask("br, gzip;q=0.5"), await ask("gzip;q=0")];
    assert.deepEqual(
      [packed, plain].map(({ headers }) => headers.get("content-encoding")),
      ["gzip", null],
    );
    assert.deepEqual(packed.body, plain.body);
  });

  await t.test("an ETag holds until a seat changes", async () => {
    for (const [part, seat] of [
      ["map", "A-1"],
      ["map/packed", "A-6"],
    ]) {
      const path = `GET /v1/showings/gala/${part}`;
      const known = { "if-none-match": (await shop.anyone.send(path)).headers.get("etag") };
      assert.equal((await shop.anyone.send(path, undefined, known)).status, 304);
      await lock("gala", { seats: [seat] });
      await shop.anyone.ok(path, undefined, known);
    }
    const states = decodeStates(await shop.anyone.ok("GET /v1/showings/gala/map/packed"));
    assert.deepEqual(states.slice(0, 7), [1, 0, 0, 0, 0, 1, 0]);
  });

  await t.test("watchers who join during a sale all end with the true map", async () => {
    await addShowing(shop, "rush");
    const joining = [];
    for (let round = 0; round < 12; round++) {
      joining.push(watch(shop, "rush"));
      const { order } = await lock("rush", { best: 2 });
      if (round % 3 === 0)
        await shop.sales.ok(`POST /v1/orders/${order}/payments`, { payment: order, amount: "90" });
      if (round % 3 === 1) await shop.sales.ok(`POST /v1/orders/${order}/release`, { buyer: "li" });
      if (round % 4 === 0) await joining.at(-1);
    }
    const watchers = await Promise.all(joining);
    await lock("rush", { area: "standing", quantity: 3 });
    const truth = await shop.anyone.ok("GET /v1/showings/rush/map/packed");
    for (const watcher of watchers) {
      await until(() => watcher.events().at(-1).areas[0].locked === 3);
      assert.deepEqual(watcher.states(), decodeStates(truth));
      const [first, ...later] = watcher.events();
      assert.deepEqual([first.type, ...new Set(later.map(({ type }) => type))], ["map", "change"]);
      assert.equal(later.at(-1).free, truth.free);
      watcher.destroy();
    }
    assertRefused(
      await shop.anyone.send("GET /v1/showings/nothing/stream"),
      404,
      "unknown_showing",
    );
  });

  await t.test("a watcher who stops reading is dropped, and the others go on", async () => {
    // Each event lists every area, so these soon fill a socket.
    const areas = Array.from({ length: 200 }, (_, at) => `${String(at).padEnd(60, "x")},,,1000`);
    await shop.admin.ok("PUT /v1/plans/fields", {
      file: ["section,row,seat,capacity", ...areas].join("\n"),
    });
    await addShowing(shop, "festival", { plan: "fields" });
    const [stalled, reading] = await Promise.all([
      watch(shop, "festival"),
      watch(shop, "festival"),
    ]);
    stalled.pause();
    // A socket that is not read learns of its end only from the kernel's table.
    const port = stalled.localPort.toString(16).toUpperCase().padStart(4, "0");
    const isOpen = () => readFileSync("/proc/net/tcp", "utf8").includes(` 0100007F:${port} 01 `);
    let locked = 0;
    const lockOne = async () => {
      await lock("festival", { area: "0".padEnd(60, "x"), quantity: 1 });
      const count = `"locked":${++locked},`;
      await until(() => reading.text.includes(count));
      reading.text = "";
    };
    assert.ok(isOpen());
    await until(() => lockOne().then(() => !isOpen()));
    await lockOne();
    stalled.destroy();
    reading.destroy();
  });

  await t.test(
    "a stream ends when the server is lost, and a new one works once it is back",
    async () => {
      const watcher = await watch(shop, "gala");
      await shop.usher.server.stop("SIGKILL");
      const refusal = await shop.anyone.send("GET /healthz");
      assertRefused(refusal, 503, "unreachable");
      assert.ok(!refusal.body.detail.includes(shop.usher.address));
      await watcher.hangsUp();
      assert.equal(watcher.events().at(-1).code, "unreachable");

      // EventSource comes back only after a 200, and should not for a showing that is not there.
      const asEventSource = (showing) =>
        fetch(`${shop.url}/v1/showings/${showing}/stream`, {
          headers: { accept: "text/event-stream" },
        });
      const retry = await asEventSource("gala");
      assert.deepEqual(
        [retry.status, retry.headers.get("content-type")],
        [200, "text/event-stream"],
      );
      assert.match(
        await retry.text(),
        /^retry: \d+\n\nevent: problem\ndata: .*"unreachable".*\n\n$/,
      );

      await shop.usher.serve();
      assert.equal((await asEventSource("nothing")).status, 404);
      const again = await watch(shop, "gala");
      await lock("gala", { seats: ["A-2"] });
      await until(() => again.states()[1] === 1);
      assert.equal(await shop.stop(), 0);
      await again.hangsUp();
    },
  );
});
