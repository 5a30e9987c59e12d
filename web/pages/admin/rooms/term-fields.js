// The fields that making a term and changing one share.

import { weekdayName, WEEKDAYS } from "../../lib/calendar.js";
import { amountOf, moneyField } from "../../staff/fields.js";
import { withLabels } from "../../staff/policy/editor.js";
import { html, repeat } from "../../ui/draw.js";
import { textField } from "../../ui/fields.js";
import { button, iconButton } from "../../ui/widgets.js";
import { explainPlainly, plainly } from "../programme/server-words.js";
import { t } from "./messages.js";

/** @import { Showing } from "../../lib/types.js" */
/** @import { Draft } from "../../ui/fields.js" */

const TIME = "\\d\\d?[:：]\\d\\d";
const SPAN = `\\s*${TIME}\\s*[\\-–~]\\s*${TIME}\\s*`;

export const RULE_GROUPS = ["visits", "returns", "limits", "paying"];

/** @param {unknown} error */
export const explainTerm = (error) => withLabels(explainPlainly(error));

/** @param {string[]} [warnings] */
export const warningLines = (warnings = []) =>
  warnings.map((text) => html`<p class="small">${withLabels(plainly(text))}</p>`);

/** @type {(legend: string, content: unknown) => unknown} */
export const part = (legend, content) =>
  html`<fieldset class="price-part">
    <legend>${legend}</legend>
    ${content}
  </fieldset>`;

/** @type {(...fields: unknown[]) => unknown} */
export const fieldGrid = (...fields) => html`<div class="grid term-fields">${fields}</div>`;

/** @type {(draft: Draft, earliest: string) => unknown[]} its `from` and `to` */
export const rangeFields = (draft, earliest) => [
  textField(t("firstDay"), draft, "from", { type: "date", required: true, min: earliest }),
  textField(t("lastDay"), draft, "to", { type: "date", required: true, min: draft.from }),
];

/** @param {Draft[]} closures each has a `first` and perhaps a `last` */
export function closureFields(closures) {
  /** @param {Draft} row */
  const line = (row) =>
    html`<div class="price-row">
      <div class="row">
        ${textField(t("closed.first"), row, "first", { type: "date", required: true })}
        ${textField(t("closed.last"), row, "last", { type: "date", min: row.first })}
      </div>
      ${iconButton("close", t("remove"), () => closures.splice(closures.indexOf(row), 1), { classes: "quiet" })}
    </div>`;
  return html`${repeat(closures, (row) => row, line)}
    <p>${button(t("closed.add"), () => closures.push({}), "small")}</p>`;
}

/** @param {Draft} draft has the hours of each weekday */
export function hoursFields(draft) {
  const options = { pattern: `${SPAN}([,，]${SPAN})*`, placeholder: t("closed") };
  const copy = () => WEEKDAYS.slice(1, 5).forEach((day) => (draft[day] = draft.mon));
  return html`<p class="small muted">${t("hours.help")}</p>
    ${fieldGrid(WEEKDAYS.map((day) => textField(weekdayName(day), draft, day, options)))}
    <p>${button(t("hours.copy"), copy, "small")}</p>`;
}

/** @param {Showing["prices"]} prices as members of a draft */
export const priceMembers = (prices) =>
  Object.fromEntries(prices.map(({ category, amount }) => [`price.${category}`, amount]));

/** @type {(draft: Draft, categories: string[], currency: string) => unknown[]} */
export const priceFields = (draft, categories, currency) =>
  categories.map((category) =>
    moneyField(
      t(categories.length > 1 ? "price.of" : "price", { category }),
      draft,
      `price.${category}`,
      currency,
      { hint: t("price.help") },
    ),
  );

/** @type {(draft: Draft, categories: string[]) => Showing["prices"]} */
export const pricesOf = (draft, categories) =>
  categories.map((category) => ({ category, amount: amountOf(draft[`price.${category}`]) }));
