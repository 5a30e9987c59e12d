// Showings of one production in one hall, at the same times on many days.

import { path, serverNow } from "../../../lib/api.js";
import {
  addDays,
  daysBetween,
  isDate,
  localTime,
  todayIn,
  weekdayName,
  weekdayOf,
  WEEKDAYS,
} from "../../../lib/calendar.js";
import { hallName, titleOf } from "../../../lib/showings.js";
import { timeField } from "../../../staff/fields.js";
import { html, when } from "../../../ui/draw.js";
import { checkField, selectField, textField } from "../../../ui/fields.js";
import { productionsAt } from "./addition.js";
import { withDefaults } from "../parts.js";
import { t } from "./messages.js";
import { showingTerms, theOnly } from "./showing-terms.js";
import { DAYS } from "./week.js";

/** @import { Draft, Edit } from "../../../ui/fields.js" */
/** @import { Desk, Source } from "./addition.js" */

const MOST_DAYS = 366;
const TIME = "([01]?\\d|2[0-3])[:：.]([0-5]\\d)";
const TIMES = `\\s*${TIME}([\\s,，、;；]+${TIME})*[\\s,，、;；]*`;

/** @param {string} text */
function timesIn(text) {
  if (!new RegExp(`^${TIMES}$`).test(text)) return [];
  const found = [...text.matchAll(new RegExp(TIME, "g"))];
  return [...new Set(found.map(([, hour, minute]) => `${hour.padStart(2, "0")}:${minute}`))].sort();
}

/**
 * @param {Desk} desk
 * @param {Draft} typed what is filled in from the start
 * @returns {Source}
 */
export function timetable(desk, typed) {
  const on = Object.fromEntries(WEEKDAYS.map((day) => [day, true]));
  /** The week may be turned to look at clashes, which must not move the days. */
  let firstShown = "";

  function read() {
    const [terms, productions] = [showingTerms(desk, typed), productionsAt(desk)];
    firstShown ||= desk.from;
    const today = todayIn(terms.zone);
    const from = typed.from ?? (firstShown > today ? firstShown : today);
    const zone = terms.halls[0]?.zone ?? terms.zone;
    const halls = [
      ...terms.halls,
      ...terms.unusedPlans.map((plan) => ({ hall: plan, plan, zone })),
    ];
    const hall =
      typed.hall === "" ? undefined : (halls.find((one) => one.hall === typed.hall) ?? halls[0]);
    // A plan that was chosen for one hall is not carried to the next.
    const planKey = `plan ${hall?.hall ?? ""}`;
    const draft = withDefaults(typed, {
      production: theOnly(productions.map(({ production }) => production)),
      [planKey]: hall?.plan ?? theOnly(terms.plans),
      from,
      until: isDate(from) ? addDays(from, DAYS - 1) : "",
    });
    const place = {
      venue: terms.venue,
      zone: hall?.zone ?? zone,
      hall: hall?.hall ?? (draft.newHall?.trim() || draft[planKey]),
      plan: draft[planKey],
    };
    return { terms, productions, draft, place, planKey, today, halls, hall };
  }

  function request() {
    const { terms, draft, place } = read();
    const [at, days] = [timesIn(draft.at ?? ""), daysBetween(draft.from, draft.until) + 1];
    const needed = [draft.production, terms.sale.price_list, ...Object.values(place), at.length];
    const weekdays = WEEKDAYS.filter((day) => on[day]);
    if (!needed.every(Boolean) || !(days >= 1 && days <= MOST_DAYS) || !weekdays[0]) return null;
    const times = { from: draft.from, days, at, on: weekdays, opens_at: draft.opens || null };
    return { production: draft.production, ...place, ...times, ...terms.sale };
  }

  function expected() {
    const asked = request();
    if (!asked) return [];
    const production = productionsAt(desk).find((one) => one.production === asked.production);
    const [now, title] = [
      localTime(serverNow(), asked.zone),
      production ? titleOf(production) : "",
    ];
    return Array.from({ length: asked.days }, (_, day) => addDays(asked.from, day))
      .filter((date) => on[weekdayOf(date)])
      .flatMap((date) => asked.at.map((time) => `${date}T${time}`))
      .filter((start) => start > now)
      .map((start) => ({ venue: asked.venue, hall: asked.hall, start, title }));
  }

  function fields() {
    const { terms, productions, draft, place, planKey, today, halls, hall } = read();
    /** @type {[string, string][]} */
    const titles = productions.map((one) => [one.production, titleOf(one)]);
    /** @type {[string, string][]} */
    const names = halls.map((one) => [one.hall, hallName(one.hall)]);
    const choice = {
      get hall() {
        return hall?.hall ?? "";
      },
      set hall(name) {
        typed.hall = name;
      },
    };
    const date = { type: "date", required: true };
    const last = isDate(draft.from) ? addDays(draft.from, MOST_DAYS - 1) : undefined;
    /** @param {Edit} event */
    const follow = ({ target }) =>
      target.name === "from" && target.value >= today && desk.show(target.value);
    return html`<div class="grid short-fields">
        ${selectField(t("production"), draft, "production", titles, { required: true })}
        ${terms.venueField()} ${when(terms.halls.length === 0, terms.zoneField)}
        ${when(halls.length > 0, () => selectField(t("hallField"), choice, "hall", [...names, ["", t("newHall")]]))}
        ${terms.planField(draft, planKey, true)}
        ${when(!hall, () => textField(t("halls.name"), draft, "newHall", { placeholder: place.plan }))}
      </div>
      <div class="grid short-fields" @input=${follow}>
        ${textField(t("firstDay"), draft, "from", { ...date, min: today })}
        ${textField(t("lastDay"), draft, "until", { ...date, min: draft.from, max: last })}
        ${textField(t("times"), draft, "at", { required: true, pattern: TIMES, hint: t("times.help", { zone: place.zone }) })}
      </div>
      <div class="row weekdays" role="group" aria-label=${t("weekdays")}>
        ${WEEKDAYS.map((day) => checkField(weekdayName(day, "short"), on, day))}
        ${when(!Object.values(on).includes(true), () => html`<b role="alert">${t("weekdays.none")}</b>`)}
      </div>
      <div class="grid short-fields">
        ${terms.saleFields()}
        ${timeField(t("opens"), draft, "opens", place.zone, { hint: t("opens.help", { zone: place.zone }) })}
      </div>`;
  }

  return {
    title: t("schedule.add"),
    fields,
    request,
    expected,
    place: () => read().place,
    send: ({ production, ...body }, dryRun) =>
      desk.operator.api.post(path`/v1/productions/${production}/schedule`, {
        ...body,
        dry_run: dryRun,
      }),
  };
}
