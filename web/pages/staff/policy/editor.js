// The fields for a policy, in groups that fold. They go inside an Action's form.

import { html, live, nothing } from "../../ui/draw.js";
import { selectField, textField } from "../../ui/fields.js";
import { GROUPS } from "./draft.js";
import { t } from "./messages.js";

/** @import { PolicyDraft, Rule } from "./draft.js" */
/** @typedef {Event & {target: HTMLInputElement}} Edit */

const UNITS = { duration: ["s", "m", "h", "d"], allowance: ["", "%"] };
const KEYS = Object.values(GROUPS).flatMap(Object.keys);

/**
 * The server's refusals and warnings name keys, which here become the fields' labels.
 * @param {string} text
 */
export const withLabels = (text) =>
  text.replace(/\b[a-z]+(_[a-z]+)+\b/g, (word) => (KEYS.includes(word) ? `“${t(word)}”` : word));

/** @type {(draft: PolicyDraft, key: string, rule: Rule) => unknown} */
function ruleField(draft, key, { kind, required = false }) {
  const [label, hint, unitKey] = [t(key), t(`${key}.hint`), `${key}.unit`];
  if (Array.isArray(kind)) {
    /** @type {[string, string][]} */
    const choices = kind.map((choice) => [choice, t(`${key}.${choice}`)]);
    return selectField(label, draft, key, choices, { hint });
  }
  if (kind === "time") return textField(label, draft, key, { type: "datetime-local", hint });
  const placeholder = required ? undefined : t("off");
  if (kind === "count")
    return textField(label, draft, key, { type: "number", min: 1, required, placeholder, hint });
  const units = [...new Set([...UNITS[kind], draft[unitKey]])].map(
    (unit) =>
      html`<option value=${unit} .selected=${live(unit === draft[unitKey])}>
        ${t(`unit.${unit}`)}
      </option>`,
  );
  return html`<div class="field">
    <label for="rule-${key}">${label}</label>
    <div class="with-unit">
      <input
        id="rule-${key}"
        name=${key}
        type="number"
        min=${kind === "duration" && required ? 1 : 0}
        step=${draft[unitKey] === "%" ? "0.01" : "1"}
        aria-describedby="hint-${key}"
        ?required=${required}
        placeholder=${placeholder ?? nothing}
        .value=${live(draft[key])}
        @input=${(/** @type {Edit} */ { target }) => (draft[key] = target.value)}
      />
      <select
        name=${unitKey}
        aria-label=${t("unitOf", { label })}
        @input=${(/** @type {Edit} */ { target }) => (draft[unitKey] = target.value)}
      >
        ${units}
      </select>
    </div>
    <small class="muted" id="hint-${key}">${hint}</small>
  </div>`;
}

/** A browser cannot point at a wrong field in a folded group. */
const unfold = {
  capture: true,
  /** @param {Event & {currentTarget: HTMLDetailsElement}} event */
  handleEvent: ({ currentTarget }) => void (currentTarget.open = true),
};

/**
 * @param {PolicyDraft} draft
 * @param {string[]} [groups] those to show, of which the first is unfolded
 */
export const policyEditor = (draft, groups = Object.keys(GROUPS)) =>
  html`<div class="policy">
    ${groups.map(
      (group, at) =>
        html`<details ?open=${at === 0} @invalid=${unfold}>
          <summary>
            <b>${t(`group.${group}`)}</b>
            <span class="small muted">${t(`group.${group}.hint`)}</span>
          </summary>
          <div class="grid">
            ${Object.entries(GROUPS[group]).map(([key, rule]) => ruleField(draft, key, rule))}
          </div>
        </details>`,
    )}
  </div>`;
