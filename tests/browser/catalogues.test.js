// Every page says the same in both languages, and never makes markup out of a string.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const folder = new URL("../../web/pages/", import.meta.url);
const scripts = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".js"));

/** The names that each text has a place for. Only English has singular forms. */
const outline = (texts) =>
  Object.fromEntries(
    Object.entries(texts)
      .filter(([key]) => !key.endsWith(".one"))
      .map(([key, text]) => [key, [...new Set(text.match(/\{\w+\}/g))].sort()]),
  );

test("each catalogue has the same keys and values in English and Chinese", async () => {
  const catalogues = scripts.filter((name) => name.endsWith("messages.js"));
  assert.ok(catalogues.length > 0);
  for (const name of catalogues) {
    const { en, zh } = (await import(new URL(name, folder))).default;
    assert.deepEqual({ name, ...outline(zh) }, { name, ...outline(en) });
  }
});

test("no script parses a string as HTML", () => {
  const parses = /innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|srcdoc/;
  const guilty = scripts.filter((name) => parses.test(readFileSync(new URL(name, folder), "utf8")));
  assert.deepEqual(guilty, []);
});
