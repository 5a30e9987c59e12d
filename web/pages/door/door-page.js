// /door?room=NAME: the free seats, for a screen that nobody attends. It never gives up and never
// reloads, since a reload during an outage would leave the browser's error page on the wall.

import { dateIn } from "../lib/calendar.js";
import { formatDate, formatNumber, formatTime, language } from "../lib/i18n.js";
import { askedRoom, LONG_AGO, roomChooser, roomLink, roomsOf } from "../room/rooms.js";
import { html, when } from "../ui/draw.js";
import { startPage, waitingPage } from "../ui/page.js";
import { loading, notice } from "../ui/widgets.js";
import { floor } from "./floor.js";
import { t } from "./messages.js";
import { outlookOf } from "./outlook.js";

/** @import { Room, Slot } from "../room/rooms.js" */

const MOST_BARS = 8;
const LOOKS = ["free", "brief", "ending", "taken"];

/** @type {(outlook: ReturnType<typeof outlookOf>, zone: string) => unknown} */
function figures({ now, current, later }, zone) {
  /** @param {Slot} slot */
  function next({ starts_at: start, free }) {
    const day = dateIn(start, zone) === dateIn(now, zone) ? "" : `${formatDate(start, zone)} `;
    return html`<div class="next">
      <p class="eyebrow">${t("freeFrom", { time: day + formatTime(start, zone) })}</p>
      <strong>${formatNumber(free)}</strong>
    </div>`;
  }
  /** @param {Slot} slot */
  const bar = ({ free, capacity, starts_at: start }) =>
    html`<li .style=${`--share: ${free / Math.max(1, capacity)}`}>
      <b>${formatNumber(free)}</b><i></i>${formatTime(start, zone)}
    </li>`;
  return html`<div class="figures">
      <div class="now ${current?.free ? "" : "none"}">
        <p class="eyebrow">${t(current ? "freeNow" : "now")}</p>
        <strong class=${current ? "" : "word"}
          >${current ? formatNumber(current.free) : t("closed")}</strong
        >
        ${when(current, (slot) => html`<p>${t("of", { count: slot.capacity, time: formatTime(slot.ends_at, zone) })}</p>`)}
      </div>
      ${when(later[0], next)}
    </div>
    <ol class="bars" aria-label=${t("later")}>
      ${later.slice(0, MOST_BARS).map(bar)}
    </ol>`;
}

/** @param {Room} room */
function doorOf(room) {
  const { title, zone } = room;
  const outlook = outlookOf(room);
  const { now, current, later, isOld, readAt } = outlook;
  const warning = isOld
    ? t(readAt ? "stale" : "offline", { time: formatTime(readAt ?? now, zone) })
    : current?.state === "paused" && t("paused");
  const address = roomLink("/room", room.room);
  const main = html`<header>
      <h1>${title}</h1>
      ${when(warning, (text) => notice("warn", text))}
      <time class="number">${formatTime(now, zone)}</time>
    </header>
    <section class="outlook">${readAt ? figures(outlook, zone) : loading()}</section>
    ${floor(current, later[0])}
    <footer>
      <p>${t("bookAt")} <a href="${address}&lang=${language}">${location.host + address}</a></p>
      <ul class="key">
        ${LOOKS.map((look) => html`<li><i class=${look}></i>${t(`look.${look}`)}</li>`)}
      </ul>
    </footer>`;
  return { title, main, classes: isOld ? "door stale" : "door" };
}

/** Browsers grant this only over HTTPS, and take it back whenever the page is hidden. */
function keepAwake() {
  if (!document.hidden) navigator.wakeLock?.request().catch(() => undefined);
}
keepAwake();
document.addEventListener("visibilitychange", keepAwake);

startPage(
  () => {
    const rooms = roomsOf();
    if (!rooms.value) return waitingPage(rooms);
    // Between its terms a room is closed, and not unknown.
    const room = askedRoom(rooms.value) ?? askedRoom(roomsOf(LONG_AGO).value ?? []);
    return room ? doorOf(room) : roomChooser(rooms.value);
  },
  { bare: true },
);
