// The form that makes a room, or the next term of one.

import { path } from "../../lib/api.js";
import { addDays, daysBetween, todayIn } from "../../lib/calendar.js";
import { currencyField, suggestField, zoneField } from "../../staff/fields.js";
import { policyChanges, policyDraft } from "../../staff/policy/draft.js";
import { policyEditor } from "../../staff/policy/editor.js";
import { venuesOf, zoneOf } from "../../staff/venues.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, repeat, when } from "../../ui/draw.js";
import { selectField, textField } from "../../ui/fields.js";
import { button, emptyCard, iconButton, loaded } from "../../ui/widgets.js";
import { heading, NAME, withDefaults } from "../programme/parts.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";
import { allRooms } from "./room-list.js";
import { hoursField, slotReader, WEEKDAYS, weekHours } from "./slots.js";
import {
  explainTerm,
  fieldGrid,
  hoursFields,
  part,
  priceFields,
  priceMembers,
  pricesOf,
  rangeFields,
  RULE_GROUPS,
  warningLines,
} from "./term-fields.js";

/** @import { Showing } from "../../lib/types.js" */
/** @import { Room } from "../../room/rooms.js" */
/** @import { Operator } from "../../staff/operator.js" */
/** @import { Draft } from "../../ui/fields.js" */
/** @typedef {{name: string, categories: string[]}} Plan */

const MOST_DAYS = 366;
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

/** @param {Draft[]} closures each has a `first` and perhaps a `last` */
function closureFields(closures) {
  /** @param {Draft} row */
  const line = (row) =>
    html`<div class="price-row">
      <div class="row">
        ${textField(t("closed.first"), row, "first", { type: "date", required: true })}
        ${textField(t("closed.last"), row, "last", { type: "date", min: row.first })}
      </div>
      ${iconButton("close", t("remove"), () => closures.splice(closures.indexOf(row), 1), { classes: "quiet" })}
    </div>`;
  return html`${repeat(closures, (row) => row, line)}
    <p>${button(t("closed.add"), () => closures.push({}), "small")}</p>`;
}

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

/** @type {(operator: Operator, name: string | null) => () => unknown} the name is that of a room that exists */
export function termForm(operator, name) {
  /** @type {[Draft, Draft, Draft[]]} */
  const [typed, typedRules, closures] = [{}, {}, []];
  /** After a lost reply, the room of this name is the form's own work. */
  let agreed = name;
  const slotsOf = slotReader(operator.api);
  const action = new Action({ explain: explainTerm, about: () => [typed, typedRules, closures] });

  /** @type {(draft: Draft, categories: string[], settings: Draft, rooms: Room[]) => Promise<import("../../ui/action.js").News>} */
  async function create(draft, categories, settings, rooms) {
    const [room, days] = [draft.room.trim(), daysBetween(draft.from, draft.to) + 1];
    const hours = hoursField(draft, WEEKDAYS);
    if (hours.length === 0) return { tone: "bad", content: t("hours.none") };
    if (days > MOST_DAYS) return { tone: "bad", content: t("tooLong", { count: MOST_DAYS }) };
    const known = rooms.find((one) => one.room === room);
    if (
      known &&
      room !== agreed &&
      !(await confirmDialog(t("exists", { room }), t("exists.help"), t("term.add")))
    )
      return;
    agreed = room;
    const { warnings } = await operator.api.post(path`/v1/rooms/${room}/slots`, {
      title: draft.title.trim(),
      venue: draft.venue.trim(),
      plan: draft.plan,
      zone: draft.zone,
      from: draft.from,
      days,
      hours,
      every: `${draft.every}m`,
      ahead: draft.ahead ? `${draft.ahead}d` : undefined,
      closed: closures.map(({ first, last }) => (last ? `${first}..${last}` : first)),
      // Days that were closed at the end of the last term are no longer a part of it.
      reopen: !known || draft.from > known.last_date,
      currency: draft.currency.toUpperCase(),
      prices: pricesOf(draft, categories),
      settings,
    });
    const link = linkTo("terms", { room, week: draft.from });
    if (!warnings?.length) return void (location.hash = link);
    return {
      tone: "warn",
      content: html`<a href=${link}>${t("madeWithWarnings")}</a>${warningLines(warnings)}`,
    };
  }

  /** @type {(plans: Plan[], rooms: Room[], room?: Room, slots?: Showing[]) => unknown} */
  function form(plans, rooms, room, slots = []) {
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
    const names = venues.map((one) => one.venue);
    const fields = [
      part(
        t("room"),
        fieldGrid(
          textField(t("title"), draft, "title", NAME),
          when(!room, () => [
            textField(t("name"), draft, "room", {
              required: true,
              pattern: "[^\\/]+",
              hint: t("name.help"),
            }),
            operator.venues.length > 0
              ? selectField(
                  t("venue"),
                  draft,
                  "venue",
                  operator.venues.map((one) => [one, one]),
                )
              : suggestField(t("venue"), draft, "venue", names, NAME),
            zoneField(draft),
          ]),
          selectField(
            t("plan"),
            draft,
            "plan",
            plans.map((one) => [one.name, one.name]),
          ),
        ),
      ),
      part(t("term"), [
        fieldGrid(
          rangeFields(draft, ""),
          textField(t("every"), draft, "every", { type: "number", required: true, min: 5 }),
          textField(t("ahead"), draft, "ahead", { type: "number", min: 1, hint: t("ahead.help") }),
        ),
        closureFields(closures),
      ]),
      part(t("change.hours"), hoursFields(draft)),
      part(t("change.rules"), [
        fieldGrid(priceFields(draft, plan.categories, draft.currency), currencyField(draft)),
        policyEditor(rules, room ? RULE_GROUPS : RULE_GROUPS.slice(0, 2)),
      ]),
    ];
    const save = () => create(draft, plan.categories, settings, rooms);
    return action.form(fields, t(room ? "term.add" : "room.create"), save, {
      classes: "card stack loose",
    });
  }

  /** @type {(plans: Plan[], rooms: Room[]) => unknown} */
  function view(plans, rooms) {
    const addPlan = html`<a class="button primary" href=${linkTo("halls", { add: "1" })}
      >${t("plan.add")}</a
    >`;
    if (plans.length === 0) return emptyCard("book", t("plan.none"), addPlan);
    const room = rooms.find((one) => one.room === name);
    if (!room) return form(plans, rooms);
    const lastWeeks = slotsOf(room.room, addDays(room.last_date, -13), room.last_date);
    return [
      html`<p class="muted">${t("term.help")}</p>`,
      loaded(lastWeeks, (slots) => form(plans, rooms, room, slots), t),
    ];
  }

  const back = html`<a class="button quiet" href=${linkTo("terms", name ? { room: name } : {})}
    >${t("back")}</a
  >`;
  return () => [
    heading(name ? t("term.next", { room: name }) : t("room.add"), back),
    loaded(
      operator.watch("/v1/plans", { limit: 1000 }),
      ({ plans }) => loaded(allRooms(operator), (rooms) => view(plans, rooms), t),
      t,
    ),
  ];
}
