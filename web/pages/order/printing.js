// Prints the tickets or the receipt alone. The browser's own command prints both.

import { html, redraw } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { button } from "../ui/widgets.js";
import { t } from "./words.js";

/** @typedef {"tickets" | "receipt"} Part */

/** @type {Part | null} */
let wanted = null;
addEventListener("afterprint", () => (wanted = null));

/** @param {Part} part */
export const printClass = (part) => (wanted && wanted !== part ? "no-print" : "");

/**
 * @param {Part} part
 * @param {string} [classes]
 */
export function printButton(part, classes = "") {
  function printPart() {
    wanted = part;
    redraw();
    queueMicrotask(() => print());
  }
  return button(html`${icon("print")}${t(`print.${part}`)}`, printPart, `no-print ${classes}`);
}
