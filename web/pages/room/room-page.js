// /room?room=NAME[&date=DATE]: book a seat in a study room, and see the visit through.

import { addDays, formatDay, isDate, todayIn } from "../lib/calendar.js";
import { formatMoment } from "../lib/i18n.js";
import { afterDraws, html, live, repeat, when } from "../ui/draw.js";
import { startPage, waitingPage } from "../ui/page.js";
import { remote } from "../ui/remote.js";
import { loaded, notice } from "../ui/widgets.js";
import { bookingsCard } from "./bookings.js";
import { t } from "./messages.js";
import { plannerOf } from "./planner.js";
import { askedRoom, isComing, readDay, roomChooser, roomLink, roomsOf } from "./rooms.js";

/** @import { Room } from "./rooms.js" */

const MOST_DAYS = 92;
const query = new URLSearchParams(location.search);

/** @param {Room} room */
function datesOf({ zone, first_date: first, last_date: last }) {
  const start = first > todayIn(zone) ? first : todayIn(zone);
  const dates = Array.from({ length: MOST_DAYS }, (_, count) => addDays(start, count));
  return dates.filter((date) => date <= last);
}

const firstOpenDate = remote(
  /** @type {(room: string, dates: string[]) => Promise<string>} */
  async (room, dates) => {
    for (const date of dates) {
      if ((await readDay(room, date)).slots.some((slot) => isComing(slot))) return date;
    }
    return dates[0];
  },
  // The day stays until midnight, so that it never changes under a visitor who is choosing.
  { everyMs: Infinity },
);

/** @param {string} date */
function pick(date) {
  query.set("date", date);
  history.replaceState(null, "", `?${query}`);
}

/** @type {(dates: string[], chosen: string, today: string) => unknown} */
function dayPicker(dates, chosen, today) {
  /** @param {string} date radio buttons give one tab stop, and the arrow keys */
  const day = (date) =>
    html`<label>
      <input
        class="visually-hidden"
        type="radio"
        name="day"
        value=${date}
        .checked=${live(date === chosen)}
        @click=${() => pick(date)}
      />
      <small
        >${date === today ? t("today") : formatMoment(date, "UTC", { weekday: "short" })}</small
      >
      ${formatMoment(date, "UTC", { month: "short", day: "numeric" })}
    </label>`;
  return html`<div class="days" role="radiogroup" aria-label=${t("day")}>
    ${repeat(dates, String, day)}
  </div>`;
}

// The day that a link names may be far along the row.
let isRevealed = false;
afterDraws(() => {
  const day = !isRevealed && document.querySelector(".days label:has(:checked)");
  if (day) day.parentElement?.scrollBy(day.getBoundingClientRect().left - innerWidth / 3, 0);
  isRevealed ||= Boolean(day);
});

startPage(() => {
  const rooms = roomsOf();
  if (!rooms.value) return waitingPage(rooms);
  const room = askedRoom(rooms.value);
  const dates = room ? datesOf(room) : [];
  if (!room || dates.length === 0) return roomChooser(rooms.value.filter((one) => one !== room));

  const asked = query.get("date") ?? "";
  const isOffered = dates.includes(asked);
  const opening = isOffered
    ? { value: asked, error: null, stale: false }
    : firstOpenDate(room.room, dates.slice(0, 7));
  const planner = opening.value ? plannerOf(room, opening.value) : null;
  const notOffered = () =>
    notice("warn", t("notOffered", { date: isDate(asked) ? formatDay(asked) : asked }));
  return {
    title: room.title,
    classes: "room",
    banner: html`<p class="eyebrow">${t("studyRoom")}</p>
      <h1>${room.title}</h1>
      <p class="muted small">
        ${t("zone", { zone: room.zone })} ·
        <a href=${roomLink("/door", room.room)}>${t("doorScreen")}</a>
      </p>`,
    main: html`${bookingsCard(room)}
      <section class="card stack planner">
        ${dayPicker(dates, opening.value ?? "", todayIn(room.zone))}
        ${when(asked && !isOffered, notOffered)} ${loaded(opening, () => planner?.view, t)}
      </section>
      ${planner?.rules}`,
  };
});
