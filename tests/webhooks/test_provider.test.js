// The provider that `usher web --test-payments` pretends to be.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { until } from "../support/usher.js";
import { addShowing, assertDescribed, post, startSale } from "./shop.js";

describe("a test payment", () => {
  let usher, web, li, wang;
  const newGuest = async ({ url }) => (await post(`${url}/v1/guests`, "{}")).body;
  before(async () => {
    usher = await startSale({ tokens: true });
    web = await usher.web(["--guests", "--test-payments", "--rate-limit", "0"]);
    [li, wang] = [await newGuest(web), await newGuest(web)];
  });
  after(() => usher.stop());

  async function lockFor({ buyer }, seat, showing = "gala", ...flags) {
    return (await usher.ok("lock", showing, "--buyer", buyer, "--seats", seat, ...flags)).order;
  }
  function pay(order, outcome, { token } = li, { url } = web) {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    return post(`${url}/v1/orders/${order}/test-payment`, JSON.stringify({ outcome }), headers);
  }
  async function results(order, outcome) {
    const { body } = await pay(order, outcome);
    await assertDescribed(web, "/v1/orders/{order}/test-payment", body);
    assert.equal(body.test, true);
    assert.match(body.notice, /no money/);
    return body.payments.map(({ result }) => result);
  }
  const stateOf = async (order) => (await usher.ok("order", order)).state;
  const refundsOf = async (order) =>
    (await usher.ok("refunds")).refunds.filter((due) => due.order === order).map((r) => r.reason);

  test("is off by default, and announced when on", async () => {
    const plain = await usher.web(["--guests"]);
    const guest = await newGuest(plain);
    const { http, body } = await pay(await lockFor(guest, "A-1"), "succeed", guest, plain);
    assert.deepEqual([http, body.code], [404, "not_found"]);
    assert.doesNotMatch(plain.errors, /test payments/i);
    await web.printed(/test payments/i);
  });

  test("may fail and then succeed, and a double click pays once", async () => {
    const order = await lockFor(li, "A-2");
    assert.deepEqual(await results(order, "fail"), ["declined"]);
    assert.equal(await stateOf(order), "locked");
    const clicks = await Promise.all([results(order), results(order, "succeed")]);
    assert.deepEqual([...clicks, await results(order)], [["sold"], ["sold"], ["sold"]]);
    assert.match((await usher.ok("order", order)).payment, /^test-/);
    assert.deepEqual(await refundsOf(order), []);
  });

  test("made twice leaves one refund due, however often it is asked for", async () => {
    const order = await lockFor(li, "A-3");
    assert.deepEqual(await results(order, "twice"), ["sold", "refund_due"]);
    assert.deepEqual(await results(order, "twice"), ["sold", "refund_due"]);
    assert.deepEqual(await refundsOf(order), ["second_payment"]);
  });

  test("made late takes the seats back after the expiry, or becomes a refund due", async () => {
    await addShowing(usher, "strict", "--set", "late_payment=refund");
    const orders = await Promise.all(
      ["gala", "strict"].map(async (showing) => {
        const order = await lockFor(li, "A-4", showing, "--for", "4s");
        assert.equal((await pay(order, "late")).body.payments[0].result, "pending");
        return order;
      }),
    );
    const typesOf = async (id) =>
      (await usher.ok("events")).events.filter((e) => e.order?.order === id).map((e) => e.type);
    await until(async () => (await stateOf(orders[0])) === "sold");
    assert.deepEqual(await typesOf(orders[0]), ["order_locked", "order_expired", "order_sold"]);
    await until(async () => (await refundsOf(orders[1])).length > 0);
    assert.deepEqual(await refundsOf(orders[1]), ["late_payment"]);
  });

  test("that waits to be late does not hold up the gateway's stop", async () => {
    const other = await usher.web(["--guests", "--test-payments"]);
    const guest = await newGuest(other);
    const { body } = await pay(await lockFor(guest, "A-5"), "late", guest, other);
    await assertDescribed(other, "/v1/orders/{order}/test-payment", body);
    assert.equal(await other.stop(), 0);
  });

  test("is only for the owner of an order that is still to be paid", async () => {
    const order = await lockFor(li, "A-6");
    assert.equal((await pay(order, "succeed", wang)).body.code, "unknown_order");
    assert.equal((await pay(order, "succeed", {})).http, 401);
    assert.equal((await pay(order, "succeed", { token: usher.tokens.read })).http, 403);
    assert.equal((await pay(order, "thrice")).http, 400);
    assert.equal(await stateOf(order), "locked");
    await usher.ok("release", order, "--buyer", li.buyer);
    assert.equal((await pay(order, "succeed")).body.code, "wrong_state");
    assert.deepEqual(await refundsOf(order), []);
  });
});
