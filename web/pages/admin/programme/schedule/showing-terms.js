// The fields that say where new showings are and on what terms, for a timetable and for a file.

import { browserZone } from "../../../lib/calendar.js";
import { suggestField, zoneField } from "../../../staff/fields.js";
import { venuesOf } from "../../../staff/venues.js";

import { selectField } from "../../../ui/fields.js";
import { NAME, withDefaults } from "../parts.js";
import { t } from "./messages.js";

/** @import { Draft } from "../../../ui/fields.js" */
/** @import { Desk } from "./addition.js" */

/** @type {(names: string[]) => [string, string][]} */
const choicesOf = (names) => names.map((name) => [name, name]);

/**
 * Where there is nothing to choose between, the user need not choose.
 * @param {string[]} names
 */
export const theOnly = (names) => (names.length === 1 ? names[0] : "");

/**
 * For views.
 * @param {Desk} desk
 * @param {Draft} typed what the user has entered. The rest follows from that and the server's data.
 */
export function showingTerms(desk, typed) {
  const { operator, all } = desk;
  const venues = venuesOf(operator).value ?? [];
  // The grid may be turned to another venue, which must not move the showings there.
  typed.venue ??= desk.venue;
  const venue = typed.venue.trim();
  const halls = (venues.find((one) => one.venue === venue)?.halls ?? []).filter(
    ({ room }) => !room,
  );
  const plans = (all("plans", {}).value ?? []).map(({ name }) => name);
  const usable = (all("price-lists", {}).value ?? []).filter((list) =>
    [venue, ""].includes(list.venue),
  );
  const lists = [...new Set(usable.map(({ name }) => name))];

  const usual = {
    zone: halls[0]?.zone ?? browserZone,
    price_list: theOnly(lists),
    preset: "cinema",
  };
  const draft = withDefaults(typed, usual);
  const used = new Set(
    venues.flatMap((one) => one.halls.flatMap(({ hall, plan }) => [hall, plan])),
  );

  const names = venues.map((one) => one.venue);
  return {
    halls,
    /** Those that were added as a hall, and wait for their first showing. */
    unusedPlans: plans.filter((plan) => !used.has(plan)),
    plans,
    venue,
    zone: draft.zone,
    sale: { price_list: draft.price_list || null, preset: draft.preset || null },
    venueField: () =>
      operator.venues.length > 0
        ? selectField(t("venue"), draft, "venue", choicesOf(operator.venues))
        : suggestField(t("venue"), draft, "venue", names, { ...NAME, hint: t("venue.help") }),
    zoneField: () => zoneField(draft),
    /** @type {(from: Draft, key: string, required: boolean) => unknown} */
    planField: (from, key, required) =>
      selectField(t("plan"), from, key, choicesOf(plans), { required }),
    saleFields: () => [
      // Showings without one would be given away.
      selectField(t("priceList"), draft, "price_list", choicesOf(lists), {
        required: true,
        hint: lists.length > 0 ? "" : t("priceList.none"),
      }),
      selectField(
        t("rules"),
        draft,
        "preset",
        ["cinema", "concert", ""].map((preset) => [preset, t(`rules.${preset || "plain"}`)]),
        { hint: t(`rules.${draft.preset || "plain"}.help`) },
      ),
    ],
  };
}
