// The sales report, grouped in one of several ways. Every sum in its table is the server's own.

import { decimalsOf } from "../../lib/amounts.js";
import { formatDay } from "../../lib/calendar.js";
import { formatNumber } from "../../lib/i18n.js";
import { titleOf } from "../../lib/showings.js";
import { money } from "../../staff/money.js";
import { showingLabel } from "../../staff/showings.js";
import { html } from "../../ui/draw.js";
import { remote } from "../../ui/remote.js";
import { loaded } from "../../ui/widgets.js";
import { rankChart, timeChart } from "./bars.js";
import { t } from "./messages.js";
import { emptyReport, headline, pagedTable, SLOWLY, tabs } from "./parts.js";

/** @import { Api } from "../../lib/api.js" */
/** @import { Operator } from "../../staff/operator.js" */
/** @import { Report, Selection } from "./reports.js" */
/** @typedef {"sold" | "unpaid" | "returned" | "handed_over" | "given_back"} Count */
/** @typedef {Record<Count, number> & {takings: string, currency: string}} Sums */
/** @typedef {Sums & {group: string, label: () => string}} Line */
/** @typedef {Selection & {by: string}} Query */

const ROUTE = "/v1/reports/sales";
const GROUPINGS = ["day", "production", "showing", "type", "till", "method", "voucher"];
/** @type {Count[]} */
const COUNTS = ["sold", "unpaid", "returned", "handed_over", "given_back"];
const MOST_BARS = 10;

/**
 * The report knows showings and productions only by their ids.
 * @type {(api: Api, query: Query) => Promise<(group: string) => string>}
 */
async function namer(api, { by, ...selection }) {
  /** @type {(things: any[], name: (thing: any) => string) => (id: string) => string} */
  function among(things, name) {
    const byId = new Map(things.map((thing) => [thing[by], thing]));
    return (id) => (byId.has(id) ? name(byId.get(id)) : id);
  }
  if (by === "showing")
    return among((await api.get("/v1/reports/occupancy", selection)).lines, showingLabel);
  if (by === "production")
    return among((await api.get("/v1/productions", { limit: 10_000 })).productions, titleOf);
  if (by === "day") return formatDay;
  return (id) => (by === "method" ? t.or(`method.${id}`, id) : id);
}

/** @type {(query: Query, lines: Line[], total: Sums) => unknown} currencies are never added together */
function chart(query, all, { currency, takings }) {
  const lines = all.filter((line) => line.currency === currency);
  const title = t(`takings.${query.by}`, { currency: currency === "XXX" ? "" : ` · ${currency}` });
  const format = (/** @type {number} */ value) => money(value.toFixed(decimalsOf(takings)), "");
  const of = (/** @type {Line} */ line) => Number(line.takings);
  if (query.by === "day") {
    const series = [{ label: "", of }];
    return timeChart({ title, range: query, lines, dayOf: ({ group }) => group, series, format });
  }
  const bars = lines.slice(0, MOST_BARS).map((line) => ({ label: line.label(), value: of(line) }));
  const rest = lines.slice(MOST_BARS).map(of);
  const label = t("others", { count: rest.length });
  if (rest.length > 0) bars.push({ label, value: rest.reduce((sum, value) => sum + value) });
  return rankChart(title, bars, format);
}

/** @param {Sums[]} totals what is free has no currency, and needs no chart of zeros */
const withMoney = (totals) =>
  totals.filter(({ currency, takings }) => currency !== "XXX" || Number(takings) !== 0);

/** @type {(api: Api, query: Query) => Promise<{lines: Line[], totals: Sums[], charts: unknown, counts: Count[]}>} */
async function readTakings(api, query) {
  const { by } = query;
  const [report, nameOf] = await Promise.all([api.get(ROUTE, query), namer(api, query)]);
  /** @type {Line[]} */
  const lines = report.lines.map((/** @type {any} */ line) => ({
    ...line,
    group: line[by],
    label: () => (line[by] === null ? t(`none.${by}`) : nameOf(line[by])),
  }));
  if (by !== "day")
    lines.sort((a, b) => a.currency.localeCompare(b.currency) || +b.takings - +a.takings);
  /** @type {Sums[]} */
  const totals = report.totals;
  const counts = COUNTS.filter((key) => key === "sold" || totals.some((total) => total[key] > 0));
  const charts = withMoney(totals).map((total) => chart(query, lines, total));
  return { lines, totals, counts, charts };
}

/** @type {(operator: Operator) => Report} */
export function takingsReport({ api }) {
  const draft = { by: "day" };
  const read = remote((/** @type {Query} */ query) => readTakings(api, query), SLOWLY);
  const table = pagedTable();

  /** @type {(query: Query, report: Awaited<ReturnType<typeof readTakings>>) => unknown} */
  function figures(query, { lines, totals, counts, charts }) {
    if (lines.length === 0) return emptyReport(t("noSales"));
    /** @param {Count} key */
    const sum = (key) => formatNumber(totals.reduce((sum, total) => sum + total[key], 0));
    /** @type {[string, string][]} */
    const takings = withMoney(totals).map((total) => [
      t("takings"),
      money(total.takings, total.currency),
    ]);
    return [
      headline([...takings, [t("sold"), sum("sold")], [t("returned"), sum("returned")]]),
      charts,
      table(query, lines, [
        { label: t(`by.${query.by}`), cell: (line) => line.label() },
        ...counts.map((key) => ({
          label: t(key),
          number: true,
          cell: (/** @type {Line} */ line) => formatNumber(line[key]),
        })),
        {
          label: t("takings"),
          number: true,
          cell: (line) => html`<b>${money(line.takings, line.currency)}</b>`,
        },
      ]),
      html`<p class="small muted">${t("takings.help")}</p>`,
    ];
  }

  return {
    file: () => ({ route: ROUTE, name: `takings-by-${draft.by}`, query: draft }),
    view(selection) {
      const query = { ...selection, ...draft };
      const by = html`<div class="row">
        <b class="small">${t("by")}</b>${tabs(draft, "by", GROUPINGS)}
      </div>`;
      return [by, loaded(read(query), (one) => figures(query, one), t)];
    },
  };
}
