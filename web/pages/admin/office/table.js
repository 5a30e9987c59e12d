// A table that becomes a list of labelled values on a phone.

import { h } from "../../lib/dom.js";

/** @import { Child } from "../../lib/dom.js" */

/**
 * @template Row
 * @param {Row[]} rows
 * @param {{label: string, number?: boolean, cell: (row: Row) => Child}[]} columns
 */
export function table(rows, columns) {
  const heads = columns.map(({ label, number }) =>
    h("th", { scope: "col", class: number ? "number" : null }, label),
  );
  /** @param {Row} row */
  const cellsOf = (row) =>
    columns.map(({ label, number, cell }) =>
      h("td", { "data-label": label, class: number ? "number" : null }, cell(row)),
    );
  return h(
    "div.card.table-scroll",
    h(
      "table.table.folding",
      h("thead", h("tr", heads)),
      h(
        "tbody",
        rows.map((row) => h("tr", cellsOf(row))),
      ),
    ),
  );
}
