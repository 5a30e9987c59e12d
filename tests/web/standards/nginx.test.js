// The gateway behind packaging/nginx.conf.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:http2";
import { json } from "node:stream/consumers";
import { test } from "node:test";

import { startNginx } from "../../support/nginx.js";
import { until } from "../../support/usher.js";
import { Caller, addShowing, jwt, openShop, openSocket } from "../shop.js";

test("behind nginx", async (t) => {
  const shop = await openShop(t, ["--trusted-proxy", "127.0.0.1", "--count-addresses"]);
  const { usher } = shop;
  const front = { url: await startNginx(usher, shop), contract: shop.contract };
  const admin = new Caller(front, usher.tokens.admin);
  const slot = "/v1/showings/library%2F2999-01-14%2F08%3A00";
  const watch = () => openSocket(front, `GET ${slot}/stream HTTP/1.1\r\nHost: shop\r\n\r\n`);

  await t.test("a buyer's address is the one that nginx saw", async () => {
    await addShowing(shop, "gala", { settings: { seats_per_address: "1" } });
    const lockFrom = async (localAddress, sub, claimed) => {
      const headers = {
        authorization: `Bearer ${jwt({ sub })}`,
        "content-type": "application/json",
        "x-forwarded-for": claimed,
      };
      const body = JSON.stringify({ showings: ["gala"], best: 1 });
      const sent = request(`${front.url}/v1/orders`, { method: "POST", localAddress, headers });
      const [response] = await once(sent.end(body), "response");
      return (await json(response)).limit ?? response.statusCode;
    };
    // The first is also the trusted proxy's address, behind which a forged one would be believed.
    assert.equal(await lockFrom("127.0.0.1", "li", "192.0.2.1"), 200);
    assert.equal(await lockFrom("127.0.0.1", "wang", "192.0.2.2"), "seats_per_address");
    assert.equal(await lockFrom("127.0.0.2", "zhao", "127.0.0.1"), 200);
  });

  await t.test("a slot keeps the slashes in its name, and its changes come at once", async () => {
    await admin.ok("POST /v1/rooms/library/slots", {
      plan: "hall",
      from: "2999-01-14",
      days: 1,
      hours: ["08:00-09:00"],
      every: "1h",
      zone: "UTC",
      currency: "EUR",
    });
    const { name } = await admin.ok(`GET ${slot}`);
    assert.equal(name, "library/2999-01-14/08:00");
    const watcher = await watch();
    await until(() => watcher.text.includes("event: map"));
    await admin.ok("POST /v1/orders", { showings: [name], buyer: "li", seats: ["A-1"] });
    await until(() => watcher.text.includes("event: change"));
    watcher.destroy();
  });

  await t.test("only an admin can upload more than nginx's usual megabyte", async () => {
    const body = '{"file": "row,seat\\nA,1"}'.padEnd(3 << 20);
    assert.equal((await admin.ok("PUT /v1/plans/padded", body)).seat_count, 1);
    const stranger = await openSocket(
      front,
      `PUT /v1/plans/big HTTP/1.1\r\nHost: shop\r\nContent-Length: ${body.length}\r\n\r\n{`,
    );
    assert.match(await until(() => stranger.text), /^HTTP\/1.1 401/);
    stranger.destroy();
  });

  await t.test("TLS offers HTTP/2, and callers share a connection to the gateway", async (t) => {
    const peers = createServer((asked, reply) => reply.end(String(asked.socket.remotePort)));
    await once(peers.listen(0, "127.0.0.1"), "listening");
    t.after(() => peers.close().closeAllConnections());
    const behind = { url: `http://127.0.0.1:${peers.address().port}` };
    const url = await startNginx(usher, behind, { tls: true });
    const visit = async () => {
      const session = connect(url, { rejectUnauthorized: false });
      return json(session.request({ ":path": "/" })).finally(() => session.close());
    };
    assert.equal(await visit(), await visit());
  });

  await t.test("while the gateway is away, a watcher is told to come back", async () => {
    await shop.stop();
    const watcher = await watch();
    await until(() => watcher.text.includes("retry: 2000"));
    assert.match(watcher.text, /^HTTP\/1.1 200 .*Content-Type: text\/event-stream/s);
    watcher.destroy();
  });
});
