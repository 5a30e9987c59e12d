// What a buyer may do at the box office, and what they must not learn there.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";

import { addShowing, assertRefused, openShop } from "./shop.js";

/** @param {number} number */
const seatInRowA = (number) => ({ showings: ["gala"], seats: [`A-${number}`] });

test("a buyer has types and vouchers, but nothing that is for staff", async (t) => {
  const shop = await openShop(t);
  const types = [{ type: "child", amount: "20" }];
  await addShowing(shop, "gala", { types, staff_types: ["comp"] });
  const li = shop.buyer("li");
  const typed = (type) => ({ ...seatInRowA(1), types: [{ type, count: 1 }] });

  for (const route of ["POST /v1/orders", "POST /v1/bookings"]) {
    assertRefused(await li.send(route, typed("comp")), 404, "unknown_type");
    assertRefused(await li.send(route, { ...typed("comp"), staff: true }), 400, "invalid_request");
    assertRefused(await li.send(route, { ...seatInRowA(1), reference: "1" }), 403, "forbidden");
  }
  assertRefused(await li.send("GET /v1/orders?reference=1"), 403, "forbidden");
  assertRefused(await li.send("GET /v1/showings/gala/waitlist/place?buyer=wu"), 403, "forbidden");
  const comp = await shop.sales.ok("POST /v1/bookings", { ...typed("comp"), buyer: "li" });
  const exchange = `POST /v1/orders/${comp.order}/exchange`;
  const wish = { to: ["gala"], seats: ["B-1"] };
  assertRefused(
    await li.send(exchange, { ...wish, types: typed("comp").types }),
    404,
    "unknown_type",
  );
  assert.equal((await li.ok(exchange, wish)).to_pay, "45.00");
  const transfer = await li.send(`POST /v1/orders/${comp.order}/transfer`, { to: "wu" });
  assertRefused(transfer, 409, "wrong_state");

  const child = await li.ok("POST /v1/orders", { ...typed("child"), seats: ["A-2", "A-3"] });
  assert.deepEqual(
    child.tickets.map(({ type, price, share }) => [type, price, share]),
    [
      ["child", "20.00", "20.00"],
      [null, "45.00", "45.00"],
    ],
  );
});

test("a voucher books an allocation's seat for nothing, and shows neither key", async (t) => {
  const shop = await openShop(t);
  await addShowing(shop, "gala");
  await shop.admin.ok("POST /v1/blocks", { ...seatInRowA(1), allocation: "secret-seats" });
  await shop.admin.ok("PUT /v1/vouchers/secret-code", {
    off: "100%",
    allocation: "secret-seats",
    uses: 1,
  });
  await shop.admin.ok("PUT /v1/vouchers/half", { off: "50%" });
  const li = shop.buyer("li");
  const book = (number, voucher) =>
    li.send("POST /v1/bookings", { ...seatInRowA(number), voucher });

  assertRefused(await book(2, "half"), 403, "forbidden");
  const outside = await book(2, "secret-code");
  assertRefused(outside, 409, "seat_taken");
  const { body: booked } = await book(1, "Secret Code");
  assert.deepEqual([booked.state, booked.total], ["sold", "0.00"]);
  assert.doesNotMatch(
    JSON.stringify([outside.body, booked, await li.ok("GET /v1/orders")]),
    /secret/i,
  );
  assert.equal((await shop.read.ok(`GET /v1/orders/${booked.order}`)).voucher, "secret-code");

  await shop.admin.ok("POST /v1/blocks", { ...seatInRowA(2), allocation: "secret-seats" });
  const again = await book(2, "secret-code");
  assertRefused(again, 409, "voucher_used_up");
  assert.equal(again.body.available, 0);
});

