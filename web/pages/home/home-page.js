// What's on. The server filters and pages the showings, so their number costs the page nothing.

import { publicApi, serverNow } from "../lib/api.js";
import { addDays, todayIn } from "../lib/calendar.js";
import "../lib/session.js";
import { html, when } from "../ui/draw.js";
import { startPage } from "../ui/page.js";
import { remote } from "../ui/remote.js";
import { button, emptyCard, loaded } from "../ui/widgets.js";
import { filmCards } from "./films.js";
import { filterBar, readFilters, searchForm, venuesOf, zoneFor } from "./filters.js";
import { t } from "./messages.js";
import { shelves } from "./shelves.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { Filters } from "./filters.js" */

const PAGE_SIZE = 100;
const MOST_UNDER_WAY = 24;
/** Times are rounded to this, so that visitors ask the same and the gateway can give them one reply. */
const STEP_MS = 15 * 60_000;
/** A showing that began this long ago may still be selling. */
const LOOK_BACK_MS = 24 * 3_600_000;
const GONE = ["ended", "archiving", "archived"];

/** @param {number} ms */
const ago = (ms) => new Date(Math.floor((serverNow() - ms) / STEP_MS) * STEP_MS).toISOString();

const pageOf = remote(
  /** @type {(filters: Filters, zone: string, after: string) => Promise<{showings: Showing[], next: string}>} */
  async ({ date, ...filters }, zone, after) => {
    /** @param {object} more */
    const list = (more) => publicApi.get("/v1/showings", { ...filters, no_slots: true, ...more });
    const paging = { limit: PAGE_SIZE, after };
    if (date && date !== todayIn(zone)) return list({ ...paging, date, zone });
    // In a large chain those that are over would fill pages, so the ones under way are asked for apart.
    const [page, begun] = await Promise.all([
      list({ ...paging, from: ago(0), ...(date && { to: `${addDays(date, 1)}T00:00`, zone }) }),
      !after &&
        list({ from: ago(LOOK_BACK_MS), to: ago(0), state: "selling", limit: MOST_UNDER_WAY }),
    ]);
    return { ...page, showings: [...(begun.showings ?? []), ...page.showings] };
  },
  { everyMs: 60_000 },
);

/** Where each page that is shown begins, for the address at which they were asked for. */
let paged = { address: "", afters: [""] };

/** @param {Filters} filters */
function nothingFound({ title, venue, date, production }) {
  const why = venue || date || production ? "nothingThen" : title ? "noMatch" : "nothingOn";
  const reset = () => html`<a class="button" href="/">${t("everything")}</a>`;
  return emptyCard("ticket", t(why, { search: title }), when(why !== "nothingOn", reset));
}

/** @param {Filters} filters */
function programme(filters) {
  const venues = venuesOf();
  if (filters.date && !venues.value) return loaded(venues, () => null);
  const afters = paged.address === location.search ? paged.afters : [""];
  const pages = afters.map((after) => pageOf(filters, filters.date && zoneFor(filters), after));
  const all = pages.flatMap(({ value }) => value?.showings ?? []);
  // A showing can be on two pages that were read at different times.
  const byName = new Map(all.map((showing) => [showing.name, showing]));
  const showings = [...byName.values()].filter(({ state }) => !GONE.includes(state));
  const last = pages[pages.length - 1];
  const isCut = last.value?.next !== "";
  const others = pages[0].value ? shelves(filters, showings, isCut) : [];
  /** @param {string} next */
  const more = (next) =>
    button(t("more"), () => (paged = { address: location.search, afters: [...afters, next] }));
  const isEmpty = showings.length + others.length === 0;
  const end = loaded(last, ({ next }) =>
    next ? more(next) : when(isEmpty, () => nothingFound(filters)),
  );
  const reset = () => html`<p><a href="/">${t("everything")}</a></p>`;
  return html`${filmCards(showings, isCut && !filters.production && !filters.title)} ${end}
  ${when(filters.production && !isEmpty, reset)} ${others}`;
}

startPage(() => {
  const filters = readFilters();
  const banner = html`<p class="eyebrow">${t("boxOffice")}</p>
    <h1 class="headline">${t("headline")}</h1>
    ${searchForm(filters)}`;
  const main = html`${filterBar(filters)} ${programme(filters)}`;
  return { title: t("whatsOn"), banner, main, classes: "stack loose" };
});
