// Every page says the same in both languages, and never makes markup out of a string.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const folder = new URL("../../web/pages/", import.meta.url);
const scripts = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".js"));

// What the pages choose their language by.
globalThis.location = { search: "" };
globalThis.navigator ??= { languages: [] };

/** The names that a text has a place for. */
const placesIn = (text) => [...new Set(text.match(/\{\w+\}/g))].sort();

test("each catalogue has the same keys and values in English and Chinese", async () => {
  const catalogues = scripts.filter((name) => name.endsWith("messages.js"));
  assert.ok(catalogues.length > 0);
  for (const name of catalogues) {
    const { t, default: part } = await import(new URL(name, folder));
    // Only English has singular forms.
    const rows = Object.entries(part ?? t.catalogue).filter(([key]) => !key.endsWith(".one"));
    for (const [key, [en, zh]] of rows) {
      assert.ok(en && zh, `${name}: ${key} lacks a language`);
      assert.deepEqual([name, key, placesIn(zh)], [name, key, placesIn(en)]);
    }
  }
});

test("staff have words of their own for each refusal, which need no English detail", async () => {
  const { default: staff } = await import(new URL("staff/refusal-messages.js", folder));
  const { t: buyers } = await import(new URL("lib/refusal-messages.js", folder));
  const reference = readFileSync(new URL("../../docs/reference/operations.md", folder), "utf8");
  const rows = reference.split("## Statuses")[1].matchAll(/^\| \d+ \| `(\w+)`/gm);
  const statuses = [...rows].map(([, status]) => status);
  assert.ok(statuses.includes("seat_taken"));
  // The gateway deals with these itself, or they are of routes that no page uses.
  const neverMet =
    /^(ok|wait|timed_out|slow_reader|tls_required|not_leader|no_quorum|wrong_shard)$|frame|^unsupported_|_operation|^history_|_cursor|^unauthorized\./;
  const lacking = [...statuses, ...Object.keys(buyers.catalogue)].filter(
    (key) => !neverMet.test(key) && !staff[`refusal.${key}`],
  );
  assert.deepEqual(lacking, []);
  for (const text of Object.values(staff).flat()) assert.doesNotMatch(text, /^.*\{detail\}/);
});

test("no script parses a string as HTML", () => {
  const parses = /innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|srcdoc/;
  const guilty = scripts.filter((name) => parses.test(readFileSync(new URL(name, folder), "utf8")));
  assert.deepEqual(guilty, []);
});
