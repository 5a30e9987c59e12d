// A room's slots over a range of dates, and the weekly hours that they make.

import { orNull } from "../../lib/api.js";
import { weekdayOf, WEEKDAYS } from "../../lib/calendar.js";
import { hoursOf, isComing, placeOfSlot } from "../../room/rooms.js";
import { remote } from "../../ui/remote.js";

/** @import { Api } from "../../lib/api.js" */
/** @import { Showing } from "../../lib/types.js" */

/** @param {Showing} slot */
export const dateOf = ({ name }) => placeOfSlot(name).date;

/** @type {(api: Api, room: string, from: string, to: string) => Promise<Showing[]>} but the cancelled */
export async function readSlots(api, room, from, to) {
  /** @type {Showing[]} */
  const slots = [];
  for (let after = ""; ;) {
    const page = await orNull(
      api.get("/v1/showings", { room, from, to, after, limit: 1000 }),
      "unknown_showing",
    );
    slots.push(...(page?.showings ?? []));
    if (!(after = page?.next)) return slots.filter(({ state }) => state !== "cancelled");
  }
}

/** @param {Api} api gives the function by which views ask for them */
export const slotReader = (api) =>
  remote(
    (/** @type {string} */ room, /** @type {string} */ from, /** @type {string} */ to) =>
      readSlots(api, room, from, to),
    { everyMs: 30_000 },
  );

/** @param {Showing[]} slots gives each weekday the hours of its first open day, or "" */
export function weekHours(slots) {
  const hours = WEEKDAYS.map((weekday) => {
    const all = slots.filter((slot) => weekdayOf(dateOf(slot)) === weekday);
    // Slots that have ended never change, so a day that has begun may show hours that no longer hold.
    const begun = all.filter((slot) => !isComing(slot)).map(dateOf);
    const first = all.find((slot) => !begun.includes(dateOf(slot))) ?? all.at(-1);
    const day = first ? all.filter((slot) => dateOf(slot) === dateOf(first)) : [];
    return [weekday, first ? hoursOf(day, first.zone).replaceAll("–", "-") : ""];
  });
  return /** @type {Record<string, string>} */ (Object.fromEntries(hours));
}

/** @param {string} typed into a field for hours; gives pairs such as ["08:00", "12:00"] */
export function spansOf(typed) {
  const times = [...typed.matchAll(/(\d\d?)[:：](\d\d)/g)].map(
    ([, hour, minute]) => `${hour.padStart(2, "0")}:${minute}`,
  );
  return times.flatMap((time, at) => (at % 2 === 0 ? [[time, times[at + 1]]] : []));
}

/** @type {(draft: Record<string, string>, weekdays: string[]) => string[]} a request's `hours` */
export const hoursField = (draft, weekdays) =>
  weekdays
    .filter((day) => draft[day])
    .map((day) => `${day}=${spansOf(draft[day]).map((span) => span.join("-"))}`);
