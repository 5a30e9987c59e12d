// Bodies as other languages' libraries write them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { addShowing, assertRefused, inMinutes, openShop } from "./shop.js";

const schemaOf = (shop, id) =>
  shop.contract.operations.find((one) => one.operationId === id).requestBody.content[
    "application/json"
  ].schema;

/** The members that are given, and null for every other one of the schema. */
const filled = ({ properties }, given) => ({
  ...Object.fromEntries(Object.keys(properties).map((name) => [name, null])),
  ...given,
});

test("null is as if absent, at any depth", async (t) => {
  const shop = await openShop(t);
  const send = (caller, id, route, given) => {
    const body = filled(schemaOf(shop, id), given);
    shop.contract.validate(schemaOf(shop, id), body);
    return caller.ok(route, body);
  };
  const showing = await send(shop.admin, "showing_create", "PUT /v1/showings/gala", {
    plan: "hall",
    starts_at: inMinutes(600),
    prices: [{ category: null, amount: "45" }],
    settings: { lock_time: null, pay_time: "9m" },
    details: { poster: null },
  });
  assert.deepEqual([showing.policy.pay_time, showing.details], ["9m", {}]);

  const li = shop.buyer("li");
  const item = filled(schemaOf(shop, "lock").properties.items.anyOf[0].items, {
    showing: "gala",
    seats: ["A-1"],
  });
  const { order, buyer, total } = await send(li, "lock", "POST /v1/orders", { items: [item] });
  assert.deepEqual([buyer, total], ["li", "45.00"]);
  await send(li, "checkout", `POST /v1/orders/${order}/checkout`, {});
  await li.ok(`POST /v1/orders/${order}/renew`, { order: null, note: null });
  assert.equal((await li.ok(`POST /v1/orders/${order}/release`, "null")).state, "released");
});

test("null stands for neither a required member nor a seat", async (t) => {
  const shop = await openShop(t);
  await addShowing(shop, "gala");
  for (const [body, cause] of [
    [{ buyer: null, seats: ["A-1"] }, /buyer is required/],
    [{ buyer: "li", seats: ["A-1", null] }, /seats: give a string/],
  ]) {
    const reply = await shop.sales.send("POST /v1/orders", { showings: ["gala"], ...body });
    assertRefused(reply, 400, "invalid_request");
    assert.match(reply.body.detail, cause);
  }
});
