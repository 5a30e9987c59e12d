// The alert rules and the Grafana dashboard, against promtool and real engines.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Cluster } from "../support/cluster.js";
import { Usher } from "../support/usher.js";

const shipped = (name) =>
  fileURLToPath(new URL(`../../packaging/monitoring/${name}`, import.meta.url));
const rules = readFileSync(shipped("alerts.yml"), "utf8");
const dashboard = readFileSync(shipped("grafana-dashboard.json"), "utf8");

const scratch = new Usher();
after(() => scratch.stop());

/** JSON is YAML, so `content` can be any of promtool's files. */
function promtool(words, content) {
  const file = scratch.file("input.yml", JSON.stringify(content));
  const { status, stdout, stderr } = spawnSync("promtool", [...words, file], { encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
}

const replies = (le) => `usher_request_duration_seconds_bucket{le="${le}"}`;
const journal = 'usher_ring_depth{stage="journal"}';
const errors = 'usher_requests_total{status="internal_error"}';

// A busy leader that is close to every threshold. "5+2" starts at 5 and adds 2 each minute.
const healthy = {
  up: "1",
  usher_start_time_seconds: "1000",
  usher_leading: "1",
  usher_etcd_out_of_space: "0",
  usher_etcd_unreachable: "0",
  [journal]: "1",
  usher_sequence: "100+10",
  usher_at_capacity: "0",
  usher_disk_low: "0",
  'usher_requests_total{status="seat_taken"}': "1+50",
  usher_promised_memory_bytes: "79",
  usher_memory_limit_bytes: "100",
  usher_connections: "79",
  usher_connection_limit: "100",
  [replies(0.1)]: "0+995",
  [replies(1)]: "0+1000",
  [replies("+Inf")]: "0+1000",
  usher_snapshot_age_seconds: "3500",
  usher_snapshot_sequence: "100",
  usher_clock_skew_seconds: "-4",
  usher_payment_alerts: "0",
  usher_refunds_due: "3",
};

// The alert, the minute by which it fires, and what is wrong.
const troubles = [
  ["UsherDown", 1, { up: "0" }],
  ["UsherRestarting", 3, { usher_start_time_seconds: "1000+60" }],
  ["UsherNoLeader", 1, { usher_leading: "0" }],
  ["UsherEtcdOutOfSpace", 0, { usher_etcd_out_of_space: "1" }],
  ["UsherEtcdUnreachable", 1, { usher_etcd_unreachable: "1" }],
  ["UsherJournalStuck", 1, { usher_sequence: "100" }],
  ["UsherRefusingOrders", 0, { usher_at_capacity: "1" }],
  ["UsherDiskLow", 0, { usher_disk_low: "1" }],
  ["UsherInternalErrors", 0, { [errors]: "1" }],
  ["UsherInternalErrors", 20, { [errors]: "1x19 2" }],
  ["UsherMemoryHigh", 5, { usher_promised_memory_bytes: "81" }],
  ["UsherConnectionsHigh", 5, { usher_connections: "81" }],
  ["UsherSlowReplies", 6, { [replies(0.1)]: "0+980" }],
  ["UsherSnapshotsBehind", 15, { usher_snapshot_age_seconds: "3700", usher_sequence: "101+1" }],
  ["UsherClockSkew", 10, { usher_clock_skew_seconds: "-6" }],
  ["UsherPaymentAlerts", 0, { usher_payment_alerts: "1" }],
  ["UsherRefundsUnsettled", 24 * 60, {}],
];

/** A case for promtool: at `minute`, engines that differ so from `healthy` raise just `alerts`. */
function story(name, minute, engines, alerts = []) {
  const input_series = engines.flatMap((changes, index) =>
    Object.entries({ ...healthy, ...changes }).map(([series, values]) => {
      const [metric, label] = series.split(/[{}]/);
      const labels = ['job="usher"', `instance="db${index}"`, label].filter(Boolean);
      if (!values.includes(" ")) values += `${values.includes("+") ? "" : "+0"}x${minute + 1}`;
      return { series: `${metric}{${labels}}`, values };
    }),
  );
  const firing = {
    expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
    eval_time: `${minute}m`,
    exp_samples: alerts.map((alert) => ({ labels: `{alertname="${alert}"}`, value: 1 })),
  };
  return { name, interval: "1m", input_series, promql_expr_test: [firing] };
}

test("each alert fires for its own trouble alone, and says what to do", () => {
  const alerts = rules.split("- alert: ").slice(1);
  for (const alert of alerts) assert.match(alert, /severity: .*summary: .*action: /s);
  assert.deepEqual(
    alerts.map((alert) => alert.split("\n")[0]),
    [...new Set(troubles.map(([alert]) => alert))],
  );
  const idle = { [journal]: "0", usher_sequence: "100", usher_snapshot_age_seconds: "9000" };
  promtool(["test", "rules"], {
    rule_files: [shipped("alerts.yml")],
    evaluation_interval: "1m",
    tests: [
      ...troubles.map(([alert, minute, changes]) => story(alert, minute, [changes], [alert])),
      story("healthy", 30, [{}]),
      story("idle", 30, [idle]),
      story("no memory limit", 30, [{ usher_memory_limit_bytes: "0" }]),
      story("one restart", 5, [{ usher_start_time_seconds: "1000 2000x5" }]),
      story("an old error", 30, [{ [errors]: "1" }]),
      story("a standby", 30, [{}, { usher_leading: "0", usher_payment_alerts: "1" }]),
    ],
  });
});

test("the dashboard's queries are valid", () => {
  const queries = JSON.parse(dashboard).panels.flatMap((panel) => panel.targets);
  assert.ok(queries.length > 0);
  const recorded = queries.map(({ expr }, index) => ({
    record: `query${index}`,
    expr: expr.replaceAll("$__rate_interval", "1m"),
  }));
  promtool(["check", "rules"], { groups: [{ name: "dashboard", rules: recorded }] });
});

test("a real shard gives every metric that the rules and the dashboard name", async (t) => {
  const cluster = await Cluster.start({ engines: 1, flags: ["--metrics", "127.0.0.1:0"] });
  t.after(() => cluster.stop());
  const [, url] = await cluster.engines[0].process.printed(/metrics are at (http:\S+?:\d+)\D/);
  const page = await (await fetch(`${url}/metrics`)).text();
  const given = new Set(page.match(/^usher_\w+/gm));
  for (const text of [rules, dashboard]) {
    const missing = text.match(/\busher_\w+/g).filter((name) => !given.has(name));
    assert.deepEqual(missing, []);
  }
});
