// The four live charts. Sales and the queue are one showing's; the others are the whole server's.

import { orNull } from "../../lib/api.js";
import { formatNumber } from "../../lib/i18n.js";
import { lineChart } from "../../staff/chart.js";
import { html, when } from "../../ui/draw.js";
import { remote } from "../../ui/remote.js";
import { t } from "./messages.js";
import { Samples, trafficBetween } from "./readings.js";

/** @import { Api } from "../../lib/api.js" */
/** @import { Metrics } from "./readings.js" */

const SPANS_MINUTES = [1, 10, 60];
const SERIES = {
  sales: [{ label: "", colour: "var(--accent)" }],
  queue: [{ label: "", colour: "var(--series-1)" }],
  requests: [
    { label: t("all"), colour: "var(--series-2)" },
    { label: t("refused"), colour: "var(--series-6)" },
  ],
  latency: [
    { label: "p50", colour: "var(--series-3)" },
    { label: "p99", colour: "var(--series-4)" },
  ],
};

// These outlast a switch to another showing.
const [requests, latency] = [new Samples(), new Samples()];
let spanMinutes = SPANS_MINUTES[0];

/** @param {number | null} value */
const formatValue = (value) =>
  value === null ? "–" : formatNumber(value, { maximumFractionDigits: value < 10 ? 1 : 0 });

/** @type {(name: keyof typeof SERIES, samples: Samples, note?: string) => unknown} */
function chart(name, samples, note) {
  const [unit, span] = spanMinutes === 1 ? ["secondsAgo", 60] : ["minutesAgo", spanMinutes];
  const ticks = [t(unit, { n: span }), t(unit, { n: span / 2 }), t("now")];
  const summary = samples.latest?.map(formatValue);
  const about = { title: t(`chart.${name}`), series: SERIES[name], summary, note };
  return lineChart(about, samples.runs(spanMinutes * 60_000), ticks);
}

/** @param {number} minutes */
const spanButton = (minutes) =>
  html`<button aria-pressed=${minutes === spanMinutes} @click=${() => (spanMinutes = minutes)}>
    ${t("span", { minutes })}
  </button>`;

/** @param {Api} api */
export function liveCharts(api) {
  /** @type {Metrics | null} */
  let before = null;
  async function sampleServer() {
    // They are the whole server's, so a token for some venues is refused them.
    const after = await orNull(api.get("/v1/metrics"), "forbidden");
    const traffic = before && after && trafficBetween(before, after);
    before = after;
    if (traffic) requests.add([traffic.requests, traffic.refused]);
    if (traffic) latency.add([traffic.p50, traffic.p99]);
    return Boolean(after);
  }
  const everyMs = (/** @type {boolean} */ allowed) => (allowed ? 1000 : Infinity);
  const server = remote(sampleServer, { everyMs, whileHidden: true });

  /** @type {(sales: Samples, queue: Samples, noQueue?: string) => unknown} */
  const view = (sales, queue, noQueue) =>
    html`<section class="card live-charts" aria-label=${t("charts")}>
      <div class="row spread">
        <h2 class="eyebrow">${t("charts")}</h2>
        <div class="tabs">${SPANS_MINUTES.map(spanButton)}</div>
      </div>
      ${chart("sales", sales)} ${chart("queue", queue, noQueue)}
      ${when(server().value, () => [chart("requests", requests), chart("latency", latency)])}
    </section>`;
  return view;
}
