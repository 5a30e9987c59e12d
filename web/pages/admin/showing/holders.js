// Orders that hold places in a showing, each with the way to move it.

import { placeList } from "../../lib/places.js";
import { html, repeat } from "../../ui/draw.js";
import { button, orderBadge } from "../../ui/widgets.js";
import { linkTo } from "../screens.js";
import { t } from "./move-messages.js";

/** @import { Order } from "../../lib/types.js" */

/** More would not fit in a request's address. */
export const MOST_SEATS_ASKED = 200;

/** @param {Order} order */
export const isMovable = ({ state }) => ["sold", "checked_in", "away"].includes(state);

/** @type {(order: Order, showing: string) => Order["tickets"]} */
export const ticketsAt = (order, showing) => order.tickets.filter((one) => one.showing === showing);

/**
 * @param {Order[]} orders
 * @param {string} showing
 * @param {(order: string) => void} move
 */
export function holderList(orders, showing, move) {
  /** @param {Order} order */
  const line = (order) =>
    html`<li>
      <span>
        <a href=${linkTo("orders", { order: order.order })}>${order.buyer}</a><br />
        <span class="small muted">${placeList(ticketsAt(order, showing))}</span>
      </span>
      ${isMovable(order) ? button(t("move"), () => move(order.order), "small") : orderBadge(order.state)}
    </li>`;
  return html`<ul class="holders">
    ${repeat(orders, ({ order }) => order, line)}
  </ul>`;
}
