// The package as users get it: installed outside the checkout, and run as
// docs/reference/client-node.md shows.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { example, Usher } from "../support/usher.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const [, sale] = /```js\n(.*?)```/s.exec(
  readFileSync(join(root, "docs/reference/client-node.md"), "utf8"),
);

test("the package", async (t) => {
  const usher = await Usher.start();
  t.after(() => usher.stop());
  await usher.ok("plan", "import", "hall", example("hall.csv"));
  const env = { ...process.env, npm_config_cache: join(usher.folder, "cache") };
  for (const off of ["audit", "fund", "update_notifier"]) env[`npm_config_${off}`] = "false";
  const inFolder =
    (cwd) =>
    (program, ...args) =>
      execFileSync(program, args, { cwd, env, encoding: "utf8" }).trim();

  /** Makes a project that has installed the package from `source`, and sells there. */
  async function sellIn(name, source) {
    const folder = join(usher.folder, name);
    const run = inFolder(folder);
    mkdirSync(folder);
    writeFileSync(join(folder, "package.json"), "{}");
    run("npm", "install", "--offline", run("npm", "pack", "--silent", source));

    const price = ["--price", "45", "--currency", "EUR", "--starts", "2099-01-15T19:00Z"];
    await usher.ok("showing", "create", name, "--plan", "hall", "--hall", name, ...price);
    const program = sale.replace("127.0.0.1:7400", usher.address).replace(/gala|pi_123/g, name);
    writeFileSync(join(folder, "sale.mjs"), program);
    assert.equal(run("node", "sale.mjs"), "sold 9000 [ 'A-1', 'A-2' ]");
    return folder;
  }

  await t.test("its tarball makes a sale, and its types stand alone", async () => {
    const folder = await sellIn("packed", join(root, "client/node"));
    copyFileSync(new URL("types.mts", import.meta.url), join(folder, "types.mts"));
    const strict = [
      "--strict",
      "--exactOptionalPropertyTypes",
      "--skipDefaultLibCheck",
      "--noEmit",
    ];
    const target = ["--module", "nodenext", "--target", "es2022"];
    inFolder(folder)(join(root, "node_modules/.bin/tsc"), ...strict, ...target, "types.mts");
  });

  await t.test("a clone of a git URL makes a sale", async () => {
    const clone = join(usher.folder, "clone");
    inFolder(usher.folder)("git", "clone", "-q", "--depth", "1", `${pathToFileURL(root)}`, clone);
    await sellIn("cloned", join(clone, "client/node"));
  });
});
