// Line and bar charts. The drawing stretches to its box and the labels are text beside it, so nothing
// is measured. A screen reader gets the title and the summary: put the figures in a table too.

import { formatNumber } from "../lib/i18n.js";
import { html, nothing, svg, when } from "../ui/draw.js";

/** @import { Content } from "../ui/draw.js" */
/** @typedef {{label: string, colour: string}} Series */
/** @typedef {(number | null)[]} Values one for each series */
/**
 * @typedef {object} Chart
 * @property {string} title with the unit
 * @property {Series[]} series
 * @property {Content[]} [summary] a figure for each series, such as its latest or its sum
 * @property {number} [top] of the axis, such as 100 for percents; otherwise it fits the values
 * @property {string} [note] why there is nothing to draw; it stands in the drawing's place
 */

/** The drawing's own units, in both directions. */
const SIZE = 1000;
const MOST_TICKS = 4;

/**
 * The top of an axis that has two steps of a round size.
 * @param {{values: Values}[]} points
 */
function axisTop(points) {
  const highest = points.reduce((most, { values }) => Math.max(most, ...values.map(Number)), 0);
  const step = Math.max(1, highest / 2);
  const power = 10 ** Math.floor(Math.log10(step));
  const sizes = power === 1 ? [1, 2, 3, 5, 10] : [1, 1.5, 2, 3, 4, 5, 10];
  return 2 * power * (sizes.find((size) => size * power >= step) ?? 10);
}

/** @type {(value: number, top: number) => number} */
const heightOf = (value, top) => Math.round((Math.max(0, value) / top) * SIZE);

/** @param {number} value */
const compact = (value) => formatNumber(value, { notation: "compact", maximumFractionDigits: 1 });

/**
 * @param {Chart & {top: number}} chart
 * @param {"lines" | "bars"} kind
 * @param {Content} marks
 * @param {Content} ticks
 */
function frame({ title, series, summary = [], top, note }, kind, marks, ticks) {
  const keys = series.map(
    ({ label, colour }, at) =>
      html`<span .style=${`color: ${colour}`}
        >${when(label, () => html`<i></i><small>${label}</small>`)}<b>${summary[at]}</b></span
      >`,
  );
  const plot = () =>
    html`<div class="chart-plot" aria-hidden="true">
      <div class="chart-levels">
        ${[top, top / 2, 0].map((at) => html`<span>${compact(at)}</span>`)}
      </div>
      <svg viewBox="0 0 ${SIZE} ${SIZE}" preserveAspectRatio="none">
        <path class="rule" d=${[0, SIZE / 2, SIZE].map((y) => `M0,${y}H${SIZE}`).join("")} />
        ${marks}
      </svg>
      <div class="chart-ticks">${ticks}</div>
    </div>`;
  return html`<figure class="chart ${kind}" aria-label=${title}>
    <figcaption>
      <b>${title}</b>
      <p class="chart-latest number">${note ? nothing : keys}</p>
    </figcaption>
    ${note ? html`<p class="chart-note muted small">${note}</p>` : plot()}
  </figure>`;
}

/**
 * The first series is shaded, and a second dashed.
 * @param {Chart} chart
 * @param {{x: number, values: Values}[][]} runs unbroken stretches; `x` goes from 0 to 1
 * @param {string[]} ticks spread evenly from end to end
 */
export function lineChart(chart, runs, ticks) {
  const top = chart.top ?? axisTop(runs.flat());
  const marks = chart.series.map(({ colour }, which) => {
    const stretches = runs
      .map((run) => run.filter(({ values }) => values[which] !== null))
      .filter((run) => run.length > 0)
      .map((run) =>
        run.map(({ x, values }) => [
          Math.round(x * SIZE),
          SIZE - heightOf(Number(values[which]), top),
        ]),
      );
    const lines = stretches.map((points) => `M${points.join("L")}h0`);
    const areas = stretches.map((points, at) => `${lines[at]}V${SIZE}H${points[0][0]}Z`);
    return svg`<g color=${colour}>
      <path class="area" d=${which === 0 ? areas.join("") : ""} />
      <path class="line ${which === 0 ? "" : "dashed"}" d=${lines.join("")} />
    </g>`;
  });
  const labels = ticks.map((tick) => html`<span>${tick}</span>`);
  return frame({ ...chart, top }, "lines", marks, labels);
}

/**
 * A row's series stand side by side. Of many rows, only a few have their label written.
 * @param {Chart} chart
 * @param {{label: string, values: Values, tip?: string}[]} rows `tip` shows under the pointer
 */
export function barChart(chart, rows) {
  const top = chart.top ?? axisTop(rows);
  const room = SIZE / rows.length;
  const width = Math.min(0.8 * room, SIZE / 8) / chart.series.length;
  const marks = rows.map(({ label, values, tip }, at) => {
    const left = (at + 0.5) * room - (width * values.length) / 2;
    const bars = values.map((value, which) => {
      const height = heightOf(value ?? 0, top);
      return svg`<rect x=${left + which * width} y=${SIZE - height} width=${width} height=${height}
        fill=${chart.series[which].colour} />`;
    });
    return svg`<g><title>${tip ?? label}</title>${bars}</g>`;
  });
  const every = Math.ceil(rows.length / MOST_TICKS);
  const ticks = rows.flatMap(({ label }, at) => {
    const place = `left: ${(100 * (at + 0.5)) / rows.length}%; max-width: ${(95 * every) / rows.length}%`;
    return at % every === every >> 1 ? [html`<span .style=${place}>${label}</span>`] : [];
  });
  return frame({ ...chart, top }, "bars", marks, ticks);
}
