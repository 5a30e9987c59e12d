// Labelled controls, each of which shows and changes one member of a draft.

import { html, live, nothing, when } from "./draw.js";

/** @import { Content } from "./draw.js" */
/** @typedef {Record<string, any>} Draft */
/** @typedef {Event & {target: HTMLInputElement}} Edit */

/**
 * @param {string} label
 * @param {Content} control
 * @param {string} [hint]
 */
export const field = (label, control, hint) =>
  html`<label class="field">
    <span>${label}</span>${control}${when(hint, () => html`<small class="muted">${hint}</small>`)}
  </label>`;

/**
 * The member is always text, whatever the `type`.
 * @param {string} label
 * @param {Draft} draft
 * @param {string} key
 * @param {object} [options] `hint` goes below; the others are the attributes of those names
 * @param {string} [options.hint]
 * @param {string} [options.type]
 * @param {boolean} [options.required]
 * @param {string} [options.placeholder]
 * @param {string} [options.inputmode]
 * @param {string} [options.pattern]
 * @param {string} [options.list]
 * @param {string} [options.autocomplete]
 * @param {string | number} [options.min]
 * @param {string | number} [options.max]
 */
export function textField(label, draft, key, options = {}) {
  const control = html`<input
    type=${options.type ?? "text"}
    name=${key}
    ?required=${options.required}
    placeholder=${options.placeholder ?? nothing}
    inputmode=${options.inputmode ?? nothing}
    pattern=${options.pattern ?? nothing}
    list=${options.list ?? nothing}
    autocomplete=${options.autocomplete ?? "off"}
    min=${options.min ?? nothing}
    max=${options.max ?? nothing}
    .value=${live(draft[key] ?? "")}
    @input=${(/** @type {Edit} */ { target }) => (draft[key] = target.value)}
  />`;
  return field(label, control, options.hint);
}

/** @type {(label: string, draft: Draft, key: string) => Content} */
export const textArea = (label, draft, key) =>
  field(
    label,
    html`<textarea
      rows="4"
      .value=${live(draft[key] ?? "")}
      @input=${(/** @type {Edit} */ { target }) => (draft[key] = target.value)}
    ></textarea>`,
  );

/**
 * @param {string} label
 * @param {Draft} draft
 * @param {string} key
 * @param {[value: string, label: string][]} choices
 * @param {{hint?: string, required?: boolean}} [options]
 */
export function selectField(label, draft, key, choices, { hint, required } = {}) {
  const chosen = draft[key] ?? "";
  // A browser would show the first choice, which the draft does not hold.
  const all = choices.some(([value]) => value === chosen)
    ? choices
    : [[chosen, chosen], ...choices];
  const control = html`<select
    name=${key}
    ?required=${required}
    @input=${(/** @type {Edit} */ { target }) => (draft[key] = target.value)}
  >
    ${all.map(
      ([value, text]) =>
        html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`,
    )}
  </select>`;
  return field(label, control, hint);
}

/**
 * @param {Content} label
 * @param {Draft} draft
 * @param {string} key
 */
export const checkField = (label, draft, key) =>
  html`<label class="check">
    <input
      type="checkbox"
      .checked=${live(Boolean(draft[key]))}
      @click=${(/** @type {Edit} */ { target }) => (draft[key] = target.checked)}
    />
    ${label}
  </label>`;
