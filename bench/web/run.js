// The benchmark behind scripts/bench-web.

import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import { Usher } from "../../tests/support/usher.js";
import { measureWatchers } from "./watchers.js";

const usual = { seconds: 10, watchers: 2000, seats: 100_000, rate: 1000 };
const { values } = parseArgs({
  options: Object.fromEntries(Object.keys(usual).map((name) => [name, { type: "string" }])),
});
const { seconds, watchers, seats, rate } = Object.fromEntries(
  Object.entries({ ...usual, ...values }).map(([name, value]) => [name, Number(value)]),
);
if (
  ![seconds, watchers, seats, rate].every((one) => Number.isInteger(one) && one > 0) ||
  seats % 100 !== 0
) {
  throw new Error("give whole numbers above 0, and --seats in hundreds");
}

const connections = 50;
// There are seats for this rate. Past it requests would be refused, and counted as failed.
const mostLocksPerSecond = 50_000;
const agent = new Agent({ keepAlive: true, maxSockets: connections });

/** Sends JSON, and gives the reply's or throws. It costs a fraction of what fetch does. */
async function send(method, url, token, body = {}) {
  const headers = {
    "content-type": "application/json",
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const [response] = await once(
    request(url, { method, agent, headers }).end(JSON.stringify(body)),
    "response",
  );
  const reply = await text(response);
  if (response.statusCode !== 200) throw new Error(`${method} ${url}: ${reply}`);
  return JSON.parse(reply);
}

/** @param {number} index */
const seatParts = (index) => [Math.floor(index / 100) + 1, (index % 100) + 1];

const usher = await Usher.start({ tokens: true });
try {
  const { admin, sales } = usher.tokens;
  const startWeb = () =>
    usher.web(["--guests", "--rate-limit", "0", "--max-connections-per-address", "10000"], {
      USHER_TOKEN: sales,
      USHER_JWT_SECRET: randomBytes(32).toString("hex"),
    });
  const web = await startWeb();
  const plan = Array.from({ length: seats }, (_, index) => seatParts(index).join(","));
  await send("PUT", `${web.url}/v1/plans/stadium`, admin, { file: `row,seat\n${plan.join("\n")}` });
  const addShowing = (name) =>
    send("PUT", `${web.url}/v1/showings/${name}`, admin, {
      plan: "stadium",
      starts_at: "2099-01-01T20:00Z",
    });

  const lockThroughHttp = async (prefix, tokens) => {
    for (let at = 0; at * seats < 2 * mostLocksPerSecond * seconds; at++)
      await addShowing(`${prefix}-${at}`);
    const script = fileURLToPath(new URL("lock.lua", import.meta.url));
    const words = [
      "-t1",
      `-c${connections}`,
      `-d${seconds}s`,
      "--timeout",
      "10s",
      "-s",
      script,
      web.url,
      "--",
      prefix,
      seats,
      usher.file(prefix, tokens.join("\n")),
    ];
    const result = JSON.parse(
      /\{.*\}/.exec(execFileSync("wrk", words.map(String), { encoding: "utf8" })),
    );
    if (result.failed > 0) throw new Error(`${result.failed} of ${result.requests} locks failed`);
    return result;
  };
  const report = (way, { per_second, p50_ms, p99_ms }) =>
    console.log(
      `| ${way} | ${per_second.toLocaleString("en")} | ${p50_ms.toFixed(1)} | ${p99_ms.toFixed(1)} |`,
    );

  console.log(
    `Locks of two seats, on ${connections} connections with one request in flight each\n`,
  );
  console.log("| Through | Locks/s | p50, ms | p99, ms |\n|---|---|---|---|");
  report(
    "The binary protocol",
    await usher.ok("load", "single", "--seats", seats, "--requests", 20_000 * seconds),
  );
  report("HTTP, with a sales token", await lockThroughHttp("sales", [sales]));
  const guests = await Promise.all(
    Array.from({ length: 1000 }, () => send("POST", `${web.url}/v1/guests`)),
  );
  report(
    "HTTP, with buyers' JWTs",
    await lockThroughHttp(
      "buyers",
      guests.map(({ token }) => token),
    ),
  );

  // The watchers have a gateway to themselves, so that its CPU and memory are theirs.
  await addShowing("watched");
  const lock = (index) =>
    send("POST", `${web.url}/v1/orders`, sales, {
      showings: ["watched"],
      seats: [seatParts(index).join("-")],
      buyer: `buyer-${index}`,
    });
  const shape = { showing: "watched", watchers, rate, locks: Math.min(seats, rate * seconds) };
  const { dropped, locksPerSecond, cpuPercent, mib, lagMs } = await measureWatchers(
    await startWeb(),
    shape,
    lock,
  );
  console.log(
    `\n${watchers} watchers of ${seats} seats, of which ${locksPerSecond} are locked a second\n`,
  );
  console.log(
    "| Gateway CPU | Its memory, before and with them | Lag p50, p99, max | Dropped |\n|---|---|---|---|",
  );
  console.log(
    `| ${cpuPercent}% of a core | ${mib.join(", ")} MiB | ${lagMs.join(", ")} ms | ${dropped} |`,
  );
} finally {
  agent.destroy();
  await usher.stop();
}
