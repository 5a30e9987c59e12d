// What the door needs to know, read afresh each time: nothing here goes stale over days on a wall.

import { orNull, publicApi } from "../lib/api.js";
import { isOpen, placeOfSlot, readDay } from "../room/rooms.js";

/** @import { Day } from "../room/rooms.js" */
/** @typedef {{day: Day, clockOffsetMs: number}} Outlook */

/** @type {{minute: string, date?: string}} */
let lastFound = { minute: "" };

/**
 * The server reads all of the room's slots for this, so it is asked only once a minute.
 * @param {string} room
 * @param {string} now
 * @param {string} from
 */
async function nextOpenDate(room, now, from) {
  const minute = now.slice(0, "2030-01-15T09:00".length);
  if (minute === lastFound.minute) return lastFound.date;
  const query = { room, from, state: "selling", limit: 1 };
  const page = await orNull(publicApi.get("/v1/showings", query), "unknown_showing");
  lastFound = { minute, date: placeOfSlot(page?.showings[0]?.name ?? "")?.date };
  return lastFound.date;
}

/**
 * Today by the server's calendar. Once its last slot has begun, the slots of the next open day
 * follow in the same list.
 * @param {string} room
 * @returns {Promise<Outlook>}
 */
export async function readOutlook(room) {
  const { now_at: now } = await publicApi.get("/v1/session");
  const clockOffsetMs = Date.parse(now) - Date.now();
  const today = await readDay(room, "today");
  if (today.slots.some((slot) => isOpen(slot) && slot.starts_at > now))
    return { day: today, clockOffsetMs };

  const date = await nextOpenDate(room, now, today.slots.at(-1)?.ends_at ?? now);
  if (!date || date === today.date) return { day: today, clockOffsetMs };
  const later = await readDay(room, date);
  const running = today.slots.filter((slot) => slot.ends_at > now);
  if (running.length === 0) return { day: later, clockOffsetMs };
  const sameSeats = String(later.seats) === String(today.seats);
  return {
    day: sameSeats ? { ...today, slots: [...running, ...later.slots] } : today,
    clockOffsetMs,
  };
}
