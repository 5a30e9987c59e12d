// The same cases in every language. README.md describes them, and the adapters.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Adapter, allLanguages, languages } from "./driver/adapter.js";
import { checkEveryField } from "./driver/every_field.js";
import { checkFailover } from "./driver/failover.js";
import { operationOf, Run } from "./driver/run.js";
import { namesOf, operations } from "./driver/schema.js";
import { Servers } from "./driver/servers.js";

const folder = new URL("cases/", import.meta.url);
const cases = readdirSync(folder).flatMap((file) =>
  Object.entries(JSON.parse(readFileSync(new URL(file, folder), "utf8"))).map(([name, rest]) => ({
    name: `${file.replace(".json", "")}: ${name}`,
    ...rest,
  })),
);
const steps = cases.flatMap((each) => each.steps);
const lacking = (all, covered) => all.filter((name) => !covered.includes(name));

test("every client has an adapter", () => {
  assert.deepEqual(
    lacking(readdirSync(new URL("../../client", import.meta.url)), allLanguages),
    [],
  );
});

test("every operation has a case in which a real server grants it", () => {
  const real = cases.filter((each) => !each.steps.some((step) => step.fault));
  const granted = real.flatMap((each) => each.steps).filter((step) => step.answer);
  assert.deepEqual(lacking(operations, ["Hello", ...granted.map(operationOf)]), []);
});

test("every status has a case", () => {
  const met = steps.flatMap((step) => [step.refused, step.status]);
  assert.deepEqual(lacking(namesOf("Status"), met), []);
});

test("the clients", async (t) => {
  const servers = new Servers();
  const adapters = languages.map((language) => new Adapter(language));
  t.after(() => Promise.all([servers.stop(), ...adapters.map((adapter) => adapter.stop())]));

  /** Languages run side by side, unless each must have the server `alone`. */
  async function inEachLanguage({ name, alone, except = {}, needs_node }, check) {
    if (needs_node?.localeCompare(process.versions.node, "en", { numeric: true }) > 0)
      except = { ...except, node: `it needs Node ${needs_node}` };
    if (!new RegExp(process.env.USHER_CASES ?? "").test(name)) return;
    const inOne = (group, adapter) =>
      group.test(adapter.language, { skip: except[adapter.language] }, async () => {
        const run = new Run(adapter, servers);
        await check(run).finally(() => run.end());
      });
    await t.test(name, { concurrency: alone ? 1 : adapters.length }, async (group) => {
      await Promise.all(adapters.map((adapter) => inOne(group, adapter)));
    });
  }

  for (const each of cases) await inEachLanguage(each, (run) => run.play(each));
  for (const nullable of ["set", "zero", "absent"]) {
    const name = `every field goes both ways, with those that may be null ${nullable}`;
    await inEachLanguage({ name }, (run) => checkEveryField(run, servers.frames, nullable));
  }
  const name = "failover: a leader killed under load loses and doubles no order";
  await inEachLanguage({ name, alone: true }, checkFailover);
});
