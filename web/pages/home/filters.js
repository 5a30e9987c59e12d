// What the buyer is looking for. It is kept in the address, so that it can be linked to.

import { publicApi, withQuery } from "../lib/api.js";
import { addDays, browserZone, formatDay, isDate, todayIn } from "../lib/calendar.js";
import { html, redraw, when } from "../ui/draw.js";
import { field, selectField } from "../ui/fields.js";
import { remote } from "../ui/remote.js";
import { t } from "./messages.js";

/** @typedef {{title: string, venue: string, date: string, production: string}} Filters */
/** @typedef {{venue: string, halls: {zone: string, room?: string}[]}} Venue */

const DAYS_OFFERED = 7;

/** @returns {Filters} */
export function readFilters() {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  const { title = "", venue = "", date = "", production = "" } = query;
  return { title, venue, production, date: isDate(date) ? date : "" };
}

/** @param {Partial<Filters>} changes */
export const linkTo = (changes) => withQuery("/", { ...readFilters(), ...changes });

/** @param {Partial<Filters>} changes */
const go = (changes) => history.pushState(null, "", linkTo(changes));
addEventListener("popstate", redraw);

export const venuesOf = remote(
  async () => {
    /** @type {{venues: Venue[]}} */
    const { venues } = await publicApi.get("/v1/venues");
    return venues.filter(({ halls }) => halls.some(({ room }) => !room));
  },
  { everyMs: Infinity },
);

/**
 * The zone whose days are meant.
 * @param {Filters} filters
 */
export function zoneFor({ venue }) {
  const venues = venuesOf().value ?? [];
  const { halls = [] } = venues.find((one) => one.venue === venue) ?? venues[0] ?? {};
  const zones = new Set(halls.map(({ zone }) => zone));
  return zones.has(browserZone) ? browserZone : ([...zones][0] ?? browserZone);
}

/** @param {Filters} filters */
export function searchForm({ title }) {
  /** @param {Event & {target: HTMLFormElement}} event */
  function search(event) {
    event.preventDefault();
    go({ title: String(new FormData(event.target).get("title")).trim(), production: "" });
  }
  const label = t("searchTitles");
  return html`<form class="search" role="search" @submit=${search}>
    <input type="search" name="title" .value=${title} placeholder=${label} aria-label=${label} />
    <button class="button">${t("search")}</button>
  </form>`;
}

/** @param {Filters} filters */
export function filterBar(filters) {
  const today = todayIn(zoneFor(filters));
  const days = Array.from({ length: DAYS_OFFERED }, (_, at) => addDays(today, at));
  const names = [t("allDays"), t("today"), t("tomorrow")];
  const tabs = ["", ...days].map(
    (date, at) =>
      html`<button aria-pressed=${date === filters.date} @click=${() => go({ date })}>
        ${names[at] ?? formatDay(date)}
      </button>`,
  );
  const venues = venuesOf().value ?? [];
  const chosen = {
    get venue() {
      return filters.venue;
    },
    set venue(venue) {
      go({ venue });
    },
  };
  const venueField = () =>
    selectField(t("venue"), chosen, "venue", [
      ["", t("allVenues")],
      ...venues.map(({ venue }) => /** @type {[string, string]} */ ([venue, venue])),
    ]);
  /** @param {{target: HTMLInputElement}} event */
  const pickDate = ({ target }) => target.validity.valid && go({ date: target.value });
  const date = html`<input type="date" min=${today} .value=${filters.date} @change=${pickDate} />`;
  return html`<div class="filters">
    <div class="tabs" role="group" aria-label=${t("days")}>${tabs}</div>
    ${field(t("otherDate"), date)} ${when(venues.length > 1 || filters.venue, venueField)}
  </div>`;
}
