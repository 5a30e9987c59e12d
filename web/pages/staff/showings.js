// What staff call a showing. One film may start at one time in several halls, so those are named.

import { formatDateTime } from "../lib/i18n.js";
import { hallName, titleOf } from "../lib/showings.js";
import { badge } from "../ui/widgets.js";
import { t } from "./field-messages.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { Tone } from "../ui/widgets.js" */
/** @typedef {Pick<Showing, "venue" | "hall" | "starts_at" | "zone">} Slot */

/** @type {Record<string, Tone>} */
const TONES = { selling: "good", upcoming: "info", paused: "warn", cancelled: "bad" };

export { titleOf };

/** @param {Slot} showing */
export const whenAndWhere = ({ starts_at: start, zone, venue, hall }) =>
  [formatDateTime(start, zone), venue, hallName(hall)].join(" · ");

/** @param {Slot & Parameters<typeof titleOf>[0]} showing */
export const showingLabel = (showing) => `${titleOf(showing)} · ${whenAndWhere(showing)}`;

/** @param {string} state a showing's */
export const showingBadge = (state) => badge(TONES[state] ?? "", t(`state.${state}`));
