// The figures behind the live charts: what happened between two readings, and the last hour of that.

/**
 * @typedef {object} Metrics
 * @property {string} read_at
 * @property {number} requests_total
 * @property {{status: string, count: number}[]} requests
 * @property {{count: number, buckets: {le_seconds: number, count: number}[]}} latency
 */
/** @typedef {{requests: number, refused: number, p50: number | null, p99: number | null}} Traffic */

/**
 * In milliseconds. Like Prometheus, it takes the requests of a bucket to be spread evenly.
 * @param {Metrics["latency"]} before
 * @param {Metrics["latency"]} after
 * @param {number} share
 */
function percentile(before, after, share) {
  const rank = (after.count - before.count) * share;
  if (rank <= 0) return null;
  let [lower, below] = [0, 0];
  for (const [at, { le_seconds: upper, count }] of after.buckets.entries()) {
    const within = count - (before.buckets[at]?.count ?? 0);
    if (within >= rank)
      return 1000 * (lower + ((upper - lower) * (rank - below)) / (within - below));
    [lower, below] = [upper, within];
  }
  return 1000 * lower;
}

/** @param {Metrics} metrics */
const refusedOf = ({ requests }) =>
  requests.reduce((sum, { status, count }) => sum + (status === "ok" ? 0 : count), 0);

/**
 * @param {Metrics} before
 * @param {Metrics} after
 * @returns {Traffic | null} null if the server was restarted, which resets its totals
 */
export function trafficBetween(before, after) {
  const seconds = (Date.parse(after.read_at) - Date.parse(before.read_at)) / 1000;
  const requests = after.requests_total - before.requests_total;
  if (seconds <= 0 || requests < 0) return null;
  return {
    requests: requests / seconds,
    refused: Math.max(0, refusedOf(after) - refusedOf(before)) / seconds,
    p50: percentile(before.latency, after.latency, 0.5),
    p99: percentile(before.latency, after.latency, 0.99),
  };
}

const MOST_SAMPLES = 3600;
/** Samples further apart than this are not joined: nothing is known of the time between. */
const LONGEST_STEP_MS = 10_000;

export class Samples {
  /** @type {{at: number, values: (number | null)[]}[]} */
  #all = [];

  get latest() {
    return this.#all.at(-1)?.values;
  }

  /** @param {(number | null)[]} values as of now */
  add(values) {
    if (this.#all.push({ at: Date.now(), values }) > MOST_SAMPLES) this.#all.shift();
  }

  /**
   * The unbroken stretches of the span that ends with the latest, as lineChart takes them.
   * @param {number} spanMs
   */
  runs(spanMs) {
    const start = (this.#all.at(-1)?.at ?? 0) - spanMs;
    /** @type {{x: number, values: (number | null)[]}[][]} */
    const runs = [];
    let previous = -Infinity;
    for (const { at, values } of this.#all.filter(({ at }) => at >= start)) {
      if (at - previous > LONGEST_STEP_MS) runs.push([]);
      runs[runs.length - 1].push({ x: (at - start) / spanMs, values });
      previous = at;
    }
    return runs;
  }
}
