// What the door needs to know. All of it is read again and again, so nothing goes stale on a wall.

import { publicApi, serverNow } from "../lib/api.js";
import { addDays, dateIn } from "../lib/calendar.js";
import { isComing, readDay, roomsOf } from "../room/rooms.js";
import { remote } from "../ui/remote.js";

/** @import { Room } from "../room/rooms.js" */

/** A screen's own clock drifts over the weeks. */
const offsetOf = remote(
  async () => Date.parse((await publicApi.get("/v1/session")).now_at) - Date.now(),
  { everyMs: 60_000 },
);

const dayOf = remote(
  async (/** @type {string} */ room, /** @type {string} */ date) => ({
    ...(await readDay(room, date)),
    at: Date.now(),
  }),
  { everyMs: 3000 },
);

/**
 * For views: the present slot, and those that follow today or else on the next open day. It goes by
 * the clock, so that the slots move on even while nothing new can be read.
 * @param {Room} room
 */
export function outlookOf({ room, zone }) {
  const offset = offsetOf().value ?? serverNow() - Date.now();
  const now = Date.now() + offset;
  const today = dayOf(room, dateIn(now, zone));
  const coming = (today.value?.slots ?? []).filter((slot) => isComing(slot, now));
  const current = coming.find((slot) => Date.parse(slot.starts_at) <= now);
  let later = coming.filter((slot) => slot !== current);
  if (later.length === 0 && today.value) {
    const rooms = roomsOf(addDays(dateIn(now, zone), 1)).value;
    const date = rooms?.find((one) => one.room === room)?.first_date;
    later =
      (date ? dayOf(room, date).value?.slots : [])?.filter((slot) => isComing(slot, now)) ?? [];
  }
  const readAt = today.value && today.value.at + offset;
  return { now, current, later, isOld: today.stale || Boolean(today.error), readAt };
}
