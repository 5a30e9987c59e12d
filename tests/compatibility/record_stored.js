// Has a release sell on a real etcd, and keeps what it stored and what it then answered.
//
//   USHER_EXECUTABLE=/usr/bin/usher node tests/compatibility/record_stored.js FOLDER

import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Cluster } from "../support/cluster.js";
import { Usher } from "../support/usher.js";

const kBlockBytes = 4096;
const id = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;
const words = (command) => command.split(" ");

// No answer to these depends on the day: the showings are far off, and the archived one's refunds
// are still due.
const questions = [
  "showing list",
  "orders",
  "refunds --all",
  "events",
  "report orders",
  ...["wx-1", "wx-2", "wx-3", "wx-4"].map((payment) => `payment ${payment}`),
  ...[1, 3, 4].map((order) => `tickets ${id(order)}`),
  `sell ${id(2)} --payment wx-2 --amount 125.00 --currency CNY`,
];

async function play(at, commands) {
  for (const command of commands) await at.ok(...words(command));
}

function saveLines(path, objects) {
  writeFileSync(path, objects.map((object) => `${JSON.stringify(object)}\n`).join(""));
}

async function saveAnswers(at, path) {
  const answers = [];
  for (const question of questions) {
    const answer = await at.ok(...words(question));
    // A report's cursor holds the time at which it was made.
    delete answer.cursor;
    answers.push({ question, answer });
  }
  saveLines(path, answers);
}

/** Without the zeros with which a server fills its segments ahead of time. */
function saveFolder(from, to) {
  mkdirSync(to);
  for (const name of readdirSync(from).filter((each) => !each.endsWith(".tmp"))) {
    const bytes = readFileSync(join(from, name));
    const used = Math.ceil((bytes.findLastIndex(Boolean) + 1) / kBlockBytes) * kBlockBytes;
    writeFileSync(join(to, name), name.endsWith(".log") ? bytes.subarray(0, used) : bytes);
  }
}

async function record(cluster, alone, folder) {
  const [engine] = cluster.engines;
  await cluster.ok("plan", "import", "hall", cluster.file("hall.txt", "A: oooo\nB: oooo\n"));
  const sale = "--plan hall --price 45 --currency CNY --starts";
  await play(cluster, [
    `showing create friday ${sale} 2099-01-02T20:00Z`,
    `showing create saturday ${sale} 2099-01-03T20:00Z`,
    `lock friday --buyer li --seats A-1,A-2,A-3 --adjust coupon=-10 --order ${id(1)}`,
    `sell ${id(1)} --payment wx-1 --amount 125`,
    `refund ${id(1)} --seats A-3 --refund ${id(11)}`,
    `lock saturday --buyer wu --seats A-1,A-2,A-3 --adjust coupon=-10 --order ${id(2)}`,
    `sell ${id(2)} --payment wx-2 --amount 125`,
    `refund ${id(2)} --seats A-1 --refund ${id(12)}`,
    `tickets ${id(1)}`,
    "showing cancel saturday",
    "showing archive saturday",
    "snapshot",
    `book friday --buyer mo --seats B-1,B-2 --adjust fee=3 --order ${id(3)} --payment wx-3 --amount 93`,
  ]);
  // The folder is kept as it is now, so that the rest is in etcd alone.
  await engine.stop();
  saveFolder(engine.folder, join(folder, "shard"));
  await engine.start();
  await cluster.leader();
  await play(cluster, [
    `lock friday --buyer ana --seats B-3,B-4 --adjust coupon=-20 --order ${id(4)}`,
    `sell ${id(4)} --payment wx-4 --amount 70`,
    `refunds settle ${id(11)}`,
  ]);
  await saveAnswers(cluster, join(folder, "shard.jsonl"));

  await cluster.ok("backup", join(folder, "backup"));
  cpSync(join(folder, "backup"), join(alone.folder, "data"), { recursive: true });
  await alone.serve();
  await saveAnswers(alone, join(folder, "backup.jsonl"));

  await engine.stop();
  const { kvs } = JSON.parse(await cluster.etcd.control("get", "usher/", "--prefix"));
  const keys = kvs.map(({ key, value }) => ({ key: atob(key), value }));
  // Nothing answers at a recorded engine's address.
  saveLines(
    join(folder, "etcd.jsonl"),
    keys.filter(({ key }) => !key.startsWith("usher/map/engines/")),
  );
}

// A release's recording is never replaced.
mkdirSync(process.argv[2]);
const cluster = await Cluster.start({ engines: 1 });
const alone = new Usher();
try {
  await record(cluster, alone, process.argv[2]);
} finally {
  await Promise.all([cluster.stop(), alone.stop()]);
}
