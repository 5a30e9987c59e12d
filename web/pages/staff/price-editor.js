// The fields for prices, ticket types and fees. They go inside an Action's form.

import { focusOn, html, repeat, when } from "../ui/draw.js";
import { checkField, selectField, textField } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { button, iconButton } from "../ui/widgets.js";
import { t } from "./messages.js";
import { moneyField, suggestField } from "./fields.js";

/** @import { Content } from "../ui/draw.js" */
/** @import { PriceDraft } from "./price-draft.js" */

const NAME = { required: true, pattern: ".*\\S.*" };

/**
 * Rows that can be added and removed.
 * @template {Record<string, unknown>} Row
 * @param {"prices" | "types" | "fees"} part
 * @param {Row[]} rows
 * @param {Row} blank its first member names the row
 * @param {(row: Row) => Content} fields
 */
function rowList(part, rows, blank, fields) {
  /** @param {Row} row */
  const line = (row) => {
    const label = t("remove", { name: String(row[Object.keys(blank)[0]]) });
    return html`<div class="price-row">
      <div class="row">${fields(row)}</div>
      ${iconButton("close", label, () => rows.splice(rows.indexOf(row), 1), { classes: "quiet" })}
    </div>`;
  };
  const add = () => {
    rows.push(blank);
    focusOn(`.price-part.${part} .price-row:nth-of-type(${rows.length}) input`);
  };
  return html`${repeat(rows, (row) => row, line)}
    <p>${button(html`${icon("plus")}${t(`${part}.add`)}`, add, "small")}</p>`;
}

/**
 * @param {"prices" | "types" | "fees"} part
 * @param {Content} content
 */
const section = (part, content) =>
  html`<fieldset class="price-part ${part}">
    <legend>${t(part)}</legend>
    ${when(part !== "prices", () => html`<p class="small muted">${t(`${part}.help`)}</p>`)}
    ${content}
  </fieldset>`;

/**
 * @param {PriceDraft} draft
 * @param {string} currency
 * @param {object} [options]
 * @param {string[]} [options.categories] those to suggest
 * @param {boolean} [options.fixed] for a showing, which has a price for each category and no others
 */
export function priceEditor(draft, currency, { categories = [], fixed = false } = {}) {
  const priced = draft.prices.map(({ category }) => category.trim()).filter(Boolean);
  const known = [...new Set([...priced, ...categories])];
  /** @type {(label: string, row: object) => Content} */
  const amount = (label, row) => moneyField(label, row, "amount", currency);

  const fixedPrices = () =>
    html`<p class="row">${draft.prices.map((row) => amount(row.category, row))}</p>`;
  const freePrices = () => [
    moneyField(t("prices.base"), draft, "base", currency, {
      required: draft.prices.length === 0,
      hint: t("prices.help"),
    }),
    rowList("prices", draft.prices, { category: "", amount: "" }, (row) => [
      suggestField(t("category"), row, "category", categories, NAME),
      amount(t("price"), row),
    ]),
  ];

  /** @param {PriceDraft["types"][number]} row */
  function typeFields(row) {
    // A type is kept for staff as a whole, in however many categories it has a price.
    const alike = draft.types.filter((other) => other === row || other.type === row.type);
    const whole = {
      get staff() {
        return alike.some(({ staff }) => staff);
      },
      set staff(staff) {
        for (const other of alike) other.staff = staff;
      },
    };
    /** @type {[string, string][]} */
    const choices = known.map((category) => [category, category]);
    return [
      textField(t("type"), row, "type", NAME),
      selectField(t("category"), row, "category", [["", t("allCategories")], ...choices]),
      amount(t("price"), row),
      checkField(t("staffOnly"), whole, "staff"),
    ];
  }

  /** @param {PriceDraft["fees"][number]} row */
  const feeFields = (row) => [
    textField(t("fee"), row, "label", NAME),
    selectField(t("per"), row, "per", [
      ["ticket", t("per.ticket")],
      ["order", t("per.order")],
    ]),
    amount(t("amount"), row),
  ];

  const blankType = { type: "", category: "", amount: "", staff: false };
  return [
    section("prices", fixed ? fixedPrices() : freePrices()),
    section("types", rowList("types", draft.types, blankType, typeFields)),
    section(
      "fees",
      rowList("fees", draft.fees, { label: "", amount: "", per: "ticket" }, feeFields),
    ),
  ];
}
