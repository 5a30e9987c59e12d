// The body of scripts/cluster.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Cluster } from "../../tests/support/cluster.js";

const [program, ...args] = process.argv.slice(2);
let isStopping = false;
let command;
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => {
    isStopping = true;
    command?.kill(signal);
  });
}

/** @param {Cluster} cluster */
async function runCommand({ address, etcd }) {
  const env = { ...process.env, USHER_SERVER: address, ETCDCTL_ENDPOINTS: etcd.endpoints };
  command = spawn(program, args, { env, stdio: "inherit" });
  const [code] = await once(command, "close");
  process.exitCode = code ?? 1;
}

/**
 * Passes on the engines' logs, and starts again whatever the user kills.
 * @param {Cluster} cluster
 */
async function supervise({ address, etcd, engines, folder }) {
  for (const { name, address, process } of [...etcd.members, ...engines]) {
    console.log(`${name.padEnd(9)} ${address}  process ${process.pid}`);
  }
  console.log(`\nexport USHER_SERVER=${address}\n`);
  console.log(`The data is in ${folder}. Kill a process to see a failover: it is started again`);
  console.log("after five seconds. Ctrl-C stops everything and removes the data.\n");
  const restartAt = new Map();
  for (; !isStopping; await sleep(100)) {
    for (const each of [...etcd.members, ...engines]) {
      const isEngine = engines.includes(each);
      const lines = each.process.errors.split("\n");
      each.process.errors = lines.pop();
      if (isEngine) for (const line of lines) console.log(`${each.name}: ${line}`);
      if (each.process.exit === undefined) continue;
      if (!restartAt.has(each)) restartAt.set(each, Date.now() + 5000);
      if (Date.now() < restartAt.get(each)) continue;
      restartAt.delete(each);
      if (isEngine) each.launch();
      else etcd.start([each]);
      console.log(`${each.name} is started again as process ${each.process.pid}`);
    }
  }
}

let cluster;
try {
  cluster = await Cluster.start({ members: 3, engines: 2 });
  if (!isStopping) await (program ? runCommand(cluster) : supervise(cluster));
} catch (error) {
  if (!isStopping) console.error(`cluster: ${error.message}`);
  process.exitCode = 1;
} finally {
  await cluster?.stop();
}
