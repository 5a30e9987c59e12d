// A small line chart of the recent past, with its latest values in words above it.

import { fill, h, svg } from "../../lib/dom.js";
import { formatNumber } from "../../lib/i18n.js";
import { t } from "../messages.js";

/** @typedef {{label: string, colour: string}} Series the first is shaded, and a second dashed */
/** @typedef {{at: number, values: (number | null)[]}} Sample */

const MARGIN = { left: 40, right: 8, top: 8, bottom: 20 };
const MOST_SAMPLES = 3600;
/** Samples further apart than this are not joined: nothing is known of the time between. */
const LONGEST_STEP_MS = 10_000;

/**
 * The top of an axis that has two steps of a round size.
 * @param {number} highest
 */
function axisTop(highest) {
  const step = Math.max(1, highest / 2);
  const power = 10 ** Math.floor(Math.log10(step));
  const sizes = power === 1 ? [1, 2, 3, 5, 10] : [1, 1.5, 2, 3, 4, 5, 10];
  return 2 * power * (sizes.find((size) => size * power >= step) ?? 10);
}

/** @param {number | null | undefined} value */
const formatValue = (value) =>
  value == null ? "–" : formatNumber(value, { maximumFractionDigits: value < 10 ? 1 : 0 });

/** @param {number} ms */
function formatAge(ms) {
  if (ms === 0) return t("now");
  return ms <= 60_000 ? t("secondsAgo", { n: ms / 1000 }) : t("minutesAgo", { n: ms / 60_000 });
}

export class Chart {
  #latest = h("p.chart-latest.number");
  #note = h("p.chart-note.muted.small", { hidden: true });
  #plot = h("div.chart-plot", { "aria-hidden": true });
  /** @type {Sample[]} */
  #samples = [];
  #spanMs = 60_000;
  #series;

  /**
   * @param {string} title with the unit
   * @param {Series[]} series
   */
  constructor(title, series) {
    this.#series = series;
    this.element = h(
      "figure.chart",
      { "aria-label": title },
      h("figcaption", h("h3", title), this.#latest),
      this.#plot,
      this.#note,
    );
    new ResizeObserver(() => this.#draw()).observe(this.#plot);
  }

  /** @param {(number | null)[]} values one for each series, as of now */
  add(values) {
    this.#samples.push({ at: Date.now(), values });
    if (this.#samples.length > MOST_SAMPLES) this.#samples.shift();
    this.#note.hidden = true;
    this.#plot.hidden = false;
    this.#draw();
  }

  /** @param {string} [why] there is nothing to draw; it stands in the chart's place */
  clear(why = "") {
    this.#samples = [];
    if (this.#note.textContent !== why) this.#note.textContent = why;
    this.#note.hidden = !why;
    this.#plot.hidden = Boolean(why);
    this.#draw();
  }

  /** @param {number} spanMs */
  setSpan(spanMs) {
    this.#spanMs = spanMs;
    this.#draw();
  }

  #draw() {
    const latest = this.#samples.at(-1);
    const keys = this.#series.map(({ label, colour }, at) =>
      h(
        "span",
        { style: { color: colour } },
        label && [h("i"), h("small", label)],
        h("b", formatValue(latest?.values[at])),
      ),
    );
    fill(this.#latest, latest && keys);
    const { clientWidth: width, clientHeight: height } = this.#plot;
    if (width === 0) return;

    const end = latest?.at ?? 0;
    const shown = this.#samples.filter(({ at }) => at >= end - this.#spanMs);
    const top = axisTop(Math.max(0, ...shown.flatMap(({ values }) => values.map(Number))));
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const x = (/** @type {number} */ age) => right - (age / this.#spanMs) * (right - MARGIN.left);
    const y = (/** @type {number} */ value) => bottom - (value / top) * (bottom - MARGIN.top);

    const levels = [0, top / 2, top].flatMap((value) => [
      svg("line", { x1: MARGIN.left, x2: right, y1: y(value), y2: y(value) }),
      svg(
        "text",
        { x: MARGIN.left - 6, y: y(value) + 4, "text-anchor": "end" },
        formatNumber(value, { notation: "compact", maximumFractionDigits: 1 }),
      ),
    ]);
    const ages = ["end", "middle", "start"].map((anchor, at) => {
      const age = (at * this.#spanMs) / 2;
      return svg("text", { x: x(age), y: height - 4, "text-anchor": anchor }, formatAge(age));
    });
    const lines = this.#series.map(({ colour }, which) => {
      const runs = runsOf(shown, which).map((run) =>
        run.map(([at, value]) => [x(end - at), y(value)]),
      );
      const value = latest?.values[which];
      const outlines = runs.map((run) => `M${run.join("L")}`);
      const areas = runs.map((run, at) => `${outlines[at]}V${bottom}H${run[0][0]}Z`);
      return svg(
        "g",
        { color: colour },
        which === 0 && svg("path", { class: "area", d: areas.join("") }),
        svg("path", { class: which === 0 ? "line" : "line dashed", d: outlines.join("") }),
        value != null && svg("circle", { cx: right, cy: y(value), r: 3 }),
      );
    });
    fill(this.#plot, svg("svg", { width, height }, levels, ages, lines));
  }
}

/**
 * A series' unbroken stretches, as times and values.
 * @param {Sample[]} samples
 * @param {number} which
 */
function runsOf(samples, which) {
  /** @type {[number, number][][]} */
  const runs = [];
  let previous = -Infinity;
  for (const { at, values } of samples) {
    const value = values[which];
    if (value === null) continue;
    if (at - previous > LONGEST_STEP_MS) runs.push([]);
    runs[runs.length - 1].push([at, value]);
    previous = at;
  }
  return runs;
}
