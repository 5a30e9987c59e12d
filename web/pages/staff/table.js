// A table that becomes a list of labelled values on a phone.

import { html, nothing, repeat } from "../ui/draw.js";

/** @import { Content } from "../ui/draw.js" */
/**
 * @template Row
 * @typedef {object} Column
 * @property {string} label
 * @property {boolean} [unlabelled] only a screen reader is told the label, as for buttons
 * @property {boolean} [number] it is set flush right
 * @property {(row: Row) => Content} cell
 */

/**
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => unknown} keyOf keeps a row's focus with it when others come and go
 * @param {Column<Row>[]} columns
 */
export function table(rows, keyOf, columns) {
  /** @param {Column<Row>} column */
  const head = ({ label, unlabelled, number }) =>
    html`<th scope="col" class=${number ? "number" : nothing}>
      <span class=${unlabelled ? "visually-hidden" : nothing}>${label}</span>
    </th>`;
  /** @type {(row: Row, column: Column<Row>) => Content} */
  const cell = (row, { label, unlabelled, number, cell }) =>
    html`<td data-label=${unlabelled ? "" : label} class=${number ? "number" : nothing}>
      ${cell(row)}
    </td>`;
  /** @param {Row} row */
  const line = (row) =>
    html`<tr>
      ${columns.map((column) => cell(row, column))}
    </tr>`;
  return html`<div class="card table-scroll">
    <table class="table folding">
      <thead>
        <tr>
          ${columns.map(head)}
        </tr>
      </thead>
      <tbody>
        ${repeat(rows, keyOf, line)}
      </tbody>
    </table>
  </div>`;
}

/** @type {(first: Content, second: Content) => Content} */
export const twoLines = (first, second) =>
  html`<div class="two-lines">${first}<small class="small-print">${second}</small></div>`;
