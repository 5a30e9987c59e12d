// A cinema's first day, from an empty server and with the browser alone.

import assert from "node:assert/strict";
import { test } from "node:test";

import { sees, Site } from "./harness.js";
import { button, clickSeat } from "./shop.js";
import { CINEMA, scheduleWeek, setUpCinema } from "./staff/cinema.js";
import { scanTicket, sellAtCounter } from "./staff/counter.js";
import { readTakings, refundOrder, settleAllRefunds } from "./staff/office.js";

/** A zone in which it is now between noon and one, so that the film at 14:00 is today's next. */
function zoneAtNoon() {
  const behind = new Date().getUTCHours() - 12;
  return `Etc/GMT${behind < 0 ? "" : "+"}${behind}`;
}

test("a cinema is set up, sells online and at the counter, admits, refunds and adds up", async (t) => {
  const site = await Site.start({ usher: { tokens: true } });
  t.after(() => site.stop());
  const { usher } = site;

  const manager = await site.visit(`/admin#token=${usher.tokens.admin}`);
  await setUpCinema(manager);
  const week = await scheduleWeek(manager, { zone: zoneAtNoon() });
  assert.equal(week.length, 14);

  // A seat costs 10, a premium one 14 and a child's 6, and each has a fee of 1.
  const buyer = await site.visit("/");
  await sees(buyer, CINEMA.film);
  await buyer.getByRole("link", { name: "14:00" }).first().click();
  await clickSeat(buyer, "A-1");
  await clickSeat(buyer, "F-1");
  await button(buyer, "Continue").click();
  await button(buyer, /^Pay .*26\.00/).click();
  const codes = buyer.locator(".ticket code");
  await codes.nth(1).waitFor();
  const [kept, refunded] = await codes.allTextContents();
  const order = new URL(buyer.url()).searchParams.get("order");

  const clerk = await site.visit(`/counter#token=${usher.tokens.sales}`);
  const sale = await sellAtCounter(clerk, { showing: "14:00", best: 2, types: ["Child"] });
  assert.equal(sale.total, "18.00 EUR");

  assert.equal(await refundOrder(manager, order, ["Row F, Seat 1"]), "15.00 EUR");
  await settleAllRefunds(manager);
  await buyer.reload();
  await sees(buyer, /15\.00.* paid back/);

  assert.match(await scanTicket(clerk, kept), /^Admit Row A, Seat 1/);
  assert.match(await scanTicket(clerk, sale.codes[0]), /^Admit .*Child/);
  assert.match(await scanTicket(clerk, kept), /Already/);
  assert.doesNotMatch(await scanTicket(clerk, refunded), /^Admit/);
  assert.equal((await usher.ok("report", "attendance", "--showing", week[0])).admitted, 2);

  const { totals } = await readTakings(manager);
  assert.deepEqual(totals, [{ takings: "29.00", currency: "EUR" }]);
  const report = await usher.ok("report", "sales");
  assert.deepEqual(
    report.totals.map(({ takings, currency }) => ({ takings, currency })),
    totals,
  );
  site.assertClean();
});
