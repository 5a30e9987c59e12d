// Makes or changes a price list.

import { path } from "../../lib/api.js";
import { currencyField } from "../../staff/fields.js";
import { priceDraft, priceFields } from "../../staff/price-draft.js";
import { priceEditor } from "../../staff/price-editor.js";
import { venueField } from "../../staff/venues.js";
import { Action } from "../../ui/action.js";
import { html, when } from "../../ui/draw.js";
import { textField } from "../../ui/fields.js";
import { remote } from "../../ui/remote.js";
import { loaded, notice } from "../../ui/widgets.js";
import { t } from "./messages.js";
import { backLink, heading, NAME, replaceGuard, showSaved } from "./parts.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { Terms } from "../../staff/price-draft.js" */
/** @import { Plan } from "./halls.js" */
/** @typedef {Required<Terms> & {name: string, venue: string, currency: string}} PriceList */

/**
 * @param {Operator} operator
 * @param {PriceList | null} before
 */
function formFor(operator, before) {
  const draft = {
    name: before?.name ?? "",
    venue: before?.venue || (operator.venues[0] ?? ""),
    currency: before?.currency ?? "",
  };
  const terms = priceDraft(before ?? {});
  const saving = new Action({ t, about: () => [draft, terms] });
  const [mayChange, mayAdd] = [replaceGuard("prices", before), replaceGuard("prices", null)];
  const isCopy = () => draft.name.trim() !== before?.name || draft.venue !== before.venue;

  async function save() {
    const [name, venue] = [draft.name.trim(), draft.venue];
    const route = path`/v1/price-lists/${name}`;
    // A venue without a list of its own is answered with that of all venues, which stays.
    const present = operator.api.get(route, { venue }).then((one) => one.venue === venue && one);
    const label = [name, venue].filter(Boolean).join(" · ");
    if (!(await (isCopy() ? mayAdd : mayChange)(label, present))) return;
    const currency = draft.currency.toUpperCase();
    await operator.api.post(
      route,
      { venue: venue || null, currency, ...priceFields(terms) },
      "PUT",
    );
    showSaved("prices", name);
  }

  return () => {
    /** @type {Plan[]} */
    const plans = operator.watch("/v1/plans", { limit: 1000 }).value?.plans ?? [];
    const categories = [...new Set(plans.flatMap((plan) => plan.categories))];
    // Usher ignores a category that a plan lacks, so a slip would sell those seats at the base price.
    const known = categories.map((category) => category.toLowerCase());
    const stray = terms.prices.find(
      ({ category, amount }) => amount && !known.includes(category.trim().toLowerCase()),
    );
    const reach = () => t(isCopy() ? "prices.copy" : "prices.reach");
    const fields = html`<div class="grid short-fields">
        ${textField(t("name"), draft, "name", { ...NAME, placeholder: t("prices.example") })}
        ${currencyField(draft)}
        ${venueField(operator, draft, { all: operator.venues.length === 0 })}
      </div>
      ${priceEditor(terms, draft.currency, { categories })}
      ${when(plans.length > 0 && stray, ({ category }) => notice("warn", t("prices.stray", { category })))}
      ${when(before, () => html`<p class="small muted">${reach()}</p>`)}`;
    const options = { classes: "card stack setup", beside: backLink("prices") };
    return saving.form(fields, t("save"), save, options);
  };
}

/**
 * @param {Operator} operator
 * @param {string | null} name null for a new one
 * @param {string} venue
 */
export function priceListForm(operator, name, venue) {
  const read = () => (name ? operator.api.get(path`/v1/price-lists/${name}`, { venue }) : null);
  const form = remote(async () => formFor(operator, await read()), { everyMs: Infinity });
  return () => [
    heading(t(name ? "prices.edit" : "prices.add")),
    loaded(form(), (view) => view(), t),
  ];
}
