// The rooms that an operator can work on, those between their terms included.

import { todayIn } from "../../lib/calendar.js";
import { LONG_AGO, roomLink, roomsOf } from "../../room/rooms.js";
import { html } from "../../ui/draw.js";
import { t } from "./messages.js";

/** @import { Room } from "../../room/rooms.js" */

/**
 * For views. A room that has slots to come is as those describe it, and comes first.
 * @param {import("../../staff/operator.js").Operator} operator
 * @returns {import("../../ui/remote.js").Reading<Room[]>}
 */
export function allRooms({ venues }) {
  const [open, all] = [roomsOf(), roomsOf(LONG_AGO)];
  if (!open.value || !all.value) return open.value ? all : open;
  const past = all.value.filter(({ room }) => !open.value?.some((one) => one.room === room));
  const value = [...open.value, ...past].filter(
    ({ venue }) => venues.length === 0 || venues.includes(venue),
  );
  return { ...open, value };
}

/** @param {Room} room */
export const isOver = ({ last_date: last, zone }) => last < todayIn(zone);

/** @param {Room} room a title alone may be that of several */
export const roomLabel = ({ room, title }) => (room === title ? room : `${title} (${room})`);

/** @param {Room} room */
export const publicLinks = ({ room }) =>
  html`<a class="small" href=${roomLink("/room", room)}>${t("bookingPage")}</a>
    <a class="small" href=${roomLink("/door", room)}>${t("doorScreen")}</a>`;
