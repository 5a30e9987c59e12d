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

test("no script parses a string as HTML", () => {
  const parses = /innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|srcdoc/;
  const guilty = scripts.filter((name) => parses.test(readFileSync(new URL(name, folder), "utf8")));
  assert.deepEqual(guilty, []);
});
