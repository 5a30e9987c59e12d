// Study rooms, their days and their slots, as the room page, the door and the dashboard read them.

import { orNull, path, publicApi } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatMoment } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { t } from "./messages.js";

/** @import { Counts, Showing } from "../lib/types.js" */
/**
 * @typedef {object} Room
 * @property {string} room
 * @property {string} title
 * @property {string} zone
 * @property {string} today
 * @property {string} first_date
 * @property {string} last_date
 */
/**
 * @typedef {object} SlotFields
 * @property {string} showing
 * @property {string} time
 * @property {string} state
 * @property {string} starts_at
 * @property {string} ends_at
 * @property {string[]} states of each of the day's seats: free, locked, sold or blocked
 */
/** @typedef {SlotFields & Counts} Slot */
/** @typedef {{date: string, zone: string, seats: string[], slots: Slot[]}} Day */

const DAY_MS = 86_400_000;

/** @returns {Promise<Room[]>} */
export const readRooms = async () => (await publicApi.get("/v1/rooms")).rooms;

/**
 * @param {string} room
 * @param {string} date or "today"
 * @returns {Promise<Day>} without seats or slots if the room is closed that day
 */
export async function readDay(room, date) {
  const day = await orNull(publicApi.get(path`/v1/rooms/${room}/days/${date}`), "unknown_showing");
  if (!day) return { date, zone: "UTC", seats: [], slots: [] };
  /** @type {{seats: {id: string, states: string[]}[], slots: Slot[]}} */
  const { seats, slots } = day;
  slots.forEach((slot, at) => (slot.states = seats.map((seat) => seat.states[at])));
  return { ...day, seats: seats.map((seat) => seat.id) };
}

/** @type {Map<string, Showing>} */
const knownSlots = new Map();

/**
 * For a slot's times, plan and policy, which seldom change. Its counts are stale.
 * @param {string} name
 * @returns {Promise<Showing>}
 */
export async function readSlot(name) {
  const slot = knownSlots.get(name) ?? (await publicApi.get(path`/v1/showings/${name}`));
  if (knownSlots.size >= 500) knownSlots.clear();
  knownSlots.set(name, slot);
  return slot;
}

/**
 * @param {string} name a slot's is ROOM/DATE/TIME
 * @returns {{room: string, date: string} | null}
 */
export function placeOfSlot(name) {
  const match = /^(.+)\/(\d{4}-\d\d-\d\d)\/[^/]+$/.exec(name);
  return match && { room: match[1], date: match[2] };
}

/** @param {Slot} slot */
export const isOpen = (slot) => slot.state === "selling" || slot.state === "sold_out";

// A date is a day on the room's calendar. It is reckoned in UTC, where every day is equally long.

/** @type {(date: string, days: number) => string} */
export const addDays = (date, days) =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

/** @type {(date: string, options: Intl.DateTimeFormatOptions) => string} */
export const formatDay = (date, options) => formatMoment(date, "UTC", options);

/** @type {(page: string, room: string) => string} */
export const linkTo = (page, room) => `${page}?${new URLSearchParams({ room })}`;

/**
 * Offers the rooms, to a visitor whose address names none that exists.
 * @param {HTMLElement} main
 * @param {Room[]} rooms
 */
export function offerRooms(main, rooms) {
  fill(
    main,
    h(
      "div.card.narrow.empty",
      icon("book"),
      h("h1", t(rooms.length > 0 ? "chooseRoom" : "noRooms")),
      rooms.map(({ room, title }) =>
        h("a.button", { href: linkTo(location.pathname, room) }, title),
      ),
    ),
  );
}
