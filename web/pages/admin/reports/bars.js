// Bar charts. A table goes with each, so to a screen reader they are pictures with a title.

import { addDays, daysBetween, formatDay } from "../../lib/calendar.js";
import { formatMoment } from "../../lib/i18n.js";
import { html, nothing, when } from "../../ui/draw.js";

/** @import { Content } from "../../ui/draw.js" */
/**
 * @typedef {object} Bar
 * @property {string} label
 * @property {number} value
 * @property {string} text the value in words
 * @property {number} [whole] of which the value is a part; it is drawn pale behind
 */

const MOST_DAYS_APART = 92;
const MOST_WITH_VALUES = 16;
const AXIS_LABELS = 4;

/**
 * Sorts lines into each day of a range, or each month of a long one.
 * @template Line
 * @param {{from: string, to: string}} range
 * @param {Line[]} lines
 * @param {(line: Line) => string} dayOf
 */
export function overTime({ from, to }, lines, dayOf) {
  const isLong = daysBetween(from, to) > MOST_DAYS_APART;
  const keyOf = (/** @type {string} */ day) => (isLong ? day.slice(0, 7) : day);
  const labelOf = (/** @type {string} */ day) =>
    isLong ? formatMoment(day, "UTC", { year: "numeric", month: "short" }) : formatDay(day);
  /** @type {Map<string, {label: string, lines: Line[]}>} */
  const spans = new Map();
  for (let count = 0; count <= daysBetween(from, to); count += 1) {
    const day = addDays(from, count);
    if (!spans.has(keyOf(day))) spans.set(keyOf(day), { label: labelOf(day), lines: [] });
  }
  for (const line of lines) spans.get(keyOf(dayOf(line)))?.lines.push(line);
  return [...spans.values()];
}

/** @type {(value: number, top: number) => string} */
const sized = (value, top) => `--size: ${top > 0 ? (100 * Math.max(0, value)) / top : 0}%`;

/** @param {Bar[]} bars */
const topOf = (bars) => Math.max(...bars.map(({ value, whole = 0 }) => Math.max(value, whole)));

/** @type {(title: string, plot: Content) => Content} */
const figure = (title, plot) =>
  html`<figure class="card stack bar-chart">
    <figcaption><h2>${title}</h2></figcaption>
    <div role="img" aria-label=${title}>${plot}</div>
  </figure>`;

/** @type {(value: number, top: number) => Content} */
export const meter = (value, top) =>
  html`<span class="bar-track"><i .style=${sized(value, top)}></i></span>`;

/**
 * Upright bars, in order of time. With many, only the highest says its value.
 * @type {(title: string, bars: Bar[]) => Content}
 */
export function columnChart(title, bars) {
  const top = topOf(bars);
  const highest = bars.reduce((best, bar) => (bar.value > best.value ? bar : best));
  const step = Math.ceil(bars.length / AXIS_LABELS);
  /** @type {(bar: Bar, at: number) => Content} */
  const column = (bar, at) =>
    html`<div title="${bar.label}: ${bar.text}" class=${bar === highest ? "highest" : nothing}>
      ${when(bar.whole, (whole) => html`<i class="whole" .style=${sized(whole, top)}></i>`)}
      <i .style=${sized(bar.value, top)}>
        ${when(bar.value !== 0 && (bars.length <= MOST_WITH_VALUES || bar === highest), () => html`<b>${bar.text}</b>`)}
      </i>
      ${when(at % step === 0 && at + step / 2 <= bars.length, () => html`<span>${bar.label}</span>`)}
    </div>`;
  return figure(title, html`<div class="bar-columns">${bars.map(column)}</div>`);
}

/**
 * Lying bars, which have room for long names.
 * @type {(title: string, bars: Bar[]) => Content}
 */
export function rankChart(title, bars) {
  /** @param {Bar} bar */
  const row = ({ label, value, text }) =>
    html`<span>${label}</span>${meter(value, topOf(bars))}<b class="number">${text}</b>`;
  return figure(title, html`<div class="bar-rows">${bars.map(row)}</div>`);
}
