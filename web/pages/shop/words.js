// The buyer pages' translator, and the phrases that several of them build from a showing.

import { path, publicApi } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatDateTime, language, translator } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import choosing from "./choosing-messages.js";
import ordering from "./order-messages.js";

/** @import { Showing } from "../lib/types.js" */

export const t = translator({ ...choosing, ...ordering });

/**
 * A detail, in the page's language if the venue gave it in that.
 * @param {Showing} showing
 * @param {string} key
 * @returns {string | undefined}
 */
export const detail = ({ details }, key) => details[`${key}_${language}`] ?? details[key];

/** @param {Showing} showing */
export const titleOf = (showing) => detail(showing, "title") ?? showing.title;

/** @param {Showing} showing */
export const placeOf = ({ venue, hall }) =>
  [...new Set([venue === "main" ? hall : venue, hall])].join(" · ");

/** @param {Showing} showing */
export const whenAndWhere = (showing) =>
  h(
    "p.facts.muted",
    h("span", icon("calendar"), formatDateTime(showing.starts_at, showing.zone)),
    h("span", icon("place"), placeOf(showing)),
  );

/** @param {string} name */
export const showingLink = (name) => path`/showing?showing=${name}`;

/** @param {string} id */
export const orderLink = (id) => path`/order?order=${id}`;

/**
 * @param {string} name
 * @returns {Promise<Showing>}
 */
export const loadShowing = (name) => publicApi.get(path`/v1/showings/${name}`);

/** @param {{state: string}} order */
export const isUnpaid = ({ state }) => state === "locked" || state === "awaiting_payment";

/**
 * One line of a bill.
 * @param {string} what
 * @param {string} amount
 * @param {Node} [control]
 */
export const billLine = (what, amount, control) =>
  h("li", h("span", what), h("span.number", amount), control);
