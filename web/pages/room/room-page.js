// /room?room=NAME[&date=DATE]: book a seat in a study room, and see the visit through.

import { serverNow } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { outcomeLine } from "../lib/outcome.js";
import { setBanner, setTitle, startPage } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { Bookings } from "./bookings.js";
import { t } from "./messages.js";
import { Planner } from "./planner.js";
import { addDays, formatDay, linkTo, offerRooms, readDay, readRooms, readSlot } from "./rooms.js";
import { rulesOf } from "./rules.js";

/** @import { Room } from "./rooms.js" */

const REFRESH_MS = 5000;
const MOST_DAYS = 92;
const query = new URLSearchParams(location.search);

/** @param {Room} room */
function datesOf({ today, first_date: first, last_date: last }) {
  const start = first > today ? first : today;
  const dates = Array.from({ length: MOST_DAYS }, (_, count) => addDays(start, count));
  return dates.filter((date) => date <= last);
}

/**
 * Radio buttons, which give one tab stop and the arrow keys.
 * @param {Room} room
 * @param {string} chosen
 * @param {(date: string) => void} onPick
 */
function dayPicker(room, chosen, onPick) {
  return h(
    "div.days",
    { role: "radiogroup", "aria-label": t("day") },
    datesOf(room).map((date) =>
      h(
        "label",
        h("input.visually-hidden", {
          type: "radio",
          name: "day",
          value: date,
          checked: date === chosen,
          onchange: () => onPick(date),
        }),
        h("small", date === room.today ? t("today") : formatDay(date, { weekday: "short" })),
        formatDay(date, { month: "short", day: "numeric" }),
      ),
    ),
  );
}

/**
 * The day in the address, or else the first that is not over.
 * @param {Room} room
 */
async function openingDate(room) {
  const dates = datesOf(room);
  const asked = query.get("date") ?? "";
  if (dates.includes(asked)) return asked;
  for (const date of dates.slice(0, 7)) {
    const { slots } = await readDay(room.room, date);
    if (slots.some((slot) => Date.parse(slot.ends_at) > serverNow())) return date;
  }
  return dates[0];
}

startPage({ title: t("studyRoom") }, async (main) => {
  const rooms = await readRooms();
  const name = query.get("room") ?? (rooms.length === 1 ? rooms[0].room : "");
  const room = rooms.find((one) => one.room === name);
  if (!room) return offerRooms(main, rooms);
  let date = await openingDate(room);

  const connection = outcomeLine(t);
  const rules = h("ul.stack.tight.small");
  const rulesCard = h("section.card.stack.rules", { hidden: true }, h("h2", t("rules")), rules);
  const planner = new Planner((booking) => {
    if (booking) bookings.remember(booking);
    return refresh();
  });
  const bookings = new Bookings(name, {
    onMine: (mine) => planner.showMine(mine),
    onStale: () => refresh(),
  });

  async function refreshDay() {
    const asked = date;
    const day = await readDay(name, asked);
    const last = day.slots.at(-1);
    const slot = last && (await readSlot(last.showing));
    if (asked !== date) return;
    planner.showDay(day, slot?.opens_at);
    planner.element.inert = false;
    if (slot) fill(rules, rulesOf(slot));
    rulesCard.hidden = !rules.hasChildNodes();
  }

  const picker = dayPicker(room, date, (picked) => {
    date = picked;
    query.set("date", date);
    history.replaceState(null, "", `?${query}`);
    // Until the new day is there, nothing of the old one can be booked by mistake.
    planner.element.inert = true;
    refresh();
  });
  setTitle(room.title);
  setBanner(
    h("p.eyebrow", t("studyRoom")),
    h("h1", room.title),
    h(
      "p.muted.small",
      `${t("zone", { zone: room.zone })} · `,
      h("a", { href: linkTo("/door", name) }, t("doorScreen")),
    ),
  );
  main.classList.add("room");
  fill(
    main,
    bookings.element,
    h("section.card.stack.planner", picker, connection.element, planner.element),
    rulesCard,
  );
  picker.querySelector(":checked")?.parentElement?.scrollIntoView({ block: "nearest" });
  const refresh = poll(() => Promise.all([refreshDay(), bookings.refresh()]), {
    everyMs: REFRESH_MS,
    report: connection.report,
  });
});
