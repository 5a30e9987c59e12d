// What the form for a new term holds: what was typed, and otherwise the last term's or the usual.

import { addDays, todayIn, WEEKDAYS } from "../../lib/calendar.js";
import { policyChanges, policyDraft } from "../../staff/policy/draft.js";
import { venuesOf, zoneOf } from "../../staff/venues.js";
import { withDefaults } from "../programme/parts.js";
import { weekHours } from "./slots.js";
import { priceMembers } from "./term-fields.js";

/** @import { Showing } from "../../lib/types.js" */
/** @import { Room } from "../../room/rooms.js" */
/** @import { Draft } from "../../ui/fields.js" */
/** @typedef {{name: string, categories: string[]}} Plan */

const USUAL_DAYS = 28;

/** What a new room's form begins with. All of it is sent, so the room gets what the form showed. */
const USUAL_RULES = {
  check_in_before: "10m",
  check_in_after: "30m",
  check_in_by: "anyone",
  away_time: "30m",
  overlap: "refuse",
  time_per_day: "8h",
  no_show_limit: "3",
  no_show_pause: "72h",
  transfer: "staff",
};

/** @type {(room: Room, slots: Showing[]) => Draft} */
function likeLastTerm({ room, zone, venue, plan }, slots) {
  const { title, currency, prices, starts_at: start, ends_at: end } = slots[slots.length - 1];
  const every = String((Date.parse(end) - Date.parse(start)) / 60_000);
  return {
    room,
    title,
    zone,
    venue,
    plan,
    currency,
    every,
    ...weekHours(slots),
    ...priceMembers(prices),
  };
}

/**
 * For views. `slots` are the last of the room, if that exists.
 * @param {import("../../staff/operator.js").Operator} operator
 * @param {{typed: Draft, typedRules: Draft, plans: Plan[], room?: Room, slots: Showing[]}} form
 */
export function termDraft(operator, { typed, typedRules, plans, room, slots }) {
  const venues = venuesOf(operator).value ?? [];
  const venue = venues.find((one) => one.venue === typed.venue) ?? venues[0];
  const last = room && slots.length > 0 ? likeLastTerm(room, slots) : {};
  const zone = typed.zone ?? last.zone ?? zoneOf(operator, venue?.venue);
  const today = todayIn(last.zone ?? zoneOf(operator, venue?.venue));
  const from = room && room.last_date >= today ? addDays(room.last_date, 1) : today;
  const plan = plans.find((one) => one.name === (typed.plan ?? last.plan)) ?? plans[0];
  const draft = withDefaults(typed, {
    ...Object.fromEntries(WEEKDAYS.map((day, at) => [day, at < 5 ? "08:00-22:00" : ""])),
    ...priceMembers(plan.categories.map((category) => ({ category, amount: "0" }))),
    room:
      (typed.title ?? "")
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join("-") ?? "",
    venue: venue?.venue ?? "main",
    currency: venue?.halls.find(({ currency }) => currency !== "XXX")?.currency ?? "",
    zone,
    every: "60",
    from,
    to: addDays(typed.from || from, USUAL_DAYS - 1),
    ...last,
    plan: plan.name,
  });
  /** @type {Record<string, string>} */
  const policy = slots.at(-1)?.policy ?? USUAL_RULES;
  const rules = withDefaults(typedRules, policyDraft(policy, zone));
  // Without a waiting room, its time would only be warned of.
  const kept = policy.admit_per_second === "none" ? { ...policy, admit_time: undefined } : policy;
  const settings = { ...kept, ...policyChanges(policy, rules, zone) };
  return { draft, rules, settings, plan };
}
