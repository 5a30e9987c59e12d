// The key to a map, drawn by the code that draws its seats.

import { serverNow } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatDateTime } from "../lib/i18n.js";
import { BLOCKED, FREE, LOCKED, SOLD, STATE_NAMES } from "./feed.js";
import { sprite } from "./glyphs.js";
import { t } from "./messages.js";
import { categoryName, formatPrice } from "./prices.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Showing } from "../lib/types.js" */
/** @import { Look, Theme } from "./glyphs.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Prices } from "./prices.js" */

/**
 * @param {Look} look
 * @param {Child[]} words
 */
const entry = (look, ...words) => h("li", sprite(look, 48), ...words);

/**
 * @param {Showing} showing
 * @param {Prices} prices
 * @param {Theme} theme
 */
export function priceKey(showing, prices, theme) {
  return prices.ranked.map((category, rank) => {
    const opensAt = showing.stages.find((stage) => stage.category === category)?.opens_at;
    return entry(
      theme.look(FREE, rank, "standard"),
      categoryName(category),
      h("b", formatPrice(prices.ofCategory(category), prices.currency)),
      opensAt &&
        Date.parse(opensAt) > serverNow() &&
        t("opens", { time: formatDateTime(opensAt, showing.zone) }),
    );
  });
}

/**
 * @param {Layout} layout
 * @param {Theme} theme
 * @param {boolean} withFree false where the prices stand for the free seats
 */
export function stateKey(layout, theme, withFree) {
  const kinds = [...new Set(layout.seats.kind)].map((kind) => layout.kinds[kind]);
  return [
    entry(theme.selected, t("selected")),
    ...[...(withFree ? [FREE] : []), LOCKED, SOLD, BLOCKED].map((state) =>
      entry(theme.look(state, -1, "standard"), t(STATE_NAMES[state])),
    ),
    ...kinds
      .filter((kind) => kind !== "standard")
      .map((kind) => entry(theme.look(FREE, -1, kind), t(kind))),
  ];
}
