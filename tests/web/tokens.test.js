// Who the gateway takes a caller to be.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { until } from "../support/usher.js";
import {
  addShowing,
  assertRefused,
  jwt,
  jwtSecret,
  openGateway,
  openServer,
  openShop,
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

  await t.test("takes each HMAC, and any issuer unless one is named", async () => {
    const iss = "https://login.example";
    const strict = await openGateway(usher, ["--guests", "--jwt-issuer", iss]);
    for (const bits of [256, 384, 512]) {
      const token = jwt({ sub: "li", iss }, { bits });
      for (const gateway of [shop, strict])
        assert.equal((await gateway.as(token).ok(session)).buyer, "li");
    }
    for (const other of [undefined, `${iss}/`, [iss]]) {
      const reply = await strict.buyer("li", { iss: other }).send(session);
      assertRefused(reply, 401, "unauthorized");
      assert.match(reply.body.detail, /--jwt-issuer/);
    }
    await strict.as((await strict.anyone.ok("POST /v1/guests")).token).ok(session);
  });

  await t.test("says so if a token's time is in milliseconds", async () => {
    for (const claim of ["exp", "nbf"]) {
      const { body } = await shop.buyer("li", { [claim]: Date.now() }).send(session);
      assert.match(body.detail, new RegExp(`${claim} must be in seconds`));
    }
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
      jwt(li, { bits: 512, header: { alg: "RS512" } }),
      jwt(li, { bits: 512, header: { alg: "HS256" } }),
      jwt(li, { bits: 384, secret: "another secret" }),
      jwt(li, { bits: 512 }).slice(0, -22),
      jwt(li, { header: { alg: "HS256", crit: ["b64"] } }),
      jwt({ ...li, exp: now - 1 }),
      jwt({ ...li, exp: undefined }),
      jwt({ ...li, exp: "never" }),
      jwt({ ...li, exp: Date.now() - 60_000 }),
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
      ["--guests", "--jwt-secret-file", usher.file("jwt", `\uFEFF${jwtSecret}\r\n`)],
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
      [
        ["--jwt-secret-file", join(usher.folder, "absent")],
        {},
        /cannot read .*absent: No such file/,
      ],
      [["--jwt-secret-file", "/dev/null"], {}, /secret from .*: it is empty/],
      [["--open-staff", "--trusted-proxy", "127.0.0.1"], {}, /for trying things out/],
      [["--jwt-audience", ""], {}, /--jwt-audience: it is empty/],
      [
        ["--token-file", usher.file("wide", Buffer.from(usher.tokens.sales, "utf16le"))],
        {},
        /save it as UTF-8/,
      ],
      [["--trusted-proxy", "10.0.0.0/33"], {}, /a range like/],
      [["--cors", "shop.example"], {}, /not an origin/],
      [["--embed-origin", "https://a.example;sandbox"], {}, /--embed-origin: .* not an origin/],
      [["--image-origin", "http://posters.example"], {}, /must begin with https/],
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
  const [, printed] = await open.printed(/\/admin#token=(\S+)/);
  assert.equal((await open.as(printed).ok(session)).role, "admin");
  assertRefused(await open.anyone.send("GET /v1/status"), 401, "unauthorized");
  // A proxy on this machine that adds no header looks just like this caller.
  assertRefused(await open.as("anything").send(session), 401, "unauthorized");
  assertRefused(await closed.as(printed).send(session), 401, "unauthorized");
});

test("without a JWT secret, guests keep their orders when the gateway is replaced", async (t) => {
  const usher = await openServer(t);
  const start = () => openGateway(usher, ["--guests"], { USHER_JWT_SECRET: "" });
  const first = await start();
  await addShowing(first, "gala");
  const { token, buyer } = await first.anyone.ok("POST /v1/guests");
  const seat = { showings: ["gala"], seats: ["A-1"] };
  const { order } = await first.as(token).ok("POST /v1/orders", seat);
  await first.stop();

  const second = await start();
  assert.equal((await second.as(token).ok(`GET /v1/orders/${order}`)).buyer, buyer);
  // The key is no secret then, so a signature must not be enough to take a name.
  const secret = createHmac("sha256", "").update("usher guests").digest();
  const { jti } = JSON.parse(Buffer.from(token.split(".")[1], "base64url"));
  await second.as(jwt({ sub: buyer, jti }, { secret })).ok(session);
  for (const made of [
    jwt({ sub: buyer }, { secret }),
    jwt({ sub: buyer, jti: "another" }, { secret }),
    jwt({ sub: "li", jti }, { secret }),
    jwt({ sub: "li" }, { secret: "" }),
  ]) {
    assertRefused(await second.as(made).send(session), 401, "unauthorized");
  }
  const guarded = await openGateway(usher, ["--guests"]);
  assertRefused(await guarded.as(token).send(session), 401, "unauthorized");
});
