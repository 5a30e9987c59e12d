// What the lists of orders and of refunds show alike.

import { titleOf } from "../../lib/showings.js";
import { whenAndWhere } from "../../staff/showings.js";
import { html, live, nothing } from "../../ui/draw.js";
import { linkTo } from "../screens.js";

/** @import { ShowingBrief } from "../../lib/types.js" */
/** @import { Content } from "../../ui/draw.js" */

/** @param {string} order */
export const orderAddress = (order) => linkTo("orders", { order });

/** @type {(order: string, label: string) => Content} */
export const orderLink = (order, label) => html`<a href=${orderAddress(order)}>${label}</a>`;

/** @type {(first: Content, second: Content) => Content} */
export const twoLines = (first, second) =>
  html`<div class="two-lines">${first}<small class="small-print">${second}</small></div>`;

/** @param {ShowingBrief | undefined} showing */
export const showingCell = (showing) =>
  showing ? twoLines(titleOf(showing), whenAndWhere(showing)) : "–";

/**
 * A checkbox for whether `chosen` has all of `keys`, which adds or removes them all.
 * @param {Set<string>} chosen
 * @param {string[]} keys
 * @param {string} [label] unless it is inside a label
 */
export function choiceBox(chosen, keys, label) {
  const isChecked = keys.every((key) => chosen.has(key));
  return html`<input
    type="checkbox"
    aria-label=${label ?? nothing}
    .checked=${live(isChecked)}
    @click=${() => keys.forEach((key) => (isChecked ? chosen.delete(key) : chosen.add(key)))}
  />`;
}
