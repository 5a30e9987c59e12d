// The key to a map, drawn by the code that draws its seats.

import { serverNow } from "../lib/api.js";
import { formatDateTime } from "../lib/i18n.js";
import { html, when } from "../ui/draw.js";
import { BLOCKED, FREE, LOCKED, SOLD, STATE_NAMES } from "./feed.js";
import { sprite } from "./glyphs.js";
import { t } from "./messages.js";
import { categoryPrice, formatPrice, labelOf } from "./prices.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { Content } from "../ui/draw.js" */
/** @import { Look, Theme } from "./glyphs.js" */
/** @import { Layout } from "./layout.js" */

/** @type {Map<string, string>} */
const pictures = new Map();

/**
 * @param {Look} look
 * @param {Content} words
 */
function entry(look, words) {
  const key = JSON.stringify(look);
  if (!pictures.has(key)) pictures.set(key, sprite(look, 48).toDataURL());
  return html`<li><img src=${pictures.get(key)} alt="" />${words}</li>`;
}

/** @param {Content[]} entries */
const list = (entries) =>
  when(
    entries.length > 0,
    () =>
      html`<ul class="map-key">
        ${entries}
      </ul>`,
  );

/**
 * @param {Showing} showing
 * @param {string[]} ranked
 * @param {Theme} theme
 */
export function priceKey(showing, ranked, theme) {
  const entries = ranked.map((category, rank) => {
    const opensAt = showing.stages.find((stage) => stage.category === category)?.opens_at ?? "";
    const opens = () => t("opens", { time: formatDateTime(opensAt, showing.zone) });
    const price = formatPrice(categoryPrice(showing, category), showing.currency);
    return entry(
      theme.look(FREE, rank, "standard"),
      html`${labelOf(category, showing)}
        <b>${price}</b> ${when(Date.parse(opensAt) > serverNow(), opens)}`,
    );
  });
  return list(entries);
}

/**
 * @param {Layout} layout
 * @param {Theme} theme
 * @param {boolean} withFree false where the prices stand for the free seats
 */
export function stateKey(layout, theme, withFree) {
  return list([
    entry(theme.selected, t("selected")),
    ...[...(withFree ? [FREE] : []), LOCKED, SOLD, BLOCKED].map((state) =>
      entry(theme.look(state, -1, "standard"), t(STATE_NAMES[state])),
    ),
    ...layout.seatKinds
      .filter((kind) => kind !== "standard")
      .map((kind) => entry(theme.look(FREE, -1, kind), t(kind))),
  ]);
}
