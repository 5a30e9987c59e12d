// An etcd that is down, full, or guarded.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { Cluster } from "../support/cluster.js";
import { Etcd, freePort } from "../support/etcd.js";
import { freeze, until } from "../support/usher.js";
import {
  assertTaken,
  lock,
  logIsTrimmed,
  openGala,
  refusalOf,
  startCluster,
} from "./box_office.js";
import { EtcdRelay } from "./etcd_relay.js";

test("without a majority of etcd requests get no_quorum, and then service resumes", async (t) => {
  const cluster = await startCluster(t, { members: 3 });
  await openGala(await cluster.leader());
  await lock(await cluster.leader(), "li", "A-1");
  const lost = cluster.etcd.members.slice(1);

  await cluster.etcd.kill(lost);
  const refuses = async (engine) => (await lock(engine, "mo", "A-2")).status === "no_quorum";
  for (const engine of cluster.engines) await until(() => refuses(engine));
  // The command would be killed long before this timeout.
  const refusal = await cluster.engines[0].run("orders", "--timeout", "10m");
  assert.equal(refusal.status, "no_quorum");

  cluster.etcd.start(lost);
  const leader = await cluster.leader();
  await assertTaken(leader, "A-1");
  assert.equal((await lock(leader, "ana", "A-3")).status, "ok");
});

test("a log at half the quota stops new locks but not payments, until it is trimmed", async (t) => {
  const cluster = await startCluster(t, {
    engines: 1,
    flags: ["--etcd-quota", "2MiB", "--etcd-lease", "10s"],
  });
  const [leader] = cluster.engines;
  await openGala(leader);
  const { order } = await lock(leader, "li", "A-1");
  const seats = Array.from(
    { length: 6000 },
    (_, at) => `1,${at + 1},${String(at).padEnd(200, "x")}`,
  );
  await leader.ok(
    "plan",
    "import",
    "big",
    cluster.file("big.csv", ["row,seat,id", ...seats].join("\n")),
  );

  await leader.process.printed(/etcd is half full/);
  const refusal = await lock(leader, "mo", "A-2");
  assert.deepEqual([refusal.status, refusal.limit], ["at_capacity", "etcd_quota"]);
  await leader.ok("sell", order, "--payment", "card", "--amount", "45.00");

  await (await cluster.addEngine()).start();
  await logIsTrimmed(cluster);
  await leader.process.printed(/etcd has room again/);
  assert.equal((await lock(leader, "mo", "A-2")).status, "ok");
});

test("an etcd that is out of space is named once, fails the health check, and can be freed", async (t) => {
  const metrics = `127.0.0.1:${await freePort()}`;
  const cluster = await startCluster(t, {
    engines: 1,
    flags: ["--metrics", metrics],
    etcdFlags: [`--quota-backend-bytes=${1 << 20}`],
  });
  const { etcd } = cluster;
  const [engine] = cluster.engines;
  const read = async (path) => {
    const response = await fetch(`http://${metrics}${path}`);
    return `${response.status} ${await response.text()}`;
  };
  await openGala(engine);
  await lock(engine, "li", "A-1");

  const body = JSON.stringify({ key: btoa("junk"), value: btoa("x".repeat(200_000)) });
  const put = () => fetch(`http://${etcd.endpoints}/v3/kv/put`, { method: "POST", body });
  await until(async () => /space exceeded/.test(await (await put()).text()), "etcd to be full");
  const refusal = await until(async () => {
    const reply = await lock(engine, "mo", "A-2", "--timeout", "1s");
    return reply.status === "no_quorum" && reply;
  });
  assert.match(refusal.message, /etcd is out of space .*etcdctl alarm disarm/);
  assert.match(await read("/healthz"), /^503 .*etcd is out of space/);
  assert.match(await read("/metrics"), /^usher_etcd_out_of_space 1$/m);

  const { header } = JSON.parse(await etcd.control("del", "junk"));
  await etcd.control("compact", "--physical", header.revision);
  await etcd.control("defrag");
  await etcd.control("alarm", "disarm");
  await assertTaken(await cluster.leader(), "A-1");
  assert.equal((await lock(engine, "ana", "A-3")).status, "ok");
  assert.equal(await read("/healthz"), "200 ok\n");
  assert.match(await read("/metrics"), /^usher_etcd_out_of_space 0$/m);
  assert.deepEqual(engine.process.errors.match(/out of space|takes writes again/g), [
    "out of space",
    "takes writes again",
  ]);
});

