// How full the showings are, and how many of their tickets came through the door. One report of the
// server has both.

import { dateIn } from "../../lib/calendar.js";
import { formatNumber } from "../../lib/i18n.js";
import { showingCell } from "../../staff/showings.js";
import { html } from "../../ui/draw.js";
import { remote } from "../../ui/remote.js";
import { loaded } from "../../ui/widgets.js";
import { linkTo } from "../screens.js";
import { meter, timeChart } from "./bars.js";
import { t } from "./messages.js";
import { emptyReport, headline, pagedTable, SLOWLY } from "./parts.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { Report, Selection } from "./reports.js" */
/**
 * @typedef {Record<"capacity" | "blocked" | "sold" | "admitted", number> &
 *   Record<"occupancy_percent" | "attendance_percent", number | null>} Counts
 */
/** @typedef {Counts & Record<"showing" | "title" | "venue" | "hall" | "starts_at" | "zone", string>} Line */
/** @typedef {keyof typeof MEASURES} Measure */

const ROUTE = "/v1/reports/occupancy";

/** @type {Record<"open" | "sold" | "admitted", (counts: Counts) => number>} */
const COUNTS = {
  open: ({ capacity, blocked }) => capacity - blocked,
  sold: ({ sold }) => sold,
  admitted: ({ admitted }) => admitted,
};
/** The part and the whole. */
const MEASURES = /** @type {const} */ ({
  occupancy: ["sold", "open"],
  attendance: ["admitted", "sold"],
});

/** @param {number | null} percent */
const percentage = (percent) =>
  percent === null
    ? "–"
    : formatNumber(percent / 100, { style: "percent", minimumFractionDigits: 1 });

/** @type {(measure: Measure, selection: Selection, lines: Line[]) => unknown} */
const chart = (measure, range, lines) =>
  timeChart({
    title: t(`${measure}.chart`),
    range,
    lines,
    dayOf: (line) => dateIn(line.starts_at, line.zone),
    series: MEASURES[measure].map((key) => ({ label: t(key), of: COUNTS[key] })),
    format: formatNumber,
  });

/** @param {Line} line */
const linkedShowing = (line) => showingCell(line, linkTo("showing", { showing: line.showing }));

/** @type {(operator: Operator, measure: Measure) => Report} */
function seatReport({ api }, measure) {
  const [part, whole] = MEASURES[measure];
  const percentOf = (/** @type {Counts} */ counts) => counts[`${measure}_percent`];
  const table = pagedTable();

  /** @param {Selection} selection */
  async function load(selection) {
    /** @type {{lines: Line[], total: Counts}} */
    const report = await api.get(ROUTE, selection);
    return { ...report, chart: chart(measure, selection, report.lines) };
  }
  const read = remote(load, SLOWLY);

  /** @type {(selection: Selection, report: Awaited<ReturnType<typeof load>>) => unknown} */
  function figures(selection, { lines, total, chart }) {
    if (lines.length === 0) return emptyReport(t("noShowings"));
    return [
      headline([
        [t(`report.${measure}`), percentage(percentOf(total))],
        [t(part), formatNumber(COUNTS[part](total))],
        [t(whole), formatNumber(COUNTS[whole](total))],
      ]),
      chart,
      table(selection, lines, [
        { label: t("by.showing"), cell: linkedShowing },
        ...[whole, part].map((key) => ({
          label: t(key),
          number: true,
          cell: (/** @type {Line} */ line) => formatNumber(COUNTS[key](line)),
        })),
        {
          label: t(`report.${measure}`),
          number: true,
          cell: (line) => [
            meter(percentOf(line) ?? 0, 100),
            html`<b>${percentage(percentOf(line))}</b>`,
          ],
        },
      ]),
      html`<p class="small muted">${t(`${measure}.help`)}</p>`,
    ];
  }

  return {
    file: () => ({ route: ROUTE, name: measure }),
    view: (selection) => loaded(read(selection), (report) => figures(selection, report), t),
  };
}

/** @param {Operator} operator */
export const seatReports = (operator) => ({
  occupancy: seatReport(operator, "occupancy"),
  attendance: seatReport(operator, "attendance"),
});
