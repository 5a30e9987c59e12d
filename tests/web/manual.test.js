import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";

import { openServer } from "./shop.js";

test("the sale in docs/http.md works as it is printed", async (t) => {
  const root = new URL("../..", import.meta.url);
  const manual = readFileSync(new URL("docs/http.md", root), "utf8");
  const [, script] = /## A sale with curl\n.*?```sh\n(.*?)```/s.exec(manual);
  const usher = await openServer(t);
  const web = await usher.web(["--guests"], { USHER_TOKEN: usher.tokens.sales });

  const { stdout } = await promisify(execFile)(
    "bash",
    ["-euo", "pipefail", "-c", script.replace("http://127.0.0.1:7480", web.url)],
    {
      cwd: root,
      env: { PATH: process.env.PATH, ADMIN: usher.tokens.admin, SALES: usher.tokens.sales },
      timeout: 60_000,
    },
  );

  assert.doesNotMatch(stdout, /urn:usher:/);
  assert.match(stdout, /<svg /);
  const { orders } = await usher.ok("orders");
  assert.deepEqual(
    orders.map(({ state, paid }) => [state, paid]),
    [["sold", "90.00"]],
  );
  const { tickets } = await usher.ok("tickets", orders[0].order);
  assert.deepEqual(
    tickets.map((ticket) => ticket.scanned_at !== null),
    [true, false],
  );
});
