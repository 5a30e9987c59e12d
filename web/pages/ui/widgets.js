// The small parts that pages are made of.

import { serverNow } from "../lib/api.js";
import { formatClock } from "../lib/i18n.js";
import { t } from "../lib/messages.js";
import { explain } from "../lib/refusals.js";
import { html, nothing, when } from "./draw.js";
import { icon } from "./icons.js";

/** @import { Translator } from "../lib/i18n.js" */
/** @import { Content } from "./draw.js" */
/** @import { IconName } from "./icons.js" */
/** @import { Reading } from "./remote.js" */
/** @typedef {"good" | "warn" | "bad" | "info"} Tone */

/** @type {Record<Tone, IconName>} */
const SYMBOLS = { good: "check", warn: "alert", bad: "alert", info: "info" };

/** @param {string} text */
function withSmallPrint(text) {
  const [first, ...more] = text.split("\n");
  return [first, more.map((line) => html` <small class="small-print">${line}</small>`)];
}

/**
 * @param {Tone} tone
 * @param {Content} content if it is text, its lines after the first are set small
 */
export const notice = (tone, content) =>
  html`<div class="notice ${tone}" role=${tone === "bad" ? "alert" : "status"}>
    ${icon(SYMBOLS[tone])}
    <div>${typeof content === "string" ? withSmallPrint(content) : content}</div>
  </div>`;

/**
 * @param {Tone | ""} tone
 * @param {string} text
 */
export const badge = (tone, text) => html`<span class="badge ${tone}">${text}</span>`;

/** @type {Record<string, Tone>} */
const ORDER_TONES = {
  locked: "warn",
  awaiting_payment: "warn",
  sold: "good",
  checked_in: "good",
  away: "warn",
  no_show: "bad",
  refunded: "info",
  exchanged: "info",
  transferred: "info",
};

/** @param {string} state */
export const orderBadge = (state) => badge(ORDER_TONES[state] ?? "", t(`state.${state}`));

export const loading = () =>
  html`<p class="empty muted" role="status"><span class="spinner"></span>${t("loading")}</p>`;

/**
 * A card in place of what is not there.
 * @param {IconName} symbol
 * @param {string} title
 * @param {Content} [more]
 */
export const emptyCard = (symbol, title, more = nothing) =>
  html`<div class="card empty">
    ${icon(symbol)}
    <h2>${title}</h2>
    ${more}
  </div>`;

/**
 * The view of a reading's value: a spinner or the refusal until there is one, and a warning above it
 * while it may be out of date.
 * @template T
 * @param {Reading<T>} reading
 * @param {(value: T) => Content} view
 * @param {Translator} [own] may word refusals its own way
 */
export function loaded({ value, error, stale }, view, own) {
  const refusal = () => explain(error, { t: own });
  if (value === undefined) return error ? notice("bad", refusal()) : loading();
  const warning = () => notice("warn", html`${t("outOfDate")} ${when(error, refusal)}`);
  return html`${when(error || stale, warning)}${view(value)}`;
}

/**
 * For what changes only the page. What asks the server is an Action's button.
 * @param {Content} label
 * @param {() => unknown} onClick
 * @param {string} [classes]
 */
export const button = (label, onClick, classes = "") =>
  html`<button type="button" class="button ${classes}" @click=${() => onClick()}>${label}</button>`;

/**
 * @param {IconName} symbol
 * @param {string} label
 * @param {() => unknown} onClick
 * @param {{classes?: string, disabled?: boolean}} [options]
 */
export const iconButton = (symbol, label, onClick, { classes = "", disabled = false } = {}) =>
  html`<button
    type="button"
    class="button square ${classes}"
    aria-label=${label}
    title=${label}
    aria-disabled=${disabled ? "true" : nothing}
    @click=${() => disabled || onClick()}
  >
    ${icon(symbol)}
  </button>`;

/** @param {string} deadline by the server's clock */
export const countdown = (deadline) =>
  html`<span class="number" role="timer">${formatClock(Date.parse(deadline) - serverNow())}</span>`;
