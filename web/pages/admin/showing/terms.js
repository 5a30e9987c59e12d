// A showing's prices and its rules.

import { policyChanges, policyDraft } from "../../staff/policy/draft.js";
import { policyEditor } from "../../staff/policy/editor.js";
import { priceChanges, priceDraft } from "../../staff/price-draft.js";
import { priceEditor } from "../../staff/price-editor.js";
import { html } from "../../ui/draw.js";
import { showingForm } from "./edit.js";
import { t } from "./messages.js";

/** @import { Operator } from "../../staff/operator.js" */

/** @param {Operator} operator */
export const pricesTab = (operator) =>
  showingForm(operator, {
    draft: priceDraft,
    fields: (draft, { currency }) =>
      html`<p class="small muted">${t("prices.reach")}</p>
        ${priceEditor(draft, currency, { fixed: true })}`,
    changes: priceChanges,
  });

/** @param {Operator} operator */
export const rulesTab = (operator) =>
  showingForm(operator, {
    draft: ({ policy, zone }) => policyDraft(policy, zone),
    fields: (draft) =>
      html`<p class="small muted">${t("rules.reach")}</p>
        ${policyEditor(draft)}`,
    changes: ({ policy, zone }, draft) => ({ settings: policyChanges(policy, draft, zone) }),
  });
