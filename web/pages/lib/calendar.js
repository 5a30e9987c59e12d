// Dates and times on a venue's clock. A date is text like 2035-01-19, and a local time is like
// 2035-01-19T19:30, as the browser's fields and the API write them.

import { serverNow } from "./api.js";
import { formatDate, formatMoment } from "./i18n.js";

/** @import { Moment } from "./i18n.js" */

const DAY_MS = 86_400_000;

export const browserZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @type {Map<string, Intl.DateTimeFormat>} making one takes far longer than using it */
const clocks = new Map();

/** @param {string} zone */
function clockIn(zone) {
  /** @type {Intl.DateTimeFormatOptions} */
  const style = { dateStyle: "short", timeStyle: "short" };
  try {
    // Swedish writes a time as ISO 8601 does, but for the T.
    return new Intl.DateTimeFormat("sv-SE", { ...style, timeZone: zone });
  } catch {
    // As in formatMoment, the browser's zone stands in for one that it does not know.
    return new Intl.DateTimeFormat("sv-SE", style);
  }
}

/**
 * @param {Moment} moment
 * @param {string} zone
 */
export function localTime(moment, zone) {
  const clock = clocks.get(zone) ?? clockIn(zone);
  clocks.set(zone, clock);
  return clock.format(new Date(moment)).replace(" ", "T");
}

/**
 * For a request that takes no zone. Of a time that the clocks repeat it gives one.
 * @param {string} local
 * @param {string} zone
 * @returns {string | null} null if the clocks skip that time
 */
export function momentOf(local, zone) {
  const wanted = Date.parse(`${local}Z`);
  const closer = (/** @type {number} */ at) => at + wanted - Date.parse(`${localTime(at, zone)}Z`);
  const moment = closer(closer(wanted));
  return localTime(moment, zone) === local ? new Date(moment).toISOString() : null;
}

/** @type {(moment: Moment, zone: string) => string} */
export const dateIn = (moment, zone) => localTime(moment, zone).slice(0, 10);

/** @param {string} zone */
export const todayIn = (zone) => dateIn(serverNow(), zone);

/** @param {string | null} text */
export const isDate = (text) =>
  /^\d{4}-\d\d-\d\d$/.test(text ?? "") && new Date(`${text}`).toJSON()?.slice(0, 10) === text;

/** @type {(date: string, days: number) => string} */
export const addDays = (date, days) =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

/** @type {(from: string, to: string) => number} */
export const daysBetween = (from, to) => (Date.parse(to) - Date.parse(from)) / DAY_MS;

/**
 * Such as "Fri 19 Jan".
 * @param {string} date
 */
export const formatDay = (date) => formatDate(date, "UTC");

export const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/** @param {string} date */
export const weekdayOf = (date) => WEEKDAYS[(new Date(date).getUTCDay() + 6) % 7];

/**
 * @param {string} day one of WEEKDAYS; the year 2001 began on a Monday
 * @param {"long" | "short"} [weekday]
 */
export const weekdayName = (day, weekday = "long") =>
  formatMoment(Date.UTC(2001, 0, 1 + WEEKDAYS.indexOf(day)), "UTC", { weekday });

/** @type {Record<string, number>} */
const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** @param {string} duration as a policy has it, such as 2h30m; "none" gives NaN */
export function durationMs(duration) {
  const parts = [...duration.matchAll(/(\d+)(ms|[smhd])/g)];
  if (parts.length === 0) return NaN;
  return parts.reduce((sum, [, count, unit]) => sum + Number(count) * UNIT_MS[unit], 0);
}
