// What the lists of orders and of refunds show alike.

import { html, live, nothing } from "../../ui/draw.js";
import { linkTo } from "../screens.js";

/** @import { Content } from "../../ui/draw.js" */

/** @param {string} order */
export const orderAddress = (order) => linkTo("orders", { order });

/** @type {(order: string, label: string) => Content} */
export const orderLink = (order, label) => html`<a href=${orderAddress(order)}>${label}</a>`;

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
