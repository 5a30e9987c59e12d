// A week of a venue's showings by hall, to which more are added with their clashes in view.

import { addDays, isDate, todayIn } from "../../../lib/calendar.js";
import { tabStore } from "../../../lib/store.js";
import { venueField, venueOrUsual, venuesOf, zoneOf } from "../../../staff/venues.js";
import { Action } from "../../../ui/action.js";
import { focusOn, html, when } from "../../../ui/draw.js";
import { icon } from "../../../ui/icons.js";
import { button, emptyCard, iconButton, loaded, loading } from "../../../ui/widgets.js";
import { t as menu } from "../../messages.js";
import { additionForm } from "./addition.js";
import { listings } from "./listings.js";
import { heading, setupCard, setupSteps } from "../parts.js";
import { programmeFile } from "./programme-file.js";
import { t } from "./messages.js";
import { timetable } from "./timetable.js";
import { DAYS, weekGrid } from "./week.js";

/** @import { Venue } from "../../../staff/venues.js" */
/** @import { Edit } from "../../../ui/fields.js" */
/** @import { Desk, Source } from "./addition.js" */

/** @type {import("../../screens.js").Screen} */
export function open(operator, address) {
  const admin = operator.may("admin");
  const all = listings(operator);
  /** What the user has turned to. The tab keeps it, for the way back from a showing. */
  const chosen = { ...tabStore.get("schedule") };
  for (const key of ["venue", "from"]) chosen[key] = address.get(key) ?? chosen[key];
  /** @type {ReturnType<typeof additionForm> | null} */
  let adding = null;
  const news = new Action({ about: () => [chosen, Boolean(adding)] });

  /** @type {Desk} */
  const desk = {
    operator,
    all,
    get venue() {
      return venueOrUsual(venuesOf(operator).value ?? [], chosen.venue);
    },
    set venue(venue) {
      tabStore.set("schedule", Object.assign(chosen, { venue }));
    },
    get from() {
      return isDate(chosen.from) ? chosen.from : todayIn(zoneOf(operator, desk.venue));
    },
    set from(from) {
      tabStore.set("schedule", Object.assign(chosen, { from }));
    },
    show(date) {
      if (isDate(date) && (date < desk.from || date >= addDays(desk.from, DAYS))) desk.from = date;
    },
    close(message) {
      adding = null;
      if (message) news.say("good", message);
      focusOn(".screen h1");
    },
  };

  /** @param {Source} source */
  function add(source) {
    adding = additionForm(desk, source);
    focusOn(".addition h2");
    scrollTo(0, 0);
  }
  if (admin && address.has("add"))
    add(timetable(desk, { production: address.get("production") ?? undefined }));

  /** @param {Edit} event a date that is half typed leaves the week as it is */
  const turnTo = ({ target }) =>
    isDate(target.value) && target.value > "1970" && (desk.from = target.value);
  const weekBar = () =>
    html`<div class="row filters week-bar">
      ${when(!adding, () => venueField(operator, desk, { all: false }))}
      <div class="row">
        ${iconButton("arrow", t("earlier"), () => (desk.from = addDays(desk.from, -DAYS)), { classes: "earlier" })}
        <input type="date" aria-label=${t("weekFrom")} .value=${desk.from} @input=${turnTo} />
        ${iconButton("arrow", t("later"), () => (desk.from = addDays(desk.from, DAYS)))}
      </div>
      ${button(t("today"), () => (desk.from = ""), "quiet")}
    </div>`;

  const addButtons = () => [
    button(t("import"), () => add(programmeFile(desk))),
    button(html`${icon("plus")}${t("schedule.add")}`, () => add(timetable(desk, {})), "primary"),
  ];

  /** @param {Venue[]} venues */
  function week(venues) {
    const venue = adding?.venue() || desk.venue;
    const known = venues.find((one) => one.venue === venue)?.halls ?? [];
    const halls = known.filter(({ room }) => !room).map(({ hall }) => hall);
    if (halls.length === 0 && !adding)
      return emptyCard(
        "calendar",
        t("none"),
        when(admin, () => html`<p class="muted">${t("none.help")}</p>`),
      );
    // Each showing is placed by its own zone, which is less than a day from UTC.
    const [from, to] = [-1, DAYS + 1].map((days) => `${addDays(desk.from, days)}T00:00Z`);
    const showings =
      halls.length > 0
        ? all("showings", { venue, from, to, no_slots: true })
        : { value: [], error: null, stale: false };
    /** @type {(hall: string, date: string) => void} */
    const addAt = (hall, date) => add(timetable(desk, { hall, from: date, until: date }));
    const frame = {
      from: desk.from,
      today: todayIn(zoneOf(operator, venue)),
      halls,
      planned: adding?.planned().filter((one) => one.venue === venue) ?? [],
      addAt: admin && !adding ? addAt : null,
    };
    return loaded(showings, (list) => weekGrid(list, frame), t);
  }

  /** @param {Venue[]} venues */
  function screen(venues) {
    const isNew = !venues.some(({ halls }) => halls.some(({ room }) => !room));
    const steps = admin && (isNew || adding) ? setupSteps(operator) : [];
    if (isNew && steps.some(({ done }) => done === undefined)) return loading();
    const missing = steps.some(({ done }) => done === false);
    const tools = when(admin && !adding && !missing, addButtons);
    return html`${heading(menu("screen.schedule"), tools)} ${news.notice()}
    ${missing ? setupCard(steps) : when(adding, ({ view }) => view())}
    ${when(!isNew || (adding && !missing) || venues.length > 1, weekBar)}
    ${when(!isNew || !missing, () => week(venues))}`;
  }
  return () => loaded(venuesOf(operator), screen, t);
}