test("with a password, a standby takes over although etcd's first member hangs", async (t) => {
  const options = { members: 3, password: true, etcdFlags: ["--bcrypt-cost=4"] };
  const cluster = await startCluster(t, options);
  const [leader, standby] = cluster.engines;
  await openGala(leader);
  await lock(leader, "li", "A-1");

  await freeze(cluster.etcd.members[0].process.pid);
  await leader.kill();
  await assertTaken(await cluster.leader(), "A-1");
  // The time is written with each renewal, and ten of those outlast a lease.
  const renewals = async () => {
    const read = ["get", "usher/clocks/main"];
    return JSON.parse(await cluster.etcd.controlAt([cluster.etcd.members[1]], ...read)).kvs[0]
      .version;
  };
  const before = await renewals();
  await until(async () => (await renewals()) >= before + 10, "the lease to be renewed");
  assert.equal((await lock(standby, "mo", "A-2")).status, "ok");
});

test("a user who may not compact is refused at the start, and told the way out", async (t) => {
  const cluster = await startCluster(t, {
    engines: 0,
    password: true,
    etcdFlags: ["--bcrypt-cost=4"],
  });
  const relay = await EtcdRelay.start(t, cluster.etcd);
  const engine = Object.assign(await cluster.addEngine(), { endpoints: relay.address });
  const advice = /may not compact .* `etcdctl user grant-role root root`/;

  relay.denied = "Compact";
  assert.match(await refusalOf(engine.launch()), advice);
  assert.deepEqual(await cluster.etcd.keys("usher/"), []);

  relay.denied = undefined;
  await engine.start();
  await cluster.leader();
  await engine.stop();
  relay.denied = "Compact";
  assert.match(await refusalOf(engine.launch()), advice);
  assert.doesNotMatch(engine.process.errors, /leading shard/);
});

/** Makes a certificate for 127.0.0.1 that signs itself, and returns its file and its key's. */
function makeCertificate(folder, name) {
  const [certificate, key] = ["pem", "key"].map((ending) => join(folder, `${name}.${ending}`));
  const kind = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1".split(" ");
  const subject = ["-subj", `/O=${name}`, "-addext", "subjectAltName=IP:127.0.0.1"];
  const files = ["-out", certificate, "-keyout", key];
  execFileSync("openssl", [...kind, ...subject, ...files], { stdio: "ignore" });
  return [certificate, key];
}

test("engines reach etcd with TLS, a certificate and a password, and say which is wrong", async (t) => {
  const cluster = new Cluster();
  t.after(() => cluster.stop());
  const [server, serverKey] = makeCertificate(cluster.folder, "etcd");
  const [client, clientKey] = makeCertificate(cluster.folder, "usher");
  const etcd = (cluster.etcd = new Etcd(cluster, [
    ...["--cert-file", server, "--key-file", serverKey, "--bcrypt-cost=4"],
    ...["--client-cert-auth", "--trusted-ca-file", client, "--enable-grpc-gateway=false"],
  ]));
  etcd.credentials = ["--cacert", server, "--cert", client, "--key", clientKey];
  await etcd.add();
  etcd.start();
  await etcd.ready();
  for (const command of [
    "user add root:root-password",
    "user grant-role root root",
    "role add seller",
    "role grant-permission seller readwrite usher/ --prefix",
    "user add usher:open-sesame",
    "user grant-role usher seller",
    "auth enable",
  ]) {
    await etcd.control(...command.split(" "));
  }
  const trust = ["--etcd-ca", server];
  const certificate = ["--etcd-certificate", client, "--etcd-key", clientKey];
  const user = (word) => [
    "--etcd-user",
    "usher",
    "--etcd-password-file",
    cluster.file(word, `${word} \r\n \r\n`),
  ];
  const launch = async (...flags) => {
    const engine = await cluster.addEngine({ flags });
    engine.launch();
    return engine;
  };

  const guesser = await launch(...trust, ...certificate, ...user("guess"));
  assert.match(await refusalOf(guesser.process), /invalid user ID or password/);
  const stranger = await launch(...trust, ...user("open-sesame"));
  await stranger.process.printed(/etcd: 127\.0\.0\.1:\d+: /);
  await stranger.kill();
  assert.doesNotMatch(stranger.process.errors, /listening on/);

  const first = await launch(...trust, ...certificate, ...user("open-sesame"));
  await cluster.leader();
  const second = await launch(...first.flags);
  await openGala(first);
  await lock(first, "li", "A-1");
  await second.caughtUp();
  etcd.credentials.push("--user", "usher:open-sesame");
  await logIsTrimmed(cluster);
  await first.stop();
  await assertTaken(await cluster.leader(), "A-1");
  assert.doesNotMatch(first.process.errors, /denied|open-sesame/);
});
