// A showing's counts, as figures and as one bar.

import { h } from "../../lib/dom.js";
import { formatNumber } from "../../lib/i18n.js";
import { t } from "../messages.js";

/** @import { Counts } from "../../lib/types.js" */

const STATES = /** @type {const} */ (["sold", "locked", "blocked", "free"]);

export function tally() {
  const figures = STATES.map(() => h("dd.number", "–"));
  const parts = STATES.map((state) => h("i", { class: state }));
  const share = h("span.number");
  const element = h(
    "div.tally",
    h(
      "dl",
      STATES.map((state, at) =>
        h("div", { class: state }, h("dt", t(`count.${state}`), at === 0 && share), figures[at]),
      ),
    ),
    h("div.tally-bar", parts),
  );

  /** @param {Counts} counts */
  function show(counts) {
    const capacity = Math.max(1, counts.capacity);
    STATES.forEach((state, at) => {
      figures[at].textContent = formatNumber(counts[state]);
      parts[at].style.width = `${(100 * counts[state]) / capacity}%`;
    });
    // Rounded down, so that 100% means that nothing is left.
    const percent = Math.floor((100 * counts.sold) / capacity);
    share.textContent = t("share", { percent, capacity: counts.capacity });
  }

  return { element, show };
}
