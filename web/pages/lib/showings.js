// What to call a showing, and where its pages are.

import { path } from "./api.js";
import { language } from "./i18n.js";
import { t } from "./messages.js";

/** @typedef {{details?: Record<string, string>}} Described */

/**
 * A detail, in the page's language if the venue gave it in that.
 * @param {Described} showing or a production
 * @param {string} key
 * @returns {string | undefined}
 */
export const detail = ({ details }, key) => details?.[`${key}_${language}`] ?? details?.[key];

/** @param {Described & {title: string}} showing */
export const titleOf = (showing) => detail(showing, "title") ?? showing.title;

/**
 * A bare number says too little by itself.
 * @param {string} hall
 */
export const hallName = (hall) => (/^\d+$/.test(hall) ? t("hall", { hall }) : hall);

/** @param {{venue: string, hall: string}} showing */
export const placeOf = ({ venue, hall }) =>
  venue === "main" || venue === hall ? hallName(hall) : `${venue} · ${hallName(hall)}`;

/** @param {string} name */
export const showingLink = (name) => path`/showing?showing=${name}`;

/** @param {string} id */
export const orderLink = (id) => path`/order?order=${id}`;
