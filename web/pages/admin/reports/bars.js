// The reports' bar charts. A table goes with each, which a screen reader reads in its place.

import { addDays, daysBetween } from "../../lib/calendar.js";
import { formatList, formatMoment } from "../../lib/i18n.js";
import { barChart } from "../../staff/chart.js";
import { html } from "../../ui/draw.js";

/** @import { Content } from "../../ui/draw.js" */

const MOST_DAYS_APART = 92;
const COLOURS = ["var(--series-2)", "var(--line-strong)"];

/**
 * Sorts lines into each day of a range, or each month of a long one.
 * @template Line
 * @param {{from: string, to: string}} range
 * @param {Line[]} lines
 * @param {(line: Line) => string} dayOf
 */
function overTime({ from, to }, lines, dayOf) {
  const isLong = daysBetween(from, to) > MOST_DAYS_APART;
  const keyOf = (/** @type {string} */ day) => (isLong ? day.slice(0, 7) : day);
  const labelOf = (/** @type {string} */ day) =>
    formatMoment(day, "UTC", { month: "short", [isLong ? "year" : "day"]: "numeric" });
  /** @type {Map<string, {label: string, lines: Line[]}>} */
  const spans = new Map();
  for (let count = 0; count <= daysBetween(from, to); count += 1) {
    const day = addDays(from, count);
    if (!spans.has(keyOf(day))) spans.set(keyOf(day), { label: labelOf(day), lines: [] });
  }
  for (const line of lines) spans.get(keyOf(dayOf(line)))?.lines.push(line);
  return [...spans.values()];
}

/**
 * Upright bars over time.
 * @template Line
 * @param {object} chart
 * @param {string} chart.title
 * @param {{from: string, to: string}} chart.range
 * @param {Line[]} chart.lines
 * @param {(line: Line) => string} chart.dayOf
 * @param {{label: string, of: (line: Line) => number}[]} chart.series each is summed over the lines
 * @param {(value: number) => string} chart.format
 */
export function timeChart({ title, range, lines, dayOf, series, format }) {
  const rows = overTime(range, lines, dayOf).map(({ label, lines }) => {
    const values = series.map(({ of }) => lines.reduce((sum, line) => sum + of(line), 0));
    const texts = values.map((value, at) => `${series[at].label} ${format(value)}`);
    return { label, values, tip: `${label}: ${formatList(texts)}` };
  });
  const keys = series.map(({ label }, at) => ({ label, colour: COLOURS[at] }));
  return html`<div class="card">${barChart({ title, series: keys }, rows)}</div>`;
}

/** @type {(value: number, top: number) => Content} */
export function meter(value, top) {
  const width = `width: ${top > 0 ? (100 * Math.max(0, value)) / top : 0}%`;
  return html`<span class="bar-track"><i .style=${width}></i></span>`;
}

/**
 * Lying bars, which have room for long names.
 * @type {(title: string, bars: {label: string, value: number}[], format: (value: number) => string) => Content}
 */
export function rankChart(title, bars, format) {
  const top = Math.max(...bars.map(({ value }) => value));
  const rows = bars.map(
    ({ label, value }) =>
      html`<span>${label}</span>${meter(value, top)}<b class="number">${format(value)}</b>`,
  );
  return html`<figure class="card stack small" aria-label=${title}>
    <figcaption><b>${title}</b></figcaption>
    <div class="bar-rows" aria-hidden="true">${rows}</div>
  </figure>`;
}
