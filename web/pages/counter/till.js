// What this till has taken today, by the server's own record, and its latest sales.

import { todayIn } from "../lib/calendar.js";
import { formatTime } from "../lib/i18n.js";
import { tabStore } from "../lib/store.js";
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
 * For views. The server reads all the day's payments for this report, which can take seconds. So it
 * is not among the readings that each sale waits for: it is read after a sale and once a minute,
 * one at a time, and the last stands meanwhile.
 * @param {Operator} operator
 */
function tillReport({ api }) {
  /** @type {(query: object, occasion: string) => Promise<Report>} */
  const read = (query) => api.get("/v1/reports/payments", query);
  const reportOf = remote(read, { everyMs: Infinity });
  const occasionNow = () =>
    `${tabStore.get("sold")?.sale.order} ${Math.floor(Date.now() / 60_000)}`;
  let occasion = occasionNow();
  /** @type {{of: string, value?: Report}} */
  let last = { of: "" };
  return (/** @type {object} */ query) => {
    const [reading, of] = [reportOf(query, occasion), JSON.stringify(query)];
    if (reading.value) [last, occasion] = [{ of, value: reading.value }, occasionNow()];
    return last.of === of ? { ...reading, value: last.value } : reading;
  };
}

/**
 * @param {Operator} operator
 * @param {(sale: Sale) => void} open
 */
export function tillCard(operator, open) {
  const reportOf = tillReport(operator);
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
      ${till ? loaded(reportOf(query), day, t) : t("till.needsName")}
      <div class="row filters">
        ${textField(t("till"), desk, "till")} ${checkField(t("printAlways"), desk, "printAlways")}
      </div>
    </section>`;
  };
}
