// When a showing's sale opens.

import { serverNow } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatDateTime } from "../lib/i18n.js";
import { countdown } from "../lib/widgets.js";
import { t } from "./words.js";

/** @import { Showing } from "../lib/types.js" */

const LONGEST_COUNTDOWN_MS = 48 * 3_600_000;

/**
 * The time at which the first category opens.
 * @param {Showing} showing
 */
export function opensAt({ prices, stages, opens_at }) {
  const times = prices.map(
    ({ category }) => stages.find((stage) => stage.category === category)?.opens_at ?? opens_at,
  );
  return times.sort()[0] ?? opens_at;
}

/**
 * Takes itself away when the sale opens. Null if that has happened.
 * @param {Showing} showing
 * @param {() => void} [onOpen]
 */
export function saleCountdown(showing, onOpen) {
  const time = opensAt(showing);
  const leftMs = Date.parse(time) - serverNow();
  if (leftMs <= 0) return null;
  const distant = leftMs > LONGEST_COUNTDOWN_MS;
  const face = countdown(time, () => {
    element.remove();
    onOpen?.();
  });
  const element = h(
    "div.opening",
    h("p.eyebrow", t(distant ? "opensOn" : "opensIn")),
    h("p.figure", { hidden: distant }, face),
    h("p.small.muted", formatDateTime(time, showing.zone)),
  );
  return element;
}
