// A showing's counts, as figures and as one bar.

import { formatNumber } from "../../lib/i18n.js";
import { html, when } from "../../ui/draw.js";
import { t } from "./messages.js";

const STATES = /** @type {const} */ (["sold", "locked", "blocked", "free"]);

/** @param {import("../../lib/types.js").Counts} counts */
export function tally(counts) {
  const share = (/** @type {number} */ count) => (100 * count) / Math.max(1, counts.capacity);
  // Rounded down, so that 100% means that nothing is left.
  const ofAll = t("share", { percent: Math.floor(share(counts.sold)), capacity: counts.capacity });
  const figures = STATES.map(
    (state) =>
      html`<div class=${state}>
        <dt class="number">${t(`count.${state}`)}${when(state === "sold", () => ofAll)}</dt>
        <dd class="number">${formatNumber(counts[state])}</dd>
      </div>`,
  );
  const parts = STATES.map(
    (state) => html`<i class=${state} .style=${`width: ${share(counts[state])}%`}></i>`,
  );
  return html`<div class="tally">
    <dl>${figures}</dl>
    <div class="tally-bar">${parts}</div>
  </div>`;
}
