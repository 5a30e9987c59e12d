// scripts/trials/payments, in small.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cancelShowing } from "../../bench/payments/cancellation.js";
import { sellThroughFaults } from "../../bench/payments/rough_sale.js";

test("the ledgers agree after faults and kills", async () => {
  const { figures, failures } = await sellThroughFaults(40, 1);
  assert.deepEqual(failures, []);
  assert.ok(figures.payments >= 68 && figures["refunds settled"] > 0, JSON.stringify(figures));
});

test("a cancelled showing is paid back within the providers' rates", async () => {
  assert.deepEqual((await cancelShowing(60, 1)).failures, []);
});
