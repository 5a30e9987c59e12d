// What staff call a showing. One film may start at one time in several halls, so those are named.

import { formatDateTime } from "../lib/i18n.js";
import { hallName, titleOf } from "../lib/showings.js";
import { html } from "../ui/draw.js";
import { badge } from "../ui/widgets.js";
import { t } from "./messages.js";
import { twoLines } from "./table.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { Tone } from "../ui/widgets.js" */
/** @typedef {Pick<Showing, "venue" | "hall" | "starts_at" | "zone">} Slot */

/** @type {Record<string, Tone>} */
const TONES = { selling: "good", upcoming: "info", paused: "warn", cancelled: "bad" };

/** @param {Slot} showing */
export const whenAndWhere = ({ starts_at: start, zone, venue, hall }) =>
  [formatDateTime(start, zone), venue, hallName(hall)].join(" · ");

/** @param {Slot & Parameters<typeof titleOf>[0]} showing */
export const showingLabel = (showing) => `${titleOf(showing)} · ${whenAndWhere(showing)}`;

/** @param {string} state a showing's */
export const showingBadge = (state) => badge(TONES[state] ?? "", t(`state.${state}`));

/**
 * @param {Parameters<typeof showingLabel>[0] | undefined} showing
 * @param {string} [href] where its title leads
 */
export function showingCell(showing, href) {
  if (!showing) return "–";
  const title = href ? html`<a href=${href}>${titleOf(showing)}</a>` : titleOf(showing);
  return twoLines(title, whenAndWhere(showing));
}
