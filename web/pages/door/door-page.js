// /door?room=NAME: the free seats, for a screen that nobody attends. It never gives up and never
// reloads, since a reload during an outage would leave the browser's error page on the wall.

import { gatewayFeatures, sleep } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatDate, formatNumber, formatTime, language } from "../lib/i18n.js";
import { setTitle, startPage } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { loading, notice } from "../lib/widgets.js";
import { isOpen, linkTo, offerRooms, readRooms } from "../room/rooms.js";
import { Floor } from "./floor.js";
import { t } from "./messages.js";
import { readOutlook } from "./outlook.js";

/** @import { Room, Slot } from "../room/rooms.js" */
/** @import { Outlook } from "./outlook.js" */

const REFRESH_MS = 3000;
const MOST_BARS = 8;

/** The rooms, as soon as the server answers. */
async function waitForRooms() {
  fill(document.body, loading());
  for (;;) {
    try {
      await gatewayFeatures();
      return await readRooms();
    } catch {
      await sleep(REFRESH_MS);
    }
  }
}

/**
 * @param {Slot | undefined} current
 * @param {Slot | undefined} next
 * @param {string} zone
 * @param {number} now
 */
function headline(current, next, zone, now) {
  /** @param {Slot} slot */
  function when({ starts_at: start }) {
    const date = formatDate(start, zone);
    return `${date === formatDate(now, zone) ? "" : `${date} `}${formatTime(start, zone)}`;
  }
  return [
    h(
      "div",
      { class: `now ${current?.free ? "" : "none"}` },
      h("p.eyebrow", t(current ? "freeNow" : "now")),
      h(
        "strong",
        { class: current ? null : "word" },
        current ? formatNumber(current.free) : t("closed"),
      ),
      current &&
        h("p", t("of", { count: current.capacity, time: formatTime(current.ends_at, zone) })),
    ),
    next &&
      h(
        "div.next",
        h("p.eyebrow", t("freeFrom", { time: when(next) })),
        h("strong", formatNumber(next.free)),
      ),
  ];
}

/**
 * @param {Slot} slot
 * @param {string} zone
 */
const bar = (slot, zone) =>
  h(
    "li",
    { style: { "--share": slot.free / Math.max(1, slot.capacity) } },
    h("b", formatNumber(slot.free)),
    h("i"),
    formatTime(slot.starts_at, zone),
  );

/**
 * @param {HTMLElement} main
 * @param {Room} room
 */
function showDoor(main, { room, title, zone }) {
  const floor = new Floor();
  const clock = h("time.number");
  const figures = h("div.figures", loading());
  const bars = h("ol.bars", { "aria-label": t("later") });
  const warning = h("div", { hidden: true });
  /** @type {Outlook | undefined} */
  let outlook;
  let readAt = 0;
  const now = () => Date.now() + (outlook?.clockOffsetMs ?? 0);

  // Drawn from the clock, so that the slots move on even while nothing new can be read.
  function draw() {
    clock.textContent = formatTime(now(), zone);
    if (!outlook) return;
    const { seats, slots } = outlook.day;
    const coming = slots.filter((slot) => isOpen(slot) && Date.parse(slot.ends_at) > now());
    const current = coming.find((slot) => Date.parse(slot.starts_at) <= now());
    const later = coming.filter((slot) => slot !== current);
    fill(figures, headline(current, later[0], zone, now()));
    fill(
      bars,
      later.slice(0, MOST_BARS).map((slot) => bar(slot, zone)),
    );
    const following = current && later[0]?.starts_at === current.ends_at ? later[0] : current;
    floor.show(seats, (seat) => {
      if (current?.states[seat] !== "free") return "taken";
      return following?.states[seat] === "free" ? "free" : "brief";
    });
  }

  async function read() {
    const fresh = await readOutlook(room);
    const slot = fresh.day.slots[0];
    if (slot) await floor.load(slot.showing);
    outlook = fresh;
    readAt = now();
  }

  /** @param {unknown} error */
  function report(error) {
    if (error && warning.hidden) {
      fill(
        warning,
        notice("warn", t(readAt ? "stale" : "offline", { time: formatTime(readAt, zone) })),
      );
    }
    warning.hidden = !error;
    main.classList.toggle("stale", Boolean(error));
    draw();
  }

  const address = linkTo("/room", room);
  const legend = ["free", "brief", "taken"].map((look) =>
    h("li", h("i", { class: look }), t(`look.${look}`)),
  );
  setTitle(title);
  main.className = "door";
  fill(
    main,
    h("header", h("h1", title), warning, clock),
    h("section.outlook", figures, bars),
    floor.element,
    h(
      "footer",
      h(
        "p",
        t("bookAt"),
        " ",
        h("a", { href: `${address}&lang=${language}` }, location.host + address),
      ),
      h("ul.key", legend),
    ),
  );
  poll(read, { everyMs: REFRESH_MS, report });
  setInterval(draw, 1000);
}

/** Browsers grant this only over HTTPS, and take it back whenever the page is hidden. */
function keepAwake() {
  if (!document.hidden) navigator.wakeLock?.request().catch(() => undefined);
}

const rooms = await waitForRooms();
startPage({ title: t("title"), bare: true }, (main) => {
  const name = new URLSearchParams(location.search).get("room");
  const room = rooms.find((one) => (name === null ? rooms.length === 1 : one.room === name));
  if (!room) return offerRooms(main, rooms);
  showDoor(main, room);
  keepAwake();
  document.addEventListener("visibilitychange", keepAwake);
});
