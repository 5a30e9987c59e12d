// Study rooms, their days and their slots, as the room's page, its door and the back office read them.

import { orNull, path, publicApi, serverNow } from "../lib/api.js";
import { localTime } from "../lib/calendar.js";
import { formatDate } from "../lib/i18n.js";
import { html } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { remote } from "../ui/remote.js";
import { t } from "./messages.js";

/** @import { Counts, Showing } from "../lib/types.js" */
/** @import { LayoutJson } from "../seatmap/layout.js" */
/** @typedef {Record<"room" | "title" | "venue" | "zone" | "plan" | "first_date" | "last_date", string>} Room */
/** @typedef {{starts_at: string, ends_at: string}} Span */
/**
 * `seats` has each one's state by its id: free, locked, sold or blocked.
 * @typedef {Span & Counts & {showing: string, state: string, plan_id: number, seats: Map<string, string>}} Slot
 */
/** @typedef {{seats: string[], slots: Slot[]}} Day */

/** As the `from` of a list of rooms, it brings in those whose terms are over. */
export const LONG_AGO = "2000-01-01";

/** @returns {Promise<Room[]>} those with slots from a date on, by default from today */
const readRooms = async (from = "") => (await publicApi.get("/v1/rooms", { from })).rooms;

export const roomsOf = remote(readRooms, { everyMs: 60_000 });

/** @type {(room: string, date: string) => Promise<Day>} without slots if the room is closed */
export async function readDay(room, date) {
  /** @type {{seats: {id: string, states: string[]}[], slots: Slot[]} | null} */
  const day = await orNull(publicApi.get(path`/v1/rooms/${room}/days/${date}`), "unknown_showing");
  const { seats = [], slots = [] } = day ?? {};
  slots.forEach((slot, at) => (slot.seats = new Map(seats.map((one) => [one.id, one.states[at]]))));
  return { seats: seats.map(({ id }) => id), slots };
}

export const dayOf = remote(readDay);

/** A day's slots with their prices and policies, which seldom change. */
export const termsOf = remote(
  /** @type {(room: string, date: string) => Promise<Showing[]>} */
  async (room, date) => {
    const request = publicApi.get("/v1/showings", { room, date, limit: 1000 });
    return (await orNull(request, "unknown_showing"))?.showings ?? [];
  },
  { everyMs: 30_000 },
);

/** A plan, with the kind and category of each desk by its id. */
export const layoutOf = remote(
  async (/** @type {number} */ plan) => {
    /** @type {LayoutJson} */
    const { seats, kinds, categories } = await publicApi.get(path`/v1/layouts/${plan}`);
    /** @param {number} at */
    const desk = (at) => ({
      kind: kinds[seats.kind[at]],
      category: categories[seats.category[at]],
    });
    return { ...seats, desks: new Map(seats.id.map((id, at) => [id, desk(at)])) };
  },
  { everyMs: Infinity },
);

/** @param {string} name a slot's is ROOM/DATE/TIME */
export function placeOfSlot(name) {
  const [, room = "", date = ""] = /^(.+)\/(\d{4}-\d\d-\d\d)\/[^/]+$/.exec(name) ?? [];
  return { room, date };
}

/** @param {{state: string}} slot */
export const isOnSale = ({ state }) => state === "selling" || state === "sold_out";

/** @type {(slot: Span & {state: string}, now?: number) => boolean} whether the room will be open in it */
export const isComing = ({ state, ends_at: end }, now = serverNow()) =>
  !/^(cancelled|archiv)/.test(state) && Date.parse(end) > now;

/** @type {(moment: string, zone: string) => string} */
export const clockOf = (moment, zone) => localTime(moment, zone).slice(11);

/** @type {(moment: string, zone: string) => string} */
export const endOf = (moment, zone) => clockOf(moment, zone).replace("00:00", "24:00");

/** @type {(slots: Span[], zone: string) => string} such as "08:00–12:00, 13:00–22:00" */
export function hoursOf(slots, zone) {
  const starts = slots.filter((slot, at) => slots[at - 1]?.ends_at !== slot.starts_at);
  const ends = slots.filter((slot, at) => slots[at + 1]?.starts_at !== slot.ends_at);
  return starts
    .map((slot, at) => `${clockOf(slot.starts_at, zone)}–${endOf(ends[at].ends_at, zone)}`)
    .join(", ");
}

/** @type {(slots: Span[], zone: string) => string} */
export const dayAndHours = (slots, zone) =>
  `${formatDate(slots[0].starts_at, zone)} · ${hoursOf(slots, zone)}`;

/** @type {(page: string, room: string) => string} */
export const roomLink = (page, room) => page + path`?room=${room}`;

/** @param {Room[]} rooms gives the one that the address names, or else the only one */
export function askedRoom(rooms) {
  const name = new URLSearchParams(location.search).get("room");
  return rooms.find(({ room }) => (name === null ? rooms.length === 1 : room === name));
}

/** @param {Room[]} rooms for a visitor whose address names none of them */
export function roomChooser(rooms) {
  const title = t(rooms.length > 0 ? "chooseRoom" : "noRooms");
  const links = rooms.map(
    (one) => html`<a class="button" href=${roomLink(location.pathname, one.room)}>${one.title}</a>`,
  );
  const heading = html`<h1>${title}</h1>`;
  return {
    title,
    main: html`<div class="card narrow empty">${icon("book")}${heading}${links}</div>`,
  };
}
