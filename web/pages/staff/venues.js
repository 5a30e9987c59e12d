// The venues that an operator can work in, and the choice of one.

import { browserZone } from "../lib/calendar.js";
import { nothing } from "../ui/draw.js";
import { selectField } from "../ui/fields.js";
import { t } from "./messages.js";

/** @import { Draft } from "../ui/fields.js" */
/** @import { Reading } from "../ui/remote.js" */
/** @import { Operator } from "./operator.js" */
/** @typedef {{hall: string, plan: string, zone: string, currency: string, room?: string}} Hall */
/** @typedef {{venue: string, halls: Hall[]}} Venue */

/**
 * For views. A venue exists by having a showing, or by being named in the token.
 * @param {Operator} operator
 * @returns {Reading<Venue[]>}
 */
export function venuesOf(operator) {
  const reading = operator.watch("/v1/venues");
  if (!reading.value) return reading;
  /** @type {Venue[]} */
  const used = reading.value.venues;
  const unused = operator.venues.filter((name) => !used.some(({ venue }) => venue === name));
  return { ...reading, value: [...used, ...unused.map((venue) => ({ venue, halls: [] }))] };
}

/**
 * The venue of that name, or else the one with the most halls that are not study rooms.
 * @param {Venue[]} venues
 * @param {string} name
 */
export function venueOrUsual(venues, name) {
  if (venues.some(({ venue }) => venue === name)) return name;
  const size = (/** @type {Venue} */ { halls }) => halls.filter(({ room }) => !room).length;
  return [...venues].sort((a, b) => size(b) - size(a))[0]?.venue ?? "";
}

/**
 * For views: the zone of that venue, or without one that of the first. It is the browser's until
 * that is known.
 * @param {Operator} operator
 * @param {string} [name]
 */
export const zoneOf = (operator, name) =>
  venuesOf(operator).value?.find(({ venue }) => !name || venue === name)?.halls[0]?.zone ??
  browserZone;

/**
 * Chooses the draft's `venue`. It is left out while there is nothing to choose between.
 * @param {Operator} operator
 * @param {Draft} draft
 * @param {{all?: boolean}} [options] whether "" is offered, which stands for all of them
 */
export function venueField(operator, draft, { all = true } = {}) {
  /** @type {[string, string][]} */
  const choices = (venuesOf(operator).value ?? []).map(({ venue }) => [venue, venue]);
  if (choices.length < 2 && (draft.venue || "") === (all ? "" : choices[0]?.[0])) return nothing;
  if (all) choices.unshift(["", t("allVenues")]);
  return selectField(t("venue"), draft, "venue", choices);
}
