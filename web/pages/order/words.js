// The translator of the order's pages, and the phrases that several of their parts build.

import { path } from "../lib/api.js";
import { formatDateTime, formatTime, translator } from "../lib/i18n.js";
import { itemsOf, placeLabel } from "../lib/places.js";
import { placeOf, titleOf } from "../lib/showings.js";
import { labelOf } from "../seatmap/prices.js";
import { html, when } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import changing from "./changing/messages.js";
import general from "./messages.js";
import paying from "./money-messages.js";
import { showingIn } from "./rules.js";

/** @import { Order, ShowingBrief, Ticket, WholeOrder } from "../lib/types.js" */

export const t = translator({ ...general, ...paying, ...changing });

/** A study room's slot is named ROOM/DATE/TIME. */
const SLOT = /^(.+)\/(\d{4}-\d\d-\d\d)\/\d\d:\d\d/;

/** @param {ShowingBrief} showing gives null unless it is a room's slot */
export function roomLink({ name }) {
  const slot = SLOT.exec(name);
  return slot && path`/room?room=${slot[1]}&date=${slot[2]}`;
}

/**
 * Those of the order's tickets, earliest first.
 * @param {Order} order
 * @param {{showings: ShowingBrief[]}} reply
 */
export function showingsOf(order, reply) {
  const items = [...itemsOf(order), ...(order.given_back_items ?? [])];
  return [...new Set(items.map(({ showing }) => showing))]
    .map((name) => showingIn(reply, name))
    .sort((a, b) => a.starts_at.localeCompare(b.starts_at));
}

/** @param {ShowingBrief[]} showings slots that follow one another are one stretch of time */
export function timeOf(showings) {
  const [first] = showings;
  const start = formatDateTime(first.starts_at, first.zone);
  if (!roomLink(first))
    return showings.length > 1 ? t("showingsFrom", { count: showings.length, start }) : start;
  const clock = (/** @type {string} */ moment) => formatTime(moment, first.zone);
  const ends = showings.map(({ ends_at: end }, at) => {
    const next = showings[at + 1]?.starts_at;
    return next === end ? "" : `–${clock(end)}${next ? `, ${clock(next)}` : ""}`;
  });
  return start + ends.join("");
}

/** @param {ShowingBrief[]} showings */
export const whenAndWhere = (showings) =>
  html`<p class="when-where muted">
    <span>${icon("calendar")}${timeOf(showings)}</span>
    <span>${icon("place")}${placeOf(showings[0])}</span>
  </p>`;

/**
 * @param {Order} order
 * @param {ShowingBrief[]} showings
 */
export const orderTitle = ({ season }, showings) =>
  season ? t("season.title", { season }) : titleOf(showings[0]);

/**
 * A ticket's place and type, and its time unless that is the whole order's.
 * @param {WholeOrder} order
 * @param {Ticket} ticket
 */
export function describeTicket(order, ticket) {
  const showing = showingIn(order, ticket.showing);
  const needsTime = roomLink(showing) || order.tickets.some((one) => one.showing !== showing.name);
  const place = ticket.area ? labelOf(ticket.area, showing) : placeLabel(ticket);
  return {
    what: ticket.type ? `${place} · ${labelOf(ticket.type, showing)}` : place,
    time: needsTime ? timeOf([showing]) : "",
  };
}

/** @param {string} id */
export const orderNumber = (id) =>
  html`<p class="small muted">${t("orderId")} <code class="reference">${id}</code></p>`;

/** @param {string | null} site where the buyer last signed in, if that is known */
export const signInLink = (site) =>
  when(site, (href) => html`<a class="button primary" href=${href}>${t("toSignIn")}</a>`);
