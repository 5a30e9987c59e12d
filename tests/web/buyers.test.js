// What a buyer can and cannot do with the routes that are open to them.

import assert from "node:assert/strict";
import { test } from "node:test";

import jsQR from "jsqr";

import { addShowing, assertRefused, inMinutes, openGateway, openShop } from "./shop.js";

const seatsOf = (showing, ...seats) => ({ showings: [showing], seats });

/** Reads the gateway's SVG as a scanner would. */
function scanSvg(svg) {
  const scale = 4;
  const side = Number(/viewBox="0 0 (\d+)/.exec(svg)[1]) * scale;
  const pixels = new Uint8ClampedArray(side * side * 4).fill(255);
  for (const [, x, y] of svg.matchAll(/M(\d+) (\d+)h1v1h-1z/g)) {
    for (let row = y * scale; row < y * scale + scale; row++) {
      const first = (row * side + x * scale) * 4;
      pixels.fill(0, first, first + scale * 4);
    }
  }
  return jsQR(pixels, side, side).data;
}

test("buyers", async (t) => {
  const shop = await openShop(t);
  const [li, wang] = [shop.buyer("li"), shop.buyer("wang")];
  await addShowing(shop, "gala");

  await t.test("cannot give the fields that are the shop's", async () => {
    const theShops = {
      buyer: "wang",
      adjustments: [{ label: "coupon", amount: "-45" }],
      allocation: "press",
      device: "d",
      identity: "i",
      address: "a",
    };
    const more = {
      "/v1/orders": { duration: "30m" },
      "/v1/bookings": {
        payment: "p",
        amount: "45",
        currency: "EUR",
        counter: true,
        method: "cash",
        till: "1",
        provider: "stripe",
      },
    };
    for (const [path, own] of Object.entries(more)) {
      for (const [name, value] of Object.entries({ ...theShops, ...own })) {
        const reply = await li.send(`POST ${path}`, { ...seatsOf("gala", "A-1"), [name]: value });
        assertRefused(reply, 403, "forbidden");
        assert.match(reply.body.detail, new RegExp(name));
      }
    }
    const { order } = await li.ok("POST /v1/orders", seatsOf("gala", "A-1"));
    assertRefused(
      await li.send(`POST /v1/orders/${order}/checkout`, {
        adjustments: [{ label: "coupon", amount: "-45" }],
      }),
      403,
      "forbidden",
    );
    assertRefused(
      await li.send(`POST /v1/orders/${order}/check-in`, { remote: false }),
      403,
      "forbidden",
    );
  });

  await t.test(
    "learn nothing of another's order from a listing, a resend or a refusal",
    async () => {
      const { order } = await li.ok("POST /v1/orders", seatsOf("gala", "B-1"));
      assert.deepEqual((await wang.ok("GET /v1/orders?showing=gala")).orders, []);
      for (const query of ["buyer=li", "payment=p"])
        assertRefused(await wang.send(`GET /v1/orders?${query}`), 403, "forbidden");
      assertRefused(
        await wang.send("GET /v1/showings/gala/queue/place?buyer=li"),
        403,
        "forbidden",
      );

      const resent = await wang.send("POST /v1/orders", { ...seatsOf("gala", "B-1"), order });
      assertRefused(resent, 409, "order_id_reused");
      const taken = await wang.send("POST /v1/orders", seatsOf("gala", "B-1"));
      assertRefused(taken, 409, "seat_taken");
      assert.deepEqual(taken.body.seats, ["B-1"]);
      assert.doesNotMatch(JSON.stringify([resent.body, taken.body]), /\bli\b/);
      assert.ok(!JSON.stringify(taken.body).includes(order));

      const own = await wang.ok("POST /v1/orders", seatsOf("gala", "B-2"));
      assertRefused(
        await wang.send(`POST /v1/orders/${own.order}/release`, { order }),
        400,
        "invalid_request",
      );
      assertRefused(
        await wang.send(`GET /v1/orders/${own.order}?order=${order}`),
        400,
        "invalid_request",
      );
    },
  );

  await t.test("do not see allocations, although this gateway's token is an admin's", async () => {
    await shop.admin.ok("POST /v1/blocks", { ...seatsOf("gala", "F-1"), allocation: "press" });
    assert.equal((await li.ok("GET /v1/showings/gala")).allocations, undefined);
    assertRefused(
      await shop.anyone.send("GET /v1/showings/gala/map?allocation=press"),
      403,
      "forbidden",
    );
  });

  await t.test("book only what is free", async () => {
    await addShowing(shop, "mixed", {
      prices: [
        { category: "standard", amount: "0" },
        { category: "premium", amount: "80" },
      ],
    });
    await addShowing(shop, "free", { prices: [] });
    await addShowing(shop, "one-dear", { prices: [{ amount: "0" }] });
    await shop.admin.ok("PATCH /v1/showings/one-dear", {
      seat_prices: [{ seats: ["A-1"], amount: "5" }],
    });
    for (const priced of [
      seatsOf("gala", "C-1"),
      seatsOf("mixed", "A-1", "E-1"),
      seatsOf("one-dear", "A-1"),
      { showings: ["gala"], area: "standing", quantity: 1 },
      { showings: ["mixed"], best: 2, category: "premium" },
      { ...seatsOf("free", "A-1"), items: [{ showing: "gala", seats: ["C-1"] }] },
    ]) {
      assertRefused(await li.send("POST /v1/bookings", priced), 403, "forbidden");
    }
    assert.deepEqual((await li.ok("GET /v1/orders?state=sold")).orders, []);
    const unchecked = { ...seatsOf("gala", "C-1"), free_only: false };
    assertRefused(await li.send("POST /v1/bookings", unchecked), 403, "forbidden");
    assert.equal((await li.ok("POST /v1/bookings", seatsOf("mixed", "A-1"))).state, "sold");
  });

  await t.test("cannot swap a free booking to a seat with a price", async () => {
    await addShowing(shop, "rising", { prices: [{ amount: "0" }] });
    const { order } = await li.ok("POST /v1/bookings", seatsOf("rising", "A-1"));
    await shop.admin.ok("PATCH /v1/showings/rising", {
      prices: [{ category: "premium", amount: "80" }],
    });
    assertRefused(
      await li.send(`POST /v1/orders/${order}/swap`, { seats: ["E-1"] }),
      409,
      "price_differs",
    );
  });

  await t.test("get no priced seat for nothing while prices change", async () => {
    await addShowing(shop, "flicker", { prices: [{ amount: "0" }] });
    const bookings = Array.from({ length: 50 }, (_, at) => [
      shop.buyer(`racer-${at}`).send("POST /v1/bookings", { showings: ["flicker"], best: 1 }),
      shop.admin.ok("PATCH /v1/showings/flicker", { prices: [{ amount: String(at % 2) }] }),
    ]);
    await Promise.all(bookings.flat());
    const { orders } = await shop.read.ok("GET /v1/orders?showing=flicker&state=sold");
    assert.deepEqual(
      orders.filter(({ total }) => total !== "0.00"),
      [],
    );
  });

  await t.test("get one order for one Idempotency-Key, from any gateway", async () => {
    const key = { "idempotency-key": "cart-7" };
    const best = { showings: ["gala"], best: 2 };
    const elsewhere = await openGateway(shop.usher);
    const [first, second] = await Promise.all([
      li.ok("POST /v1/orders", best, key),
      elsewhere.buyer("li").ok("POST /v1/orders", best, { "idempotency-key": '"cart-7"' }),
    ]);
    assert.deepEqual(first, second);
    assert.notEqual((await wang.ok("POST /v1/orders", best, key)).order, first.order);
    assertRefused(
      await li.send("POST /v1/orders", { ...best, best: 3 }, key),
      409,
      "order_id_reused",
    );

    const there = `/v1/orders/${first.order}`;
    await shop.sales.ok(`POST ${there}/payments`, { payment: "pay-7", amount: "90" });
    const part = { seats: [first.tickets[0].seat] };
    const refund = await shop.sales.ok(`POST ${there}/refunds`, part, key);
    assert.deepEqual(await elsewhere.sales.ok(`POST ${there}/refunds`, part, key), refund);
    assert.equal(refund.by, "sales");
  });

  await t.test("are counted by the device in their token, or by their address", async () => {
    await addShowing(shop, "launch", {
      settings: { seats_per_device: "1", seats_per_address: "1" },
    });
    const best = { showings: ["launch"], best: 1 };
    await shop.buyer("one", { device: "phone" }).ok("POST /v1/orders", best);
    assert.equal(
      (await shop.buyer("two", { device: "phone" }).send("POST /v1/orders", best)).body.limit,
      "seats_per_device",
    );
    const counting = await openGateway(shop.usher, ["--count-addresses"]);
    await counting.buyer("three").ok("POST /v1/orders", best);
    assert.equal(
      (await counting.buyer("four").send("POST /v1/orders", best)).body.limit,
      "seats_per_address",
    );
  });

  await t.test("cannot check in from afar where the door must do it", async () => {
    await addShowing(shop, "desk", {
      prices: [],
      starts_at: inMinutes(5),
      preset: "study-room",
      venue: "library",
      settings: { check_in_by: "door" },
    });
    const { order } = await wang.ok("POST /v1/bookings", seatsOf("desk", "A-1"));
    assertRefused(await wang.send(`POST /v1/orders/${order}/check-in`), 403, "door_only");
    assert.equal(
      (await shop.door.ok(`POST /v1/orders/${order}/check-in`, { buyer: "wang" })).state,
      "checked_in",
    );
  });

  await t.test("get QR codes that the door admits", async () => {
    const { order } = await li.ok("POST /v1/bookings", seatsOf("free", "D-1", "D-2"));
    const picture = await li.send(`GET /v1/orders/${order}/tickets/1/qr`);
    assert.equal(picture.headers.get("cache-control"), "no-store");
    assert.equal(
      (await shop.door.ok("POST /v1/scans", { code: scanSvg(picture.body) })).seat,
      "D-2",
    );
    assertRefused(await li.send(`GET /v1/orders/${order}/tickets/2/qr`), 404, "unknown_ticket");
  });
});
