// What the gateway costs the engine, and who gives way when there is not room for all.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { freeze, until } from "../support/usher.js";
import {
  addShowing,
  assertRefused,
  inMinutes,
  jwt,
  jwtSecret,
  openGateway,
  openServer,
  openShop,
  openSocket,
} from "./shop.js";

/** @type {<T>(count: number, make: (at: number) => T) => T[]} */
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
/** @type {(path: string, ...headers: string[]) => string} */
const get = (path, ...headers) =>
  [`GET ${path} HTTP/1.1`, "Host: shop", ...headers, "", ""].join("\r\n");
/** @type {(socket: {text: string}) => Promise<number>} */
const statusOf = async (socket) => Number((await until(() => /^\S+ (\d+)/.exec(socket.text)))[1]);
/** @type {(seat: string) => object} */
const atGala = (seat) => ({ showings: ["gala"], seats: [seat] });

/**
 * How many requests of each operation the engine got while `act` ran.
 * @param {() => Promise<unknown>} act
 * @returns {Promise<Record<string, number>>}
 */
async function askedOfEngine(shop, act) {
  const asked = {};
  const add = async (sign) => {
    for (const { operation, count } of (await shop.read.ok("GET /v1/metrics")).requests)
      asked[operation] = (asked[operation] ?? 0) + sign * count;
  };
  await add(-1);
  await act();
  await add(1);
  for (const name of ["get_metrics", "hello"]) delete asked[name];
  return Object.fromEntries(Object.entries(asked).filter(([, count]) => count > 0));
}

test("a sale", async (t) => {
  const shop = await openShop(t, ["--threads", "1"]);
  await addShowing(shop, "gala");

  await t.test("takes one round trip for each step, and two to read the order", async () => {
    await shop.buyer("first").ok("POST /v1/orders", atGala("A-1"));
    const buy = async (at) => {
      const buyer = shop.buyer(`buyer-${at}`);
      const { order, tickets } = await buyer.ok("POST /v1/orders", atGala(`B-${at + 1}`));
      assert.equal(tickets[0].seat, `B-${at + 1}`);
      await buyer.ok(`POST /v1/orders/${order}/checkout`);
      assert.equal((await buyer.ok(`GET /v1/orders/${order}`)).buyer, `buyer-${at}`);
    };
    assert.deepEqual(await askedOfEngine(shop, () => Promise.all(times(8, buy))), {
      lock: 8,
      checkout: 8,
      get_history: 8,
      get_showing: 8,
    });
  });

  await t.test("gives an Idempotency-Key the id that gateways of other releases do", async () => {
    for (const seat of ["D-1", "D-2"]) {
      const id = createHmac("sha256", jwtSecret).update(`order\nli\n${seat}`).digest();
      [id[6], id[8]] = [(id[6] & 0x0f) | 0x80, (id[8] & 0x3f) | 0x80];
      const key = { "idempotency-key": seat };
      const { order } = await shop.buyer("li").ok("POST /v1/orders", atGala(seat), key);
      assert.equal(order.replaceAll("-", ""), id.toString("hex", 0, 16));
    }
  });

  await t.test("ends for a buyer whose token, though remembered, has expired", async () => {
    const hurried = shop.as(jwt({ sub: "li", exp: Date.now() / 1000 + 2 }));
    await hurried.ok("GET /v1/session");
    await until(async () => (await hurried.send("GET /v1/session")).status === 401);
  });

  await t.test("gets the seat that was named after the server has got other data", async () => {
    const { usher } = shop;
    const [li, wang] = [shop.buyer("li"), shop.buyer("wang")];
    for (const [buyer, seat, rows] of [
      [li, "A-1", "Z,1-9\nA,1-9"],
      [wang, "Y-1", "X,1-9\nY,1-9"],
    ]) {
      await shop.anyone.ok("GET /v1/showings/gala/map");
      await usher.server.stop();
      rmSync(join(usher.folder, "data"), { recursive: true });
      await usher.serve();
      await usher.ok("plan", "import", "hall", usher.file("hall.csv", `row,seat\n${rows}`));
      await usher.ok("showing", "create", "gala", "--plan", "hall", "--starts", inMinutes(600));
      const { order } = await buyer.ok("POST /v1/orders", atGala(seat));
      assert.deepEqual((await usher.ok("order", order)).items[0].seats, [seat]);
      const { seats } = await shop.anyone.ok("GET /v1/showings/gala/map");
      assert.deepEqual(seats[9], { id: seat, state: "locked" });
    }
  });
});

test("the home page does not read a long schedule, and is never out of date", async (t) => {
  const shop = await openShop(t);
  const addRoom = (room, days) =>
    shop.admin.ok(`POST /v1/rooms/${room}/slots`, {
      plan: "hall",
      from: inMinutes(48 * 60).slice(0, 10),
      days,
      hours: "00:00-24:00",
      every: "1h",
      zone: "UTC",
    });
  await addRoom("library", 100);
  await addShowing(shop, "gala", { starts_at: inMinutes(200 * 24 * 60) });
  const visit = async () => {
    const { rooms } = await shop.anyone.ok("GET /v1/rooms");
    const { showings } = await shop.anyone.ok("GET /v1/showings?no_slots=true&limit=100");
    return [...rooms.map(({ room }) => room), ...showings.map(({ name }) => name)];
  };

  const asked = await askedOfEngine(shop, async () => {
    assert.deepEqual(await visit(), ["library", "gala"]);
  });
  assert.deepEqual([asked.list_room_dates, asked.list_showings], [1, 1]);

  await shop.buyer("li").ok("POST /v1/orders", { showings: ["gala"], best: 1 });
  const { showings } = await shop.anyone.ok("GET /v1/showings?no_slots=true&limit=100");
  assert.equal(showings[0].locked, 1);

  await addRoom("annex", 1);
  assert.deepEqual(await visit(), ["annex", "library", "gala"]);
});

