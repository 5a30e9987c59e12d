// /openapi.json, as generators of clients read it.

import assert from "node:assert/strict";
import { copyFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import openapiTypes, { astToString } from "openapi-typescript";
import { Webhook } from "standardwebhooks";
import ts from "typescript";

import { newSecret } from "../../webhooks/shop.js";
import { sell } from "./generated-client.js";
import { openGateway, openServer } from "../shop.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

test("the description", async (t) => {
  const secret = newSecret();
  const usher = await openServer(t);
  const shop = await openGateway(usher, ["--guests"], { USHER_PAYMENT_SECRET: secret });
  const address = `${shop.url}/openapi.json`;
  const document = await (await fetch(address)).json();

  await t.test("gives types that fit a shop's code, and refuse its mistakes", async () => {
    usher.file("usher.d.ts", astToString(await openapiTypes(structuredClone(document))));
    usher.file("package.json", '{"type": "module"}');
    symlinkSync(here("../../../node_modules"), join(usher.folder, "node_modules"));
    const source = join(usher.folder, "shop.js");
    copyFileSync(here("generated-client.js"), source);
    const program = ts.createProgram([source], {
      checkJs: true,
      allowJs: true,
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      types: [],
      lib: ["lib.es2022.d.ts", "lib.dom.d.ts"],
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.NodeNext,
    });
    const faults = ts.getPreEmitDiagnostics(program);
    assert.equal(ts.formatDiagnostics(faults, ts.createCompilerHost({})), "");
  });

  await t.test("lets that code make a sale", async () => {
    const sign = (id, body) => {
      const now = new Date();
      const signature = new Webhook(secret).sign(id, now, body);
      return { timestamp: String(Math.floor(now / 1000)), signature };
    };
    const server = new URL(document.servers[0].url, address).href;
    assert.deepEqual(await sell(server, usher.tokens.admin, sign), {
      refusal: ["seat_taken", ["A-1", "A-2"]],
      orders: [["sold", "90.00"]],
      seats: ["A-1", "A-2"],
    });
  });

  await t.test("has what generators for Java, C# and Go depend on", () => {
    assert.equal(Object.keys(document.components.securitySchemes).length, 1);
    const formats = new Set();
    JSON.stringify(document, (key, value) => {
      if (value?.type === "integer") formats.add(value.format);
      assert.ok(!value?.anyOf?.some((choice) => choice.anyOf), `${key} has nested choices`);
      return value;
    });
    assert.deepEqual([...formats], ["int64"]);
  });
});
