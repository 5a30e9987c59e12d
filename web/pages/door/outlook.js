// What the door needs to know, read afresh each time: nothing here goes stale over days on a wall.

import { publicApi } from "../lib/api.js";
import { placeOfSlot, readDay } from "../room/rooms.js";

/** @import { Day } from "../room/rooms.js" */
/** @typedef {{day: Day, clockOffsetMs: number}} Outlook */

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
  if (today.slots.some((slot) => slot.starts_at > now)) return { day: today, clockOffsetMs };

  const { showings } = await publicApi.get("/v1/showings", { room, from: now, limit: 1 });
  const date = placeOfSlot(showings[0]?.name ?? "")?.date;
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
