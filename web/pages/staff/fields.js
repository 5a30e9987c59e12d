// Fields for money, and for times on a venue's clock.

import { html } from "../ui/draw.js";
import { textField } from "../ui/fields.js";
import { t } from "./messages.js";

/** @import { Draft } from "../ui/fields.js" */
/** @typedef {Parameters<typeof textField>[3]} Options */

/**
 * A text field that suggests `choices`, and takes any other text too.
 * @param {string} label
 * @param {Draft} draft
 * @param {string} key
 * @param {string[]} choices
 * @param {Options} [options] `list` is needed if fields of one key have different choices
 */
export function suggestField(label, draft, key, choices, options = {}) {
  const list = options.list ?? `${key}-choices`;
  return html`${textField(label, draft, key, { ...options, list })}
    <datalist id=${list}>
      ${choices.map((choice) => html`<option value=${choice}></option>`)}
    </datalist>`;
}

const ZONES = Intl.supportedValuesOf("timeZone");
const CURRENCIES = Intl.supportedValuesOf("currency");

/** @param {Draft} draft has a `zone` */
export const zoneField = (draft) =>
  suggestField(t("zone"), draft, "zone", ZONES, { required: true });

/** @param {Draft} draft has a `currency` */
export const currencyField = (draft) =>
  suggestField(t("currency"), draft, "currency", CURRENCIES, {
    required: true,
    pattern: "[A-Za-z]{3}",
    placeholder: "CNY, EUR, USD…",
  });

/**
 * The member is a local time: fill it with `localTime`, and send it with the request's `zone`. The
 * server then refuses a time that the clocks skip or repeat.
 * @param {string} label
 * @param {Draft} draft
 * @param {string} key
 * @param {string} zone
 * @param {Options} [options]
 */
export const timeField = (label, draft, key, zone, options = {}) =>
  textField(label, draft, key, { type: "datetime-local", hint: t("inZone", { zone }), ...options });

/**
 * Send the member through `amountOf`.
 * @param {string} label
 * @param {Draft} draft
 * @param {string} key
 * @param {string} currency
 * @param {Options} [options]
 */
export function moneyField(label, draft, key, currency, options = {}) {
  const named = currency.length === 3 && currency !== "XXX";
  // Some phones' keypads have only a decimal comma. One before three digits may group thousands.
  const rules = { required: true, inputmode: "decimal", pattern: "\\d+(\\.\\d+|,\\d{1,2})?" };
  const text = named ? `${label} (${currency.toUpperCase()})` : label;
  return textField(text, draft, key, { ...rules, ...options });
}

/** @param {string} typed into a money field */
export const amountOf = (typed) => typed.replace(",", ".");