test("slow readers of a stadium", async (t) => {
  const shop = await openShop(t, ["--request-timeout", "1m"]);
  const rows = times(600, (row) => `Upper gallery of the northern stand,${row + 1},1-100`);
  await shop.admin.ok("PUT /v1/plans/stadium", { file: ["section,row,seat", ...rows].join("\n") });
  await addShowing(shop, "gala", { plan: "stadium" });
  const lock = () => shop.sales.ok("POST /v1/orders", { showings: ["gala"], best: 1, buyer: "li" });
  const readers = [];
  const readSlowly = async (path) => {
    const socket = await openSocket(shop, get(path));
    readers.push(socket.once("data", () => socket.pause()));
    return statusOf(socket);
  };
  const leave = () => readers.splice(0).forEach((socket) => socket.destroy());
  t.after(leave);

  await t.test("share one plan and one map, which would not fit once for each", async () => {
    for (const path of ["/v1/plans/stadium", "/v1/showings/gala/map"]) {
      const statuses = await Promise.all(times(40, () => readSlowly(path)));
      assert.deepEqual(new Set(statuses), new Set([200]));
    }
    leave();
  });

  await t.test("of a map that changes are told to come back, and buyers are not", async () => {
    while ((await lock(), await readSlowly("/v1/showings/gala/map")) === 200) {
      assert.ok(readers.length < 30);
    }
    assert.equal(await statusOf(readers.at(-1)), 503);
    await lock();
    leave();
    await until(async () => (await readSlowly("/v1/showings/gala/map")) === 200);
  });
});

test("in a crowd", async (t) => {
  const usher = await openServer(t);
  await addShowing(await openGateway(usher), "gala");
  const asLi = `Authorization: Bearer ${jwt({ sub: "li" })}`;

  await t.test("watchers give way to buyers, and all who are refused are told", async () => {
    const flags = ["--max-connections", "32", "--threads", "3", "--request-timeout", "1m"];
    const shop = await openGateway(usher, flags);
    const watchers = [];
    do watchers.push(await openSocket(shop, get("/v1/showings/gala/stream")));
    while ((await statusOf(watchers.at(-1))) === 200);
    assert.match(await watchers.pop().hangsUp(), /"code":"busy"/);
    assert.ok(watchers.length >= 20 && watchers.length <= 24);

    const buyers = [];
    while (buyers.length < 29) {
      buyers.push(await openSocket(shop, get("/v1/orders", asLi)));
      assert.equal(await statusOf(buyers.at(-1)), 200);
    }
    for (const watcher of watchers) assert.match(await watcher.hangsUp(), /event: problem\n.*busy/);

    const late = await Promise.all(times(400, () => openSocket(shop, get("/v1/orders", asLi))));
    assert.deepEqual(new Set(await Promise.all(late.map(statusOf))), new Set([200, 503]));
    for (const socket of [...buyers, ...late]) socket.destroy();
  });

  await t.test("the queue is refused before buyers, and they before staff", async () => {
    const shop = await openGateway(usher, ["--workers", "2", "--max-queued", "14"]);
    /** Sends so many at once, and gives those that wait once the others have been refused. */
    const crowdIn = async (count, admitted, send) => {
      const refused = [];
      const replies = times(count, async (at) => {
        const reply = await send(at);
        if (reply.status === 503) refused.push(assertRefused(reply, 503, "busy"));
        return reply.status;
      });
      await until(() => refused.length === count - admitted);
      return replies;
    };
    await freeze(usher.server.pid);
    await crowdIn(20, 8, (at) => shop.buyer(at).send("GET /v1/showings/gala/queue/place"));
    const locks = await crowdIn(9, 6, (at) =>
      shop.buyer(at).send("POST /v1/orders", atGala(`C-${at + 1}`)),
    );
    const essential = [shop.anyone.ok("GET /healthz"), shop.sales.ok("GET /v1/status")];
    process.kill(usher.server.pid, "SIGCONT");
    await Promise.all(essential);
    assert.equal((await Promise.all(locks)).filter((status) => status === 200).length, 6);
  });
});

test("a long export of orders comes in parts, and says what the command does", async (t) => {
  const shop = await openShop(t);
  const { usher } = shop;
  await usher.ok("load", "single", "--seats", 10_000, "--requests", 4000);
  const { headers, body } = await shop.read.send("GET /v1/reports/orders");
  assert.equal(headers.get("transfer-encoding"), "chunked");
  assert.equal(body.orders.length, 4000);
  assert.deepEqual(body.orders, (await usher.ok("report", "orders")).orders);

  // A cursor has the time in it.
  const lines = ({ csv, cursor }) => csv.replaceAll(cursor, "");
  assert.equal(
    lines(await shop.read.ok("GET /v1/reports/orders?csv=true")),
    `\uFEFF${lines(await usher.ok("report", "orders", "--csv"))}`,
  );

  const asStaff = `Authorization: Bearer ${usher.tokens.read}`;
  const old = await openSocket(shop, get("/v1/reports/orders", asStaff).replace("1.1", "1.0"));
  assert.deepEqual(JSON.parse((await old.hangsUp()).split("\r\n\r\n")[1]).orders, body.orders);

  const impatient = await openSocket(shop, get("/v1/reports/orders", asStaff));
  impatient.once("data", () => impatient.destroy());
  await impatient.hangsUp();
  assert.equal(await shop.stop(), 0);
});
