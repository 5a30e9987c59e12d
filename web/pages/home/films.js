// Showings as cards: one for each film or show, with its times by venue and day.

import { dateIn } from "../lib/calendar.js";
import { formatDate, formatMoney, formatTime } from "../lib/i18n.js";
import { detail, showingLink, titleOf } from "../lib/showings.js";
import { html, repeat, when } from "../ui/draw.js";
import { poster } from "../ui/poster.js";
import { badge } from "../ui/widgets.js";
import { linkTo } from "./filters.js";
import { t } from "./messages.js";

/** @import { Showing } from "../lib/types.js" */

/** @type {(showings: Showing[], keyOf: (showing: Showing) => string) => [string, Showing[]][]} */
function groups(showings, keyOf) {
  /** @type {Map<string, Showing[]>} */
  const byKey = new Map();
  for (const one of showings) byKey.set(keyOf(one), [...(byKey.get(keyOf(one)) ?? []), one]);
  return [...byKey];
}

/**
 * @param {Showing["prices"]} prices
 * @param {string} currency
 */
export function lowestPrice(prices, currency) {
  const amounts = prices.map(({ amount }) => amount).filter(Number);
  const [lowest] = amounts.sort((a, b) => Number(a) - Number(b));
  return lowest ? t("from", { price: formatMoney(lowest, currency) }) : t("freeEntry");
}

/** @type {(showings: Showing[], valueOf: (showing: Showing) => string | undefined) => boolean} */
const differ = (showings, valueOf) => new Set(showings.map(valueOf)).size > 1;

/** @param {Showing} showing */
const formatOf = (showing) => detail(showing, "format");

/** @type {(showing: Showing, notes: unknown[]) => unknown} */
function timeLink({ name, state, free, capacity, starts_at, zone }, notes) {
  const isScarce = state === "selling" && free < capacity / 10;
  const tone = state === "upcoming" ? "info" : "bad";
  return html`<a class="time" href=${showingLink(name)}>
    <b class="number">${formatTime(starts_at, zone)}</b>
    <span class="small muted">${notes.filter(Boolean).join(" · ")}</span>
    ${when(isScarce, () => badge("warn", t("fewLeft", { count: free })))}
    ${when(state !== "selling", () => badge(tone, t(`sale.${state}`)))}
  </a>`;
}

/** @type {(showings: Showing[], hasFormats: boolean) => unknown} */
function venueTimes(showings, hasFormats) {
  const [{ venue, hall, currency }] = showings;
  const hasHalls = differ(showings, (one) => one.hall);
  const names = new Set([venue !== "main" && venue, !hasHalls && hall].filter(Boolean));
  const prices = showings.filter((one) => one.currency === currency).flatMap((one) => one.prices);
  const days = groups(showings, (one) => dateIn(one.starts_at, one.zone)).map(
    ([, times]) =>
      html`<div class="day">
        <h4>${formatDate(times[0].starts_at, times[0].zone)}</h4>
        <div class="times">
          ${times.map((one) => timeLink(one, [hasHalls && one.hall, hasFormats && formatOf(one)]))}
        </div>
      </div>`,
  );
  return html`<section class="stack tight">
    <h3 class="eyebrow">${[...names, lowestPrice(prices, currency)].join(" · ")}</h3>
    <div class="days">${days}</div>
  </section>`;
}

/** @type {(showings: Showing[], isCut: boolean) => unknown} */
function filmCard(showings, isCut) {
  const [first] = showings;
  const hasFormats = differ(showings, formatOf);
  const minutes = Math.round((Date.parse(first.ends_at) - Date.parse(first.starts_at)) / 60_000);
  const labels = [
    !hasFormats && formatOf(first),
    detail(first, "rating"),
    first.production && t("minutes", { minutes }),
  ];
  const all = linkTo(first.production ? { production: first.production } : { title: first.title });
  return html`<article class="card film">
    ${poster(first)}
    <div class="stack tight">
      <h2>${titleOf(first)}</h2>
      <p class="row">${labels.map((label) => when(label, (text) => badge("", text)))}</p>
      ${when(detail(first, "synopsis"), (text) => html`<p class="small muted synopsis">${text}</p>`)}
      ${when(isCut, () => html`<p class="small"><a href=${all}>${t("allTimes")}</a></p>`)}
    </div>
    <div class="stack">
      ${groups(showings, (one) => one.venue).map(([, some]) => venueTimes(some, hasFormats))}
    </div>
  </article>`;
}

/**
 * @param {Showing[]} showings
 * @param {boolean} isCut whether a film may have more than these
 */
export const filmCards = (showings, isCut) =>
  repeat(
    groups(showings, (one) => JSON.stringify([one.production, one.title])),
    ([key]) => key,
    ([, ofFilm]) => filmCard(ofFilm, isCut),
  );