test("wrong codes are counted by address, whatever the buyers are called", async (t) => {
  const shop = await openShop(t);
  await addShowing(shop, "gala");
  const guess = (number) =>
    shop.buyer(`buyer-${number}`).send("POST /v1/orders", { ...seatInRowA(1), voucher: "wrong" });

  // The allowance refills as the test runs, by one in six seconds.
  let tries = 0;
  while (tries < 200 && (await guess(tries)).body.code === "unknown_voucher") tries++;
  assert.ok(tries >= 100 && tries < 200, `${tries} guesses`);
  await shop.buyer("li").ok("POST /v1/orders", seatInRowA(1));
});

test("neither side of a transfer learns about the other", async (t) => {
  const shop = await openShop(t);
  await addShowing(shop, "gala", { settings: { transfer: "buyer" } });
  const [li, wu] = [shop.buyer("li"), shop.buyer("wu")];
  const { order } = await li.ok("POST /v1/orders", seatInRowA(1));
  await shop.sales.ok(`POST /v1/orders/${order}/payments`, { payment: "card-of-li", amount: "45" });
  const transfer = `POST /v1/orders/${order}/transfer`;

  await shop.admin.ok("POST /v1/bans", { buyer: "bot" });
  const refused = await li.send(transfer, { to: "bot" });
  assertRefused(refused, 409, "wrong_state");
  assert.doesNotMatch(JSON.stringify(refused.body), /ban|block/);

  const request = { to: "wu", new_order: randomUUID() };
  const received = await li.ok(transfer, request);
  const there = `/v1/orders/${received.order}`;
  assert.deepEqual(await li.ok(transfer, request), received);
  const theirs = await wu.ok(`GET ${there}`);
  assert.deepEqual([theirs.buyer, theirs.items], ["wu", received.items]);
  assert.doesNotMatch(JSON.stringify([received, theirs]), /card-of-li/);
  assertRefused(await li.send(`GET ${there}/tickets`), 404, "unknown_order");

  await wu.ok(`POST ${there}/swap`, { seats: ["B-1"] });
  const late = await li.ok(transfer, request);
  assert.deepEqual([late.order, late.state], [order, "transferred"]);
});

test("standing places leave an order only under an id that a resend has too", async (t) => {
  const shop = await openShop(t);
  await addShowing(shop, "gala", { settings: { transfer: "buyer", refund_before: "1h" } });
  const one = { area: "standing", quantity: 1 };
  const sale = { showings: ["gala"], ...one, quantity: 5, buyer: "li", counter: true };
  const there = `/v1/orders/${(await shop.sales.ok("POST /v1/bookings", sale)).order}`;
  const li = shop.buyer("li");

  for (const [step, body] of Object.entries({
    cancel: one,
    transfer: { ...one, to: "wu" },
    exchange: { to: ["gala"], seats: ["A-1"], give_items: [one] },
  })) {
    const route = `POST ${there}/${step}`;
    assertRefused(await li.send(route, body), 400, "invalid_request");
    const key = { "idempotency-key": step };
    assert.deepEqual(await li.ok(route, body, key), await li.ok(route, body, key));
  }
  assert.equal((await li.ok(`GET ${there}`)).tickets.length, 2);
});

test("a buyer takes up an offer that costs nothing by checking out", async (t) => {
  const shop = await openShop(t);
  await addShowing(shop, "talk", { prices: [], settings: { offer_time: "10m" } });
  const standing = (capacity) =>
    shop.admin.ok("PATCH /v1/showings/talk", { capacities: [{ area: "standing", capacity }] });
  const li = shop.buyer("li");
  const place = "/v1/showings/talk/waitlist/place";

  await standing(1);
  await li.ok(`POST ${place}`, { area: "standing", quantity: 2 });
  assertRefused(await shop.buyer("wu").send(`GET ${place}`), 404, "not_in_queue");
  await standing(2);
  const checkout = `POST /v1/orders/${(await li.ok(`GET ${place}`)).order}/checkout`;
  const sold = await li.ok(checkout);
  assert.equal(sold.state, "sold");
  assert.deepEqual(await li.ok(checkout), sold);
  assert.equal((await li.ok(`GET ${place}`)).state, "bought");
});
