// Pipelined locks through each client, by way of the suite's adapters. scripts/bench-clients runs it.

import { Adapter, languages } from "../../tests/clients/driver/adapter.js";
import { Usher } from "../../tests/support/usher.js";

const window = 1024;
const warmUpLocks = 400_000;
const secondsPerTurn = 1.5;
const leastLocks = 2000;
// The server keeps them all in memory.
const mostLocks = 200_000;
const seats = Array.from({ length: 20_000 }, (_, at) => `S${at}`);

/**
 * @typedef {object} Runner
 * @property {string} name
 * @property {(locks: number) => Promise<number>} run Makes about so many locks, and gives their rate.
 * @property {number[]} rates Of its turns so far.
 */

/** @param {number[]} values */
function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @param {Usher} usher @returns {Runner} */
function loadCommand(usher) {
  const pace = ["--connections", 1, "--in-flight", window];
  const run = async (/** @type {number} */ locks) =>
    (await usher.ok("load", "grant", ...pace, "--requests", locks)).per_second;
  return { name: "usher load", run, rates: [] };
}

/** @param {Usher} usher @param {Adapter} adapter @returns {Promise<Runner>} */
async function library(usher, adapter) {
  const name = adapter.language;
  await adapter.ask({ do: "open", client: name, servers: [usher.address], timeout_ms: 60_000 });
  let made = 0;
  const run = async (/** @type {number} */ locks) => {
    const showings = Array.from({ length: Math.ceil(locks / seats.length) }, () => name + ++made);
    for (const showing of showings) {
      await usher.ok("showing", "create", showing, "--plan", "hall", "--starts=2099-01-01T19:00Z");
    }
    const load = { showings, seats: seats.slice(0, locks / showings.length), window };
    const result = await adapter.ask({ do: "load", client: name, buyer: showings[0], ...load });
    // The server's count, and not only the client's word.
    let locked = 0;
    for (const showing of showings) locked += (await usher.ok("showing", "show", showing)).locked;
    if (result.locked !== locked || locked !== showings.length * load.seats.length) {
      throw new Error(`${name} locked ${locked} seats, and says ${JSON.stringify(result)}`);
    }
    return locked / result.seconds;
  };
  return { name, run, rates: [] };
}

/** Sizes the turn by the runner's last, and gives its locks. @param {Runner} runner */
async function takeTurn({ run, rates }) {
  const wanted = Math.round((rates.at(-1) ?? 0) * secondsPerTurn);
  const locks = Math.min(Math.max(wanted, leastLocks), mostLocks);
  rates.push(await run(locks));
  return locks;
}

/** @param {Runner} runner */
async function warmUp(runner) {
  // The others need only find the size of their turns.
  const hasJit = ["java", "node"].includes(runner.name);
  let locks = 0;
  while (runner.rates.length < 2 || (hasJit && locks < warmUpLocks)) {
    locks += await takeTurn(runner);
  }
}

/** @param {Runner[]} runners @param {number} rounds */
async function takeTurns(runners, rounds) {
  for (const runner of runners) await warmUp(runner);
  for (let round = 0; round < rounds; ++round) {
    for (const runner of round % 2 ? [...runners].reverse() : runners) await takeTurn(runner);
  }
  for (const runner of runners) runner.rates = runner.rates.slice(-rounds);
}

/** @param {Runner[]} runners */
function printTable(runners) {
  const count = (/** @type {number} */ rate) => Math.round(rate).toLocaleString("en");
  const baselines = runners.filter(({ name }) => name === "cpp" || name === "usher load");
  const titles = ["Locks/s", "Slowest", "Fastest", ...baselines.map(({ name }) => `To ${name}`)];
  console.log(`| Client | ${titles.join(" | ")} |\n|---|${"--:|".repeat(titles.length)}`);
  for (const { name, rates } of runners) {
    const figures = [median(rates), Math.min(...rates), Math.max(...rates)].map(count);
    const ratios = baselines.map((base) => median(rates) / median(base.rates));
    console.log(
      `| ${[name, ...figures, ...ratios.map((it) => `${it.toFixed(2)}×`)].join(" | ")} |`,
    );
  }
}

const rounds = Number(process.argv[2] ?? 5);
if (!Number.isInteger(rounds) || rounds < 1 || rounds > 15) {
  console.error("usage: scripts/bench-clients [ROUNDS], with 1 to 15 rounds");
  process.exit(2);
}
const flags = "--memory-limit 0 --burst-time 1m --snapshot-every 0s --snapshot-after-bytes 0";
const usher = await Usher.start({ flags: flags.split(" ") });
const adapters = languages.map((language) => new Adapter(language));
try {
  const rows = seats.map((id, at) => `${id},R${Math.floor(at / 100)},${(at % 100) + 1}`);
  await usher.ok(
    "plan",
    "import",
    "hall",
    usher.file("hall.csv", `id,row,seat\n${rows.join("\n")}`),
  );
  const libraries = await Promise.all(adapters.map((adapter) => library(usher, adapter)));
  const runners = [loadCommand(usher), ...libraries];
  await takeTurns(runners, rounds);
  printTable(runners);
} finally {
  for (const adapter of adapters) adapter.stop();
  await usher.stop();
}
