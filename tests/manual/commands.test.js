// Runs each page's `sh` blocks in order, in a trial folder, as a reader would.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { freeAddress } from "../support/stand_in.js";
import { Usher, example, executable } from "../support/usher.js";

const docs = new URL("../../docs/", import.meta.url);
const textOf = (page) => readFileSync(new URL(page, docs), "utf8");
const blocksOf = (page) => [...textOf(page).matchAll(/```sh\n(.*?)```/gs)].map(([, text]) => text);

const DEFAULT_PORTS = { serve: 7400, web: 7480, "stand-in": 7490 };
const PRELUDE = `trap 'kill $(jobs -p) 2> /dev/null || true; wait' EXIT
trap exit TERM
export USHER_SERVER=127.0.0.1:7400
listening() {
  until grep -qs 'listening on' $1; do kill -0 $! || { cat $1 >&2; exit 1; }; sleep 0.02; done
}`;

/** Moves every server to a free port, and waits for it in place of sleeping. */
async function onFreePorts(script) {
  script = script
    .replace(/^sleep 1\n/gm, "")
    .replace(/(usher (serve|web|stand-in)\b.*) &$/gm, (_, line, command, at) => {
      const address = `127.0.0.1:${DEFAULT_PORTS[command]}`;
      return `${line} --listen ${address} &> ${at}.log & listening ${at}.log`;
    });
  const free = new Map();
  const used = new Set();
  for (const address of new Set(script.match(/127\.0\.0\.1:\d+/g))) {
    do free.set(address, await freeAddress());
    while (used.has(free.get(address)));
    used.add(free.get(address));
  }
  return script.replace(/127\.0\.0\.1:\d+/g, (address) => free.get(address));
}

/** Gives what it printed, and a reader of the files that it left. Reference pages get a server. */
async function run(t, page, edit = (script) => script) {
  const usher = new Usher();
  t.after(() => usher.stop());
  symlinkSync(example(""), join(usher.folder, "examples"));
  const server = page.startsWith("guide/") ? "" : "usher serve --data data &";
  const script = await onFreePorts([PRELUDE, server, edit(blocksOf(page).join(""))].join("\n"));
  const { stdout } = await promisify(execFile)(
    "bash",
    ["--norc", "-euo", "pipefail", "-c", script],
    {
      cwd: usher.folder,
      env: { PATH: `${dirname(executable)}:${process.env.PATH}` },
      timeout: 120_000,
    },
  );
  const file = (name) => readFileSync(join(usher.folder, name), "utf8");
  return { stdout, file, json: (name) => JSON.parse(file(name)) };
}

/** The cells of the table that begins so, without its head and its last column. */
function tableOf(page, head) {
  const text = textOf(page);
  const [table] = text.slice(text.indexOf(head)).split("\n\n");
  return table
    .split("\n")
    .slice(2)
    .map((row) => row.split(/ *\| */).slice(1, -2));
}

/** What some pages must achieve, beyond running without an error. */
const OUTCOMES = {
  async "guide/first-sale.md"(t, page) {
    const { stdout } = await run(t, page);
    assert.match(stdout, /refused: A-2 is taken/);
    assert.match(stdout, /^ *A +# # /m);
  },

  async "guide/cinema.md"(t, page) {
    // The day is in a zone where it is about noon, so that it cannot run past midnight.
    const ahead = 12 - new Date().getUTCHours();
    const zone = `Etc/GMT${ahead > 0 ? "-" : "+"}${Math.abs(ahead)}`;
    const reports = `usher report sales --json > sales.json
      usher report payments --date "$today" --zone ${zone} --json > payments.json\n`;
    const today = `today=${new Date().toISOString().slice(0, 10)}\n`;
    const { stdout, file, json } = await run(
      t,
      page,
      (script) => today + script.replace("usher report sales\n", (line) => line + reports),
    );
    const [sales, payments] = [json("sales.json"), json("payments.json")];
    assert.deepEqual(
      sales.lines.map(({ showing, kind, category, type, sold, takings }) =>
        [showing, kind, category, type, sold, takings].map((cell) => String(cell ?? "")),
      ),
      tableOf(page, "| Showing | Kind |"),
    );
    assert.deepEqual(
      [
        ...payments.methods.map((sum) => [sum.method, sum.payments]),
        ["refunds", payments.totals[0].refunds_made],
        ["takings", sales.totals[0].takings],
      ],
      tableOf(page, "| Sum | Amount |"),
    );
    assert.equal(file("codes.txt").match(/^GIFT\w{12}$/gm).length, 5000);
    assert.match(stdout, /state +offered/);
  },

  async "guide/payments.md"(t, page) {
    const { stdout } = await run(t, page);
    const { payments, refunds } = JSON.parse(/\{[^{]*"payments".*\}/.exec(stdout)[0]);
    assert.deepEqual(
      [...payments, ...refunds].map(({ state, amount }) => [state, amount]),
      [
        ["paid", 9000],
        ["succeeded", 9000],
      ],
    );
  },

  async "guide/shop.md"(t, page) {
    const { stdout, file, json } = await run(
      t,
      page,
      (script) => `${script}usher orders --json > orders.json`,
    );
    assert.deepEqual(
      json("orders.json").orders.map(({ buyer, state, paid }) => [buyer, state, paid]),
      [["li", "sold", "90.00"]],
    );
    assert.match(file("ticket.svg"), /<svg /);
    assert.match(stdout, /^order_sold$/m);
  },

  async "reference/payments.md"(t, page) {
    assert.match((await run(t, page)).stdout, /"result":"sold"/);
  },
};

const pages = readdirSync(docs, { recursive: true }).filter((name) => name.endsWith(".md"));
for (const page of new Set([
  ...Object.keys(OUTCOMES),
  ...pages.filter((page) => blocksOf(page).length),
])) {
  test(`the commands of ${page} work`, (t) => (OUTCOMES[page] ?? run)(t, page));
}
