// The prices and policies of slots in plain words.

import { durationMs } from "../lib/calendar.js";
import { formatMoney, formatNumber, language } from "../lib/i18n.js";
import { html, when } from "../ui/draw.js";
import { t } from "./messages.js";
import { hoursOf } from "./rooms.js";

/** @import { Showing } from "../lib/types.js" */

const DURATIONS = [
  "check_in_before",
  "check_in_after",
  "away_time",
  "time_per_day",
  "cancel_before",
];

const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 };

/** @param {number} ms is not rounded to one unit, as a wait is: "2 hours 30 minutes" */
function formatDuration(ms) {
  const parts = [];
  for (const [unit, size] of Object.entries(UNITS)) {
    if (ms >= size || (unit === "second" && parts.length === 0))
      parts.push(formatNumber(Math.floor(ms / size), { style: "unit", unit, unitDisplay: "long" }));
    ms %= size;
  }
  return parts.join(language === "zh" ? "" : " ");
}

/** @param {Showing} slot */
function rulesOf({ policy, prices, currency }) {
  const amounts = [...new Set(prices.map(({ amount }) => amount))];
  const price = amounts.map((amount) => formatMoney(amount, currency)).join(" / ");
  /** @param {string} key */
  const time = (key) => formatDuration(durationMs(policy[key]));
  const count = Number(policy.no_show_limit);
  return [
    amounts.some(Number) && t("rule.price", { price }),
    ...DURATIONS.filter((key) => policy[key] !== "none").map((key) => {
      const atStart = durationMs(policy[key]) === 0 && `rule.${key}.0` in t.catalogue;
      return atStart ? t(`rule.${key}.0`) : t(`rule.${key}`, { time: time(key) });
    }),
    count > 0 && t("rule.no_show", { count, time: time("no_show_pause") }),
    policy.overlap === "refuse" && t("rule.overlap"),
    policy.check_in_by === "door" && t("rule.door"),
  ].filter(Boolean);
}

/** @param {Showing[]} slots a rule that only some of them have is shown with their hours */
export function rulesCard(slots) {
  const each = slots.map(rulesOf);
  const lines = [...new Set(each.flat())].map((rule) => {
    const having = slots.filter((_, at) => each[at].includes(rule));
    const hours = () => html`<b>${hoursOf(having, slots[0].zone)}</b> `;
    return html`<li>${when(having.length < slots.length, hours)}${rule}</li>`;
  });
  return when(
    lines.length > 0,
    () =>
      html`<section class="card stack rules">
        <h2>${t("rules")}</h2>
        <ul class="stack tight small">
          ${lines}
        </ul>
      </section>`,
  );
}
