// Describes a film or a show, new or not.

import { newId, orNull, path } from "../../lib/api.js";
import { dateIn } from "../../lib/calendar.js";
import { venuesOf, zoneOf } from "../../staff/venues.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, when } from "../../ui/draw.js";
import { textArea, textField } from "../../ui/fields.js";
import { remote } from "../../ui/remote.js";
import { loaded, notice } from "../../ui/widgets.js";
import { t } from "./messages.js";
import { backLink, heading, NAME, replaceGuard, showSaved, withDefaults } from "./parts.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { Edit } from "../../ui/fields.js" */
/**
 * @typedef {object} Production
 * @property {string} production
 * @property {string} state
 * @property {string} title
 * @property {number} length_ms
 * @property {Record<string, string>} details
 * @property {string | null} from_at
 * @property {string | null} until_at
 */

/** An id is part of the name of each showing. */
const LONGEST_ID_BYTES = 24;

/**
 * Its first and its last day, or "".
 * @param {Production | null} production
 * @param {string} zone
 */
export const datesOf = (production, zone) => ({
  from: production?.from_at ? dateIn(production.from_at, zone) : "",
  until: production?.until_at ? dateIn(Date.parse(production.until_at) - 1, zone) : "",
});

/** @param {string} title */
function idFor(title) {
  const words = (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["show"]).join("-");
  const { read } = new TextEncoder().encodeInto(words, new Uint8Array(LONGEST_ID_BYTES));
  return words.slice(0, read).replace(/-$/, "");
}

/**
 * @param {Operator} operator
 * @param {Production | null} before
 */
function formFor(operator, before) {
  const minutes = before ? String(Math.round(before.length_ms / 60_000)) : "";
  const draft = { title: before?.title ?? "", minutes };
  const details = { ...before?.details };
  /** @type {{from?: string, until?: string}} only those that the user has touched */
  const dates = {};
  const saving = new Action({ t, about: () => [draft, details, dates] });
  const mayReplace = replaceGuard("productions", before);
  /** @type {Map<string, string>} by title, so that saving again after a lost reply adds no second */
  const ids = new Map();
  /** @param {string} id */
  const routeOf = (id) => path`/v1/productions/${id}`;

  /** @param {string} title */
  async function unusedId(title) {
    const id = idFor(title);
    const other = await orNull(operator.api.get(routeOf(id)), "unknown_production");
    if (!other) return id;
    const question = () => confirmDialog(t("twin.title", { title }), t("twin.body"), t("twin"));
    return other.title !== title || (await question()) ? `${id}-${newId().slice(0, 4)}` : null;
  }

  async function save() {
    const title = draft.title.trim();
    const id = before?.production ?? ids.get(title) ?? (await unusedId(title));
    if (!id || (before && !(await mayReplace(before.title, operator.api.get(routeOf(id)))))) return;
    ids.set(title, id);
    const body = {
      title,
      length: before && draft.minutes === minutes ? `${before.length_ms}ms` : `${draft.minutes}m`,
      details: Object.fromEntries(Object.entries(details).filter(([, text]) => text.trim())),
      from_at: (dates.from ?? before?.from_at) || null,
      until_at: (dates.until ?? before?.until_at) || null,
      zone: zoneOf(operator),
    };
    await operator.api.post(routeOf(id), body, "PUT");
    showSaved("productions", title);
  }

  return () => {
    const zone = zoneOf(operator);
    const days = withDefaults(dates, datesOf(before, zone));
    const pattern = details.poster === before?.details.poster ? undefined : "(/|https?://).+";
    const fields = html`${when(before?.state === "retired", () => notice("info", t("retired.help")))}
      <div class="grid">
        ${textField(t("title"), draft, "title", NAME)}
        ${textField(t("title_zh"), details, "title_zh")}
      </div>
      <div class="grid short-fields">
        ${textField(t("length.field"), draft, "minutes", { type: "number", min: 1, required: true })}
        ${textField(t("rating"), details, "rating", { placeholder: "PG-13" })}
        ${textField(t("release"), days, "from", { type: "date" })}
        ${textField(t("lastDay"), days, "until", { type: "date", min: days.from })}
      </div>
      <p class="small muted">${t("dates.help", { zone })}</p>
      <div class="grid">
        ${["synopsis", "synopsis_zh"].map((key) => textArea(t(key), details, key))}
      </div>
      ${textField(t("poster"), details, "poster", { pattern, hint: t("poster.help") })}
      ${when(before, () => html`<p class="small muted">${t("productions.reach")}</p>`)}`;
    const options = { classes: "card stack setup", beside: backLink("productions") };
    return saving.form(fields, t("save"), save, options);
  };
}

/**
 * @param {Operator} operator
 * @param {string | null} id null for a new one
 */
export function productionForm(operator, id) {
  const form = remote(
    async () => formFor(operator, id ? await operator.api.get(path`/v1/productions/${id}`) : null),
    { everyMs: Infinity },
  );
  return () => [
    heading(t(id ? "productions.edit" : "productions.add")),
    // Its dates cannot be shown before their zone is known.
    loaded(venuesOf(operator), () => loaded(form(), (view) => view(), t), t),
  ];
}
