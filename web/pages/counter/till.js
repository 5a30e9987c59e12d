// What this till has taken today, by the server's own record, and its latest sales.

import { todayIn } from "../lib/calendar.js";
import { formatTime } from "../lib/i18n.js";
import { money } from "../staff/money.js";
import { zoneOf } from "../staff/venues.js";
import { html, when } from "../ui/draw.js";
import { checkField, textField } from "../ui/fields.js";
import { remote } from "../ui/remote.js";
import { button, loaded } from "../ui/widgets.js";
import { desk } from "./draft.js";
import { t } from "./messages.js";
import { methodName } from "./sold.js";

/** @import { Operator } from "../staff/operator.js" */
/** @import { Sale } from "./seller.js" */
/** @typedef {Record<"lines" | "methods" | "totals", Record<string, any>[]>} Report */

const MOST_LISTED = 6;

/** @type {(label: string, amount: string, currency: string, classes?: string) => unknown} */
const line = (label, amount, currency, classes = "") =>
  html`<li class=${classes}>
    <span>${label}</span> <span class="number">${money(amount, currency)}</span>
  </li>`;

/** @param {Report} report */
const sums = ({ methods, totals }) =>
  html`<ul class="sums">
    ${methods.map(({ method, count, payments, currency }) =>
      line(t("till.method", { method: methodName(method), count }), payments, currency),
    )}
    ${totals.map(({ payments, refunds_made: refunds, currency }) => [
      line(t("till.taken"), payments, currency, "sum"),
      when(Number(refunds) > 0, () => line(t("till.refunds"), `-${refunds}`, currency)),
    ])}
  </ul>`;

/**
 * @param {Operator} operator
 * @param {(sale: Sale) => void} open
 */
export function tillCard(operator, open) {
  // The server reads the whole day's payments for it.
  const reportOf = remote(operator.api.get, { everyMs: 60_000 });
  return () => {
    const [zone, till] = [zoneOf(operator, desk.venue), desk.till.trim()];
    /** @param {Record<string, any>} payment */
    const sale = ({ order, amount, currency, method, occurred_at: at }) =>
      button(
        `${formatTime(at, zone)} · ${money(amount, currency)} · ${methodName(method)}`,
        () => open({ order, amount, currency, method, received: "" }),
        "small",
      );
    /** @param {Report} report */
    function day(report) {
      if (report.lines.length === 0) return html`<p class="muted">${t("till.none")}</p>`;
      const payments = report.lines.filter(({ kind }) => kind === "payment");
      return html`<div class="grid">
        ${sums(report)}
        <div class="stack tight">
          <h3 class="eyebrow">${t("till.latest")}</h3>
          <div class="row">${payments.slice(-MOST_LISTED).reverse().map(sale)}</div>
        </div>
      </div>`;
    }
    const query = { date: todayIn(zone), zone, till, venue: desk.venue };
    return html`<section class="card stack till">
      <h2>${t("till.today")}</h2>
      ${till ? loaded(reportOf("/v1/reports/payments", query), day, t) : t("till.needsName")}
      <div class="row filters">
        ${textField(t("till"), desk, "till")} ${checkField(t("printAlways"), desk, "printAlways")}
      </div>
    </section>`;
  };
}
