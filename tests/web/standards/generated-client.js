// A shop's code on a client generated from /openapi.json. openapi.test.js copies it beside the
// generated types, checks it against them, and runs it.

import createClient from "openapi-fetch";

/** @typedef {import("openapi-fetch").Client<import("./usher.js").paths>} Client */

/**
 * @param {string} baseUrl
 * @param {string} [token]
 * @returns {Client}
 */
const clientFor = (baseUrl, token) =>
  createClient({ baseUrl, headers: token ? { authorization: `Bearer ${token}` } : {} });

/**
 * @template Data
 * @param {Promise<{data?: Data, error?: {detail: string}}>} call
 */
async function ok(call) {
  const { data, error } = await call;
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

/**
 * @param {string} url
 * @param {string} adminToken
 * @param {(id: string, body: string) => {timestamp: string, signature: string}} sign
 */
export async function sell(url, adminToken, sign) {
  const [anyone, admin] = [clientFor(url), clientFor(url, adminToken)];
  await ok(
    admin.PUT("/v1/showings/{showing}", {
      params: { path: { showing: "gala" } },
      body: {
        plan: "hall",
        starts_at: "2099-01-15T19:30Z",
        prices: [{ amount: "45" }],
        currency: "EUR",
      },
    }),
  );

  const buyer = clientFor(url, (await ok(anyone.POST("/v1/guests"))).token);
  const body = { showings: ["gala"], seats: ["A-1", "A-2"] };
  const header = { "Idempotency-Key": "cart-1" };
  const { order, total } = await ok(buyer.POST("/v1/orders", { params: { header }, body }));
  const { error: refusal } = await admin.POST("/v1/orders", { body: { ...body, buyer: "wang" } });
  const params = { path: { order } };
  await ok(buyer.POST("/v1/orders/{order}/checkout", { params }));

  /** @type {import("./usher.js").operations["receive_payment_callback"]["requestBody"]["content"]["application/json"]} */
  const report = { type: "payment_succeeded", data: { order, payment: "pay-1", amount: total } };
  const { timestamp, signature } = sign("report-1", JSON.stringify(report));
  await ok(
    anyone.POST("/v1/payment-callback", {
      params: {
        header: {
          "webhook-id": "report-1",
          "webhook-timestamp": timestamp,
          "webhook-signature": signature,
        },
      },
      body: report,
    }),
  );

  const query = { showing: "gala", seats: ["A-2", "A-3"] };
  const { orders } = await ok(admin.GET("/v1/orders", { params: { query } }));
  const { tickets } = await ok(buyer.GET("/v1/orders/{order}/tickets", { params }));
  return {
    refusal: [refusal?.code, refusal?.seats],
    orders: orders.map(({ state, paid }) => [state, paid]),
    seats: tickets.map(({ seat }) => seat),
  };
}

/**
 * Never called: the types must refuse each.
 * @param {Client} client
 */
export function mistakes(client) {
  // @ts-expect-error A lock needs a body.
  client.POST("/v1/orders", {});
  // @ts-expect-error Money is text.
  client.POST("/v1/orders", { body: { max_price: 45 } });
  const data = { payment: "pay-1", amount: "90" };
  // @ts-expect-error A report needs its signature.
  client.POST("/v1/payment-callback", { body: { type: "payment_failed", data } });
}
