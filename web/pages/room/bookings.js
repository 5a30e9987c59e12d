// The visitor's bookings in one room: the next few that are live, and the last few others.

import { serverNow } from "../lib/api.js";
import { html, repeat, when } from "../ui/draw.js";
import { button, loaded } from "../ui/widgets.js";
import { bookingCard, steps } from "./booking-card.js";
import { t } from "./messages.js";
import { endOfVisit, isLive, ownVisits } from "./visits.js";

/** @import { Visit } from "./visits.js" */

const AT_A_TIME = 3;
const NEWS_MS = 24 * 3_600_000;
const NOT_BY_CHOICE = ["no_show", "stayed_out", "showing_cancelled", "refunded"];

let shown = AT_A_TIME;

/** @param {Visit} visit the visitor may not know of it yet, so it is never folded away */
const isNews = (visit) =>
  NOT_BY_CHOICE.includes(visit.order.end_reason ?? "") &&
  Date.parse(endOfVisit(visit)) > serverNow() - NEWS_MS;

/** @param {Visit} visit */
const endedAt = ({ order }) => order.ended_at ?? order.created_at;

/** @param {Visit[]} visits */
function list(visits) {
  const live = visits
    .filter(isLive)
    .sort((a, b) => a.slots[0].starts_at.localeCompare(b.slots[0].starts_at));
  const past = visits
    .filter((visit) => !isLive(visit))
    .sort((a, b) => endedAt(b).localeCompare(endedAt(a)));
  const cards = [
    ...live.slice(0, shown),
    ...past.filter((visit, at) => at <= shown - AT_A_TIME || isNews(visit)),
  ];
  const hidden = visits.length - cards.length;
  const more = () => button(t("more", { count: hidden }), () => (shown += 2 * AT_A_TIME), "small");
  return html`${repeat(
    cards,
    ({ order }) => order.order,
    (visit) => bookingCard(visit, live),
  )}
  ${when(hidden > 0, more)}
  ${when(visits.length === 0, () => html`<p class="muted small">${t("noBookings")}</p>`)}`;
}

/** @param {import("./rooms.js").Room} room */
export function bookingsCard({ room }) {
  const reading = ownVisits();
  const visits = reading.value?.filter((visit) => visit.room === room) ?? [];
  const isEmpty = visits.length === 0 && !reading.error;
  return html`<section
    class="card stack bookings ${isEmpty ? "none" : ""}"
    aria-label=${t("myBookings")}
  >
    <h2>${t("myBookings")}</h2>
    ${steps.notice()} ${loaded(reading, () => list(visits), t)}
  </section>`;
}
