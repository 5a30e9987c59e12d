import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { UsherProcess, until } from "../support/usher.js";

test("the demo starts, sells to a crowd and a visitor, pays back, and leaves nothing behind", async (t) => {
  const parent = mkdtempSync(join(tmpdir(), "usher-test-"));
  const env = { TMPDIR: parent, TZ: "Asia/Shanghai" };
  const demo = new UsherProcess(["demo", "--listen", "127.0.0.1:0"], env);
  t.after(async () => {
    await demo.stop("SIGKILL");
    rmSync(parent, { recursive: true, force: true });
  });
  const [, url, admin] = await demo.printed(/(http:\/\/[\d.:]+)\/admin#token=(\S+)\s/);
  assert.equal(readdirSync(parent).length, 1);

  const send = (method, path, token, body) =>
    fetch(url + path, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body && { "content-type": "application/json" }),
      },
      body: JSON.stringify(body),
    });
  const ok = async (...request) => {
    const response = await send(...request);
    const text = await response.text();
    assert.equal(response.status, 200, text);
    assert.ok(!text.includes(admin), "the operator's token is only ever printed");
    return JSON.parse(text);
  };
  const poll = (path, token, condition) =>
    until(async () => condition(await ok("GET", path, token)) || sleep(100), path);
  const crowd = "/v1/demo/crowd";
  const guest = (await ok("POST", "/v1/guests")).token;

  // There are three venues, and the study room has a slot that is under way.
  const { showings } = await ok("GET", "/v1/showings?no_slots=true");
  assert.equal(new Set(showings.map(({ venue }) => venue)).size, 2);
  const { now_at: now } = await ok("GET", "/v1/session");
  const day = await ok("GET", "/v1/rooms/library/days/today");
  assert.deepEqual([day.zone, day.slots.length, day.slots[0].capacity], [env.TZ, 14, 200]);
  assert.ok(day.slots.some((slot) => slot.starts_at <= now && now < slot.ends_at));

  // Each of the staff's screens has something to show, and the best seats are in the middle.
  for (const page of ["counter", "scan"])
    assert.ok(demo.output.includes(`${url}/${page}#token=${admin}`));
  for (const list of ["productions", "price-lists", "refunds", "vouchers", "seasons", "waitlists"])
    assert.ok((await ok("GET", `/v1/${list}`, admin))[list.replace("-", "_")].length > 0, list);
  for (const { details } of (await ok("GET", "/v1/productions")).productions)
    assert.equal((await send("GET", details.poster)).status, 200);
  const { lines } = await ok("GET", "/v1/reports/sales?by=method&venue=Lantern+Cinema", admin);
  assert.deepEqual(lines.map(({ method }) => method).sort(), ["card", "cash", "online"]);
  assert.ok((await ok("GET", "/v1/reports/occupancy", admin)).total.admitted > 0);
  const film = showings.findLast(({ hall }) => hall === "Screen 2").name;
  // Another guest, since one may lock only twice a second.
  const looker = (await ok("POST", "/v1/guests")).token;
  const best = await ok("POST", "/v1/orders", looker, { showings: [film], best: 2 });
  assert.match(best.tickets[0].seat, /^[D-G]-(8|9|1[0-4])$/);
  await ok("POST", `/v1/orders/${best.order}/release`, looker, {});

  // A film is paid for at each stand-in, and paid back when it is cancelled.
  const [phone, standIn] = await demo.printed(/(http:\/\/[\d.:]+)\/phone/);
  for (const provider of ["stripe", "wechat"]) {
    const { order } = await ok("POST", "/v1/orders", guest, { showings: [film], best: 1 });
    await ok("POST", `/v1/orders/${order}/checkout`, guest, {});
    const pay = `/v1/orders/${order}/pay`;
    const { url: page = phone, code_url: code = "" } = await ok("POST", pay, guest, { provider });
    const body = new URLSearchParams({ action: "pay", code_url: code });
    assert.ok((await fetch(page, { method: "POST", body })).ok);
    await poll(`/v1/orders/${order}`, guest, ({ state }) => state === "sold");
  }
  await ok("POST", `/v1/showings/${film}/cancel`, admin);
  const isOfNoProvider = ({ payment }) => /^(test|counter)-/.test(payment);
  await poll("/v1/refunds", admin, ({ refunds }) => refunds.every(isOfNoProvider));
  const { payments } = await (await fetch(`${standIn}/_stand-in/ledger`)).json();
  assert.deepEqual(
    payments.map(({ provider, amount, refunded }) => [provider, amount - refunded]),
    [
      ["stripe", 0],
      ["wechat", 0],
    ],
  );

  // Only the operator can send in the crowd.
  assert.equal((await send("POST", crowd)).status, 401);
  assert.equal((await send("POST", crowd, guest)).status, 403);
  const { running, showing } = await ok("POST", crowd, admin);
  assert.ok(running);
  await poll(crowd, admin, ({ paid, abandoned }) => paid > 0 && abandoned > 0);

  // A visitor gets through the same queue, and buys.
  const place = `/v1/showings/${showing}/queue/place`;
  await ok("POST", place, guest);
  await poll(place, guest, ({ state }) => state === "admitted");
  const { order } = await ok("POST", "/v1/orders", guest, { showings: [showing], best: 2 });
  await ok("POST", `/v1/orders/${order}/test-payment`, guest, {});

  const stopped = await ok("DELETE", crowd, admin);
  const seats = await ok("GET", `/v1/showings/${showing}/map/packed`);
  assert.deepEqual([stopped.running, seats.seat_count], [false, 100_000]);
  assert.equal(seats.sold, stopped.tickets + 2);

  // With nothing left to sell, the crowd gets another night. It is still buying at the end.
  await ok("POST", `/v1/showings/${showing}/cancel`, admin);
  assert.notEqual((await ok("POST", crowd, admin)).showing, showing);
  assert.equal(readFileSync(`/proc/${demo.pid}/task/${demo.pid}/children`, "utf8"), "");
  assert.equal(await demo.stop("SIGINT"), 0, demo.errors);
  assert.deepEqual(readdirSync(parent), []);
});
