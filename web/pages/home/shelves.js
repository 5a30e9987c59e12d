// What is on offer besides the showings in the list: other films, seasons and study rooms.

import { path, publicApi, serverNow } from "../lib/api.js";
import { titleOf } from "../lib/showings.js";
import { html, when } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { poster } from "../ui/poster.js";
import { remote } from "../ui/remote.js";
import { button } from "../ui/widgets.js";
import { lowestPrice } from "./films.js";
import { linkTo } from "./filters.js";
import { t } from "./messages.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { Content } from "../ui/draw.js" */
/** @import { Filters } from "./filters.js" */
/** @typedef {{href: string, picture: Content, title: string, note: string}} Card */

const AT_A_TIME = 12;

/** @type {(route: string, query?: object) => import("../ui/remote.js").Reading<any>} */
const read = remote((route, query) => publicApi.get(route, query), { everyMs: Infinity });

/** @param {"book" | "ticket"} symbol */
const emblem = (symbol) => html`<span class="emblem">${icon(symbol)}</span>`;

/** @param {Card} card */
const cardView = ({ href, picture, title, note }) =>
  html`<a class="card link-card" href=${href}>
    ${picture}
    <div>
      <h3>${title}</h3>
      <p class="small muted">${note}</p>
    </div>
    ${icon("arrow")}
  </a>`;

/** @type {Record<string, number>} */
const shown = { moreFilms: AT_A_TIME, seasons: AT_A_TIME, rooms: AT_A_TIME };

/**
 * @param {string} name
 * @param {any[]} all
 * @param {(one: any) => Card | null} cardOf is asked only for as many as are shown
 * @returns {Content | null}
 */
function shelf(name, all, cardOf) {
  const cards = all.slice(0, shown[name]).flatMap((one) => cardOf(one) ?? []);
  const hasMore = all.length > shown[name];
  if (cards.length === 0 && !hasMore) return null;
  const more = () => html`<p>${button(t("more"), () => (shown[name] += AT_A_TIME))}</p>`;
  return html`<section class="stack" aria-label=${t(name)}>
    <h2>${t(name)}</h2>
    <div class="listings">${cards.map(cardView)}</div>
    ${when(hasMore, more)}
  </section>`;
}

/** @param {{name: string, showings: string[], prices: Showing["prices"], currency: string}} season */
function seasonCard({ name, showings, prices, currency }) {
  const last = read(path`/v1/showings/${showings[showings.length - 1]}`).value;
  if (!(Date.parse(last?.ends_at) > serverNow())) return null;
  const note = `${t("seasonOf", { count: showings.length })} · ${lowestPrice(prices, currency)}`;
  return { href: path`/showing?season=${name}`, picture: emblem("ticket"), title: name, note };
}

/**
 * @param {Filters} filters
 * @param {Showing[]} listed
 * @param {boolean} isCut whether there are showings beyond those listed
 */
export function shelves({ title, venue, date, production }, listed, isCut) {
  if (production) return [];
  /** @param {string[]} names */
  const fits = (...names) => names.some((name) => name.toLowerCase().includes(title.toLowerCase()));
  /** @type {(kind: string, query?: object) => any[]} */
  const all = (kind, query) => read(`/v1/${kind}`, query).value?.[kind] ?? [];
  const states = isCut ? ["showing", "coming"] : date ? [] : ["coming"];
  const films = states
    .flatMap((state) => all("productions", { state, limit: 200 }))
    .filter((one) => !listed.some((showing) => showing.production === one.production))
    .filter((one) => fits(one.title, titleOf(one)));
  /** @param {{venue?: string}} one */
  const isHere = (one) => !date && (!venue || one.venue === venue);
  const seasons = all("seasons", { limit: 1000 }).filter((one) => isHere(one) && fits(one.name));
  const rooms = all("rooms").filter((one) => isHere(one) && fits(one.title || one.room));
  return [
    shelf("moreFilms", films, (film) => ({
      href: linkTo({ production: film.production, title: "" }),
      picture: poster(film),
      title: titleOf(film),
      note: t(film.state === "coming" ? "coming" : "allTimes"),
    })),
    shelf("seasons", seasons, seasonCard),
    shelf("rooms", rooms, (room) => ({
      href: path`/room?room=${room.room}`,
      picture: emblem("book"),
      title: titleOf(room) || room.room,
      note: t("bookDesk"),
    })),
  ].filter(Boolean);
}
