// The fields that say where new showings are and on what terms, for a timetable and for a file.

import { browserZone } from "../../../lib/calendar.js";
import { suggestField, zoneField } from "../../../staff/fields.js";
import { venuesOf } from "../../../staff/venues.js";
import { when } from "../../../ui/draw.js";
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
  const venue = (typed.venue ?? desk.venue).trim();
  const halls = (venues.find((one) => one.venue === venue)?.halls ?? []).filter(
    ({ room }) => !room,
  );
  const plans = (all("plans", {}).value ?? []).map(({ name }) => name);
  const usable = (all("price-lists", {}).value ?? []).filter((list) =>
    [venue, ""].includes(list.venue),
  );
  const lists = [...new Set(usable.map(({ name }) => name))];
  const usual = { venue, zone: browserZone, price_list: theOnly(lists), preset: "cinema" };
  const draft = withDefaults(typed, usual);
  const names = venues.map((one) => one.venue);
  return {
    halls,
    plans,
    venue,
    zone: halls[0]?.zone ?? draft.zone,
    sale: { price_list: draft.price_list || null, preset: draft.preset || null },
    /** @param {boolean} required */
    placeFields: (required) => [
      operator.venues.length > 0
        ? selectField(t("venue"), draft, "venue", choicesOf(operator.venues))
        : suggestField(t("venue"), draft, "venue", names, {
            ...NAME,
            required,
            hint: t("venue.help"),
          }),
      when(halls.length === 0, () => zoneField(draft)),
    ],
    /** @type {(from: Draft, key: string, required: boolean) => unknown} */
    planField: (from, key, required) =>
      selectField(t("plan"), from, key, choicesOf(plans), { required }),
    /** @param {boolean} required */
    saleFields: (required) => [
      selectField(t("priceList"), draft, "price_list", choicesOf(lists), { required }),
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
