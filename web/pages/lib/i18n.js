// The page's language, its words, and its way to write times, numbers and money.

import { decimalsOf } from "./amounts.js";
import { browserStore } from "./store.js";

/** @typedef {"en" | "zh"} Language */
/** @typedef {Record<string, string[]>} Catalogue each key's text in English, and then in Chinese */
/** @typedef {ReturnType<typeof translator>} Translator */
/** @typedef {string | number | Date} Moment */

/** @returns {Language} from `?lang=`, an earlier choice or the browser, in that order */
function chooseLanguage() {
  const asked = new URLSearchParams(location.search).get("lang");
  if (asked === "en" || asked === "zh") browserStore.set("language", asked);
  const wishes = [browserStore.get("language") ?? "", ...navigator.languages];
  return wishes.find((tag) => /^(en|zh)\b/.test(tag))?.startsWith("zh") ? "zh" : "en";
}

export const language = chooseLanguage();
export const locale =
  language === "zh"
    ? "zh-CN"
    : (navigator.languages.find((tag) => /^en-[A-Z]{2}$/.test(tag)) ?? "en");

/** Reloads in the other language, which is safe because no page keeps anything only in memory. */
export function switchLanguage() {
  const other = language === "en" ? "zh" : "en";
  browserStore.set("language", other);
  const address = new URL(location.href);
  if (address.searchParams.has("lang")) address.searchParams.set("lang", other);
  history.replaceState(null, "", address);
  location.reload();
}

/**
 * Returns `t(key, values)` for a catalogue. `{name}` in a text is replaced by that value, and with
 * a `count` of 1 the key `KEY.one` is used if the language has it. An unknown key is its own text.
 * @param {Catalogue} catalogue
 */
export function translator(catalogue) {
  const column = language === "en" ? 0 : 1;
  const texts = new Map(Object.entries(catalogue).map(([key, row]) => [key, row[column]]));
  /**
   * @param {string} key
   * @param {Record<string, string | number>} [values]
   */
  function t(key, values = {}) {
    const text = (values.count === 1 && texts.get(`${key}.one`)) || (texts.get(key) ?? key);
    return text.replace(/\{(\w+)\}/g, (_, name) => {
      const value = values[name] ?? "";
      return typeof value === "number" ? formatNumber(value) : value;
    });
  }
  /** @type {(key: string, otherwise: string) => string} for a key that is made from data */
  const or = (key, otherwise) => (texts.has(key) ? t(key) : otherwise);
  return Object.assign(t, { catalogue, or });
}

/** @type {Map<string, any>} making one takes far longer than using it, and views run often */
const formats = new Map();

/**
 * @template Options, Format
 * @param {new (locale: string, options: Options) => Format} Kind
 * @param {Options} options
 * @returns {Format}
 */
function formatFor(Kind, options) {
  const key = Kind.name + JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Kind(locale, options));
  return formats.get(key);
}

/**
 * @param {number} value
 * @param {Intl.NumberFormatOptions} [options]
 */
export function formatNumber(value, options) {
  return formatFor(Intl.NumberFormat, options).format(value);
}

/** @param {string[]} names which may have commas of their own */
export const formatList = (names) => names.join(language === "zh" ? "、" : "; ");

/**
 * @param {string} amount a decimal as the API writes it, whose digits are all shown
 * @param {string} currency
 */
export function formatMoney(amount, currency) {
  const digits = decimalsOf(amount);
  return formatNumber(Number(amount), {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    ...(currency &&
      currency !== "XXX" && { style: "currency", currency, currencyDisplay: "narrowSymbol" }),
  });
}

/**
 * @param {Moment} moment
 * @param {string | undefined} zone the showing's; undefined for the browser's
 * @param {Intl.DateTimeFormatOptions} options
 */
export function formatMoment(moment, zone, options) {
  const date = new Date(moment);
  try {
    return formatFor(Intl.DateTimeFormat, { ...options, timeZone: zone }).format(date);
  } catch {
    // The server may know a zone that an old browser does not.
    return date.toLocaleString(locale, { ...options, timeZoneName: "short" });
  }
}

/** @type {Intl.DateTimeFormatOptions} */
const TIME = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
/** @type {Intl.DateTimeFormatOptions} */
const DATE = { weekday: "short", month: "short", day: "numeric" };

/** @type {(moment: Moment, zone?: string) => string} */
export const formatTime = (moment, zone) => formatMoment(moment, zone, TIME);

const HALF_A_YEAR_MS = 183 * 86_400_000;

/**
 * With the year, unless it goes without saying.
 * @param {Moment} moment
 * @param {string} [zone]
 */
export function formatDate(moment, zone) {
  const isNear = Math.abs(Number(new Date(moment)) - Date.now()) < HALF_A_YEAR_MS;
  return formatMoment(moment, zone, isNear ? DATE : { ...DATE, year: "numeric" });
}

/** @type {(moment: Moment, zone?: string) => string} */
export const formatDateTime = (moment, zone) =>
  `${formatMoment(moment, zone, { ...DATE, year: "numeric" })} ${formatTime(moment, zone)}`;

/**
 * A countdown's face, such as 4:05 or 1:04:05.
 * @param {number} ms
 */
export function formatClock(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  if (parts[0] === 0) parts.shift();
  return parts.map((part, at) => String(part).padStart(at === 0 ? 1 : 2, "0")).join(":");
}

/**
 * A wait in words, rounded up, such as "3 minutes".
 * @param {number} ms
 */
export function formatWait(ms) {
  /** @type {[string, number][]} */
  const units = [
    ["day", 86_400_000],
    ["hour", 3_600_000],
    ["minute", 60_000],
  ];
  const [unit, size] = units.find(([, length]) => ms >= 2 * length) ?? ["second", 1000];
  return formatNumber(Math.max(1, Math.ceil(ms / size)), {
    style: "unit",
    unit,
    unitDisplay: "long",
  });
}
