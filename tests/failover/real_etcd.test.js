// The suite that the simulated etcd passes, against a real one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Etcd } from "../support/etcd.js";
import { Usher } from "../support/usher.js";

const suite = process.env.USHER_FAILOVER_TEST ?? "build/tests/failover/failover_test";

test("a real etcd does what the simulated one does", async (t) => {
  const owner = new Usher();
  t.after(() => owner.stop());
  const etcd = new Etcd(owner, [`--quota-backend-bytes=${16 << 20}`]);
  await etcd.add();
  etcd.start();
  await etcd.ready();

  const env = { USHER_TEST_ETCD: etcd.endpoints };
  const run = owner.spawn(["--gtest_filter=EtcdContract.*"], env, [suite]);
  assert.equal(await run.wait(), 0, run.output + run.errors);
  assert.match(await etcd.control("alarm", "list"), /"alarm":1/, "the suite has filled this etcd");
});
