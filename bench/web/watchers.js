// Many clients that watch one showing while its seats are locked at a steady rate.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

import { until } from "../../tests/support/usher.js";

const tickMs = 10;

/** @param {number} pid */
function usage(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ");
  const ticksPerSecond = Number(execFileSync("getconf", ["CLK_TCK"]));
  const [, residentKib] = /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"));
  return {
    at: performance.now(),
    cpuMs: ((Number(fields[13]) + Number(fields[14])) / ticksPerSecond) * 1000,
    mib: Math.round(residentKib / 1024),
  };
}

/**
 * Notes when each event's count of locked seats arrives. Parsing every event in full would make
 * this process the slowest part.
 * @param {string} url
 * @param {string} showing
 */
function watch(url, showing) {
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  const watcher = { socket, arrivals: [] };
  let rest = "";
  socket.setEncoding("latin1").on("error", () => socket.destroy());
  socket.on("data", (text) => {
    const events = (rest + text).split("\n\n");
    rest = events.pop();
    for (const event of events) {
      const locked = /"locked":(\d+)/.exec(event);
      if (locked) watcher.arrivals.push({ locked: Number(locked[1]), at: performance.now() });
    }
  });
  socket.write(`GET /v1/showings/${showing}/stream HTTP/1.1\r\nHost: bench\r\n\r\n`);
  return watcher;
}

/**
 * The lag of an event is counted from the grant of the oldest lock that it is the first to show.
 * @param {{url: string, pid: number}} web
 * @param {{showing: string, watchers: number, locks: number, rate: number}} shape
 * @param {(seat: number) => Promise<void>} lock
 */
export async function measureWatchers(web, { showing, watchers, locks, rate }, lock) {
  const alone = usage(web.pid);
  const everyone = [];
  while (everyone.length < watchers) {
    const wave = Array.from({ length: Math.min(500, watchers - everyone.length) }, () =>
      watch(web.url, showing),
    );
    await until(() => wave.every(({ arrivals }) => arrivals.length > 0), "the first maps");
    everyone.push(...wave);
  }

  const before = usage(web.pid);
  const grantedAt = [];
  const sent = [];
  while (sent.length < locks) {
    const due = Math.min(locks, ((performance.now() - before.at) * rate) / 1000);
    while (sent.length < due)
      sent.push(lock(sent.length).then(() => grantedAt.push(performance.now())));
    await sleep(tickMs);
  }
  await Promise.all(sent);
  const isCurrent = ({ arrivals }) => arrivals.at(-1).locked === locks;
  await until(
    () => everyone.every((one) => isCurrent(one) || one.socket.destroyed),
    "the last change",
  );
  const after = usage(web.pid);
  for (const { socket } of everyone) socket.destroy();

  const lags = Float64Array.from(
    everyone.flatMap(({ arrivals }) =>
      arrivals.slice(1).map(({ at }, before) => at - grantedAt[arrivals[before].locked]),
    ),
  ).sort();
  const lag = (share) => Math.round(lags[Math.floor(share * (lags.length - 1))]);
  return {
    dropped: everyone.filter((one) => !isCurrent(one)).length,
    locksPerSecond: Math.round((locks * 1000) / (grantedAt.at(-1) - before.at)),
    cpuPercent: Math.round((100 * (after.cpuMs - before.cpuMs)) / (after.at - before.at)),
    mib: [alone.mib, after.mib],
    lagMs: [lag(0.5), lag(0.99), lag(1)],
  };
}
