// Who the gateway takes a caller to be.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { until } from "../support/usher.js";
import {
  assertRefused,
  jwt,
  jwtSecret,
  openGateway,
  openServer,
  openShop,
  openSocket,
} from "./shop.js";

const session = "GET /v1/session";

test("a gateway before a server with tokens", async (t) => {
  const shop = await openShop(t, ["--guests"]);
  const { usher } = shop;

  await t.test("tells each caller who they are", async () => {
    const callers = [shop.anyone, shop.buyer("李雷"), shop.buyer(42), shop.door];
    const seen = await Promise.all(callers.map((caller) => caller.ok(session)));
    assert.deepEqual(
      seen.map(({ kind, buyer, role }) => [kind, buyer, role]),
      [
        ["anonymous", null, null],
        ["buyer", "李雷", null],
        ["buyer", "42", null],
        ["staff", null, "door"],
      ],
    );
  });

  await t.test("refuses a JWT that is forged, stale or meant for others", async () => {
    const now = Date.now() / 1000;
    const li = { sub: "li" };
    const [header, , signature] = jwt(li).split(".");
    for (const token of [
      jwt(li, { secret: "another secret" }),
      `${header}.${jwt({ sub: "wang" }).split(".")[1]}.${signature}`,
      jwt(li, { header: { alg: "none" } }).replace(/[^.]+$/, ""),
      jwt(li, { header: { alg: "HS512" } }),
      jwt(li, { header: { alg: "HS256", crit: ["b64"] } }),
      jwt({ ...li, exp: now - 1 }),
      jwt({ ...li, exp: undefined }),
      jwt({ ...li, exp: "never" }),
      jwt({ ...li, nbf: now + 600 }),
      jwt({ ...li, aud: "another service" }),
      jwt({}),
      jwt({ sub: "x".repeat(65) }),
      jwt({ sub: "two\nlines" }),
      "ey..",
      "x".repeat(5000),
    ]) {
      const reply = await shop.as(token).send(session);
      assertRefused(reply, 401, "unauthorized");
      assert.equal(reply.headers.get("www-authenticate"), "Bearer");
    }
    assertRefused(
      await shop.anyone.send(session, undefined, { authorization: "Basic bGk6" }),
      401,
      "unauthorized",
    );
    assertRefused(
      await shop.buyer("li", { role: "admin" }).send("GET /v1/status"),
      403,
      "forbidden",
    );
  });

  await t.test("keeps guests and the shop's buyers apart", async () => {
    const { token, buyer } = await shop.anyone.ok("POST /v1/guests");
    const other = await openGateway(
      usher,
      ["--guests", "--jwt-secret-file", usher.file("jwt", `${jwtSecret}\n`)],
      { USHER_JWT_SECRET: "" },
    );
    const known = await other.as(token).ok(session);
    assert.deepEqual([known.buyer, known.guest], [buyer, true]);
    assertRefused(await shop.buyer(buyer).send(session), 401, "unauthorized");

    const strict = await openGateway(usher, ["--jwt-audience", "tickets"]);
    assertRefused(await strict.anyone.send("POST /v1/guests"), 404, "not_found");
    assertRefused(await strict.as(token).send(session), 401, "unauthorized");
    assertRefused(await strict.buyer("li").send(session), 401, "unauthorized");
    await strict.buyer("li", { aud: ["shop", "tickets"] }).ok(session);
  });

  await t.test("will not start with settings that are unsafe or cannot work", async () => {
    for (const [flags, env, advice] of [
      [[], { USHER_TOKEN: "" }, /usher token new web --role sales/],
      [[], { USHER_JWT_SECRET: "short" }, /at least 32 bytes/],
      [["--token", usher.tokens.sales], {}, /--token/],
      [["--jwt-secret-file", join(usher.folder, "absent")], {}, /secret from .*: it is missing/],
      [["--jwt-secret-file", "/dev/null"], {}, /secret from .*: it is empty/],
      [["--open-staff", "--trusted-proxy", "127.0.0.1"], {}, /every caller an admin/],
      [["--trusted-proxy", "10.0.0.0/33"], {}, /a range like/],
      [["--cors", "shop.example"], {}, /not an origin/],
      [["--listen", shop.address], {}, /cannot listen/],
    ]) {
      await assert.rejects(usher.web(flags, env), advice);
    }
  });

  await t.test("stops taking a token once the server has dropped it", async () => {
    await shop.read.ok("GET /v1/status");
    const tokens = readFileSync(join(usher.folder, "usher.toml"), "utf8");
    usher.file("usher.toml", tokens.replace(/\[tokens\.read\][^[]*/, ""));
    process.kill(usher.server.pid, "SIGHUP");
    await until(async () => (await shop.read.send("GET /v1/status")).status === 401);
    await shop.door.ok("GET /v1/status");
  });
});

test("a server without tokens makes nobody staff, unless the gateway is told so", async (t) => {
  const usher = await openServer(t, { tokens: false });
  const closed = await openGateway(usher);
  const refusal = await closed.as("anything").send("GET /v1/status");
  assertRefused(refusal, 401, "unauthorized");
  assert.match(refusal.body.detail, /usher token new .* --open-staff/);
  await closed.buyer("li").ok("GET /v1/orders");

  const open = await openGateway(usher, ["--open-staff"]);
  assert.equal((await open.as("anything").ok(session)).role, "admin");
  assertRefused(await open.anyone.send("GET /v1/status"), 401, "unauthorized");
  assertRefused(
    await open.as("anything").send(session, undefined, { "x-forwarded-for": "192.0.2.1" }),
    401,
    "unauthorized",
  );
  const rebound = await openSocket(
    open,
    "GET /v1/status HTTP/1.0\r\nHost: other.example\r\nAuthorization: Bearer x\r\n\r\n",
  );
  assert.match(await rebound.hangsUp(), /^HTTP\/1.1 401/);
});
