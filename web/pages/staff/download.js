// Saves a report or a list as a file for a spreadsheet.

/** @import { Operator } from "./operator.js" */

/**
 * @param {string} csv
 * @param {string} name the file's, without .csv
 */
export function saveCsv(csv, name) {
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.csv` }).click();
  // Safari reads it only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {Operator} operator
 * @param {string} route one whose reply has `csv`
 * @param {object} query with `csv: null` for a route that gives nothing else
 * @param {string} name the file's, without .csv
 */
export async function downloadCsv({ api }, route, query, name) {
  saveCsv((await api.get(route, { csv: true, ...query })).csv, name);
}
