// An etcd that is down, full, or guarded.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { Cluster } from "../support/cluster.js";
import { Etcd } from "../support/etcd.js";
import { until } from "../support/usher.js";
import {
  assertTaken,
  lock,
  logIsTrimmed,
  openGala,
  refusalOf,
  startCluster,
} from "./box_office.js";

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
