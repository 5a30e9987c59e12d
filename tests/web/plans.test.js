// Plan files and typed seats, by HTTP and by command, against one server.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";

import { Usher } from "../support/usher.js";
import { addShowing, assertRefused, openGateway, openShop } from "./shop.js";

const asFile = { "content-type": "application/octet-stream" };

test("plans", async (t) => {
  const shop = await openShop(t);
  const { admin } = shop;

  await t.test("a file is the body, with its flags in the query, or is text in JSON", async () => {
    const file = "Sor;Szék\nA;1-4\n";
    assertRefused(await admin.send("PUT /v1/plans/kis", file, asFile), 400, "invalid_request");
    const query = new URLSearchParams([
      ["columns", "row=Sor"],
      ["columns", "seat=Szék"],
    ]);
    const raw = await admin.ok(`PUT /v1/plans/kis?${query}`, file, asFile);
    assert.equal(raw.seat_count, 4);
    const columns = { row: "Sor", seat: "Szék" };
    assert.deepEqual(await admin.ok("PUT /v1/plans/kis", { file, columns }), raw);
  });

  await t.test("a seat whose id is a UUID is named and shown by its place", async () => {
    const ids = [randomUUID(), randomUUID(), randomUUID()];
    const lines = ids.map((id, at) => `${id},Sala,B,${at + 1}`);
    await admin.ok("PUT /v1/plans/sala", { file: ["id,section,row,seat", ...lines].join("\n") });
    await addShowing(shop, "film", { plan: "sala" });
    const seats = ["sala-b-1..2"];
    const order = await admin.ok("POST /v1/bookings", { showings: ["film"], buyer: "li", seats });
    const place = { seat: ids[0], section: "Sala", row: "B", number: "1" };
    const placeIn = ({ seat, section, row, number }) => ({ seat, section, row, number });
    assert.deepEqual(order.items[0].seats, ids.slice(0, 2));
    assert.deepEqual(placeIn(order.tickets[0]), place);

    const [ticket] = (await admin.ok(`GET /v1/orders/${order.order}/tickets`)).tickets;
    assert.deepEqual(placeIn(ticket), place);
    assert.deepEqual(placeIn(await admin.ok("POST /v1/scans", { code: ticket.code })), place);
    const again = await admin.send("POST /v1/scans", { code: ticket.code });
    assert.equal(again.body.number, "1");
    const { csv } = await admin.ok("GET /v1/reports/orders?showing=film&csv=true");
    assert.match(csv, /film=Sala-B-1; film=Sala-B-2/);
  });
});

test("a dry run is held to the server's own limits, as the import is", async (t) => {
  const flags = ["--max-plan-seats", "100", "--max-frame-bytes", "8KiB"];
  const usher = await Usher.start({ tokens: true, flags });
  t.after(() => usher.stop());
  const { admin } = await openGateway(usher);
  for (const dry_run of [true, false]) {
    const put = (file) => admin.send("PUT /v1/plans/hall", { file, dry_run });
    assert.equal((await put("row,seat\nA,1-50")).status, 200);
    const { body } = await put("row,seat\nA,1-101");
    assert.deepEqual([body.code, body.limit, body.allowed], ["limit_exceeded", "plan_seats", 100]);
    const long = await put(`section,row,seat\n${"S".repeat(64)},A,1-100`);
    assert.match(JSON.stringify(long.body), /limits\.frame_bytes/);
  }
});
