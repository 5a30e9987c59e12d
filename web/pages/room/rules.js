// A room's policy in plain words.

import { h } from "../lib/dom.js";
import { formatMoney, formatWait } from "../lib/i18n.js";
import { t } from "./messages.js";

/** @import { Showing } from "../lib/types.js" */

const DURATIONS = [
  "check_in_before",
  "check_in_after",
  "away_time",
  "time_per_day",
  "cancel_before",
];
/** @type {Record<string, number>} */
const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** @param {string} [duration] such as 1h30m; "none" and nothing give 0 */
function milliseconds(duration = "") {
  const parts = [...duration.matchAll(/(\d+)(ms|s|m|h|d)/g)];
  return parts.reduce((sum, [, count, unit]) => sum + Number(count) * UNIT_MS[unit], 0);
}

/** @param {Showing} slot */
export function rulesOf({ policy, prices, currency }) {
  const rules = DURATIONS.filter((key) => milliseconds(policy[key]) > 0).map((key) =>
    t(`rule.${key}`, { time: formatWait(milliseconds(policy[key])) }),
  );
  const count = Number(policy.no_show_limit);
  if (count > 0) {
    rules.push(t("rule.no_show", { count, time: formatWait(milliseconds(policy.no_show_pause)) }));
  }
  if (policy.overlap === "refuse") rules.push(t("rule.overlap"));
  if (policy.check_in_by === "door") rules.push(t("rule.door"));
  const amounts = new Set(prices.map(({ amount }) => amount));
  if ([...amounts].some(Number)) {
    const price = [...amounts].map((amount) => formatMoney(amount, currency)).join(" / ");
    rules.unshift(t("rule.price", { price }));
  }
  return rules.map((rule) => h("li", rule));
}
