// Moving buyers: finds an order by its seats, buyer or id, and then shows the form that moves it.

import { orNull, path } from "../../lib/api.js";
import { Pager } from "../../staff/pager.js";
import { Action } from "../../ui/action.js";
import { focusOn, html, when } from "../../ui/draw.js";
import { textField } from "../../ui/fields.js";
import { remote } from "../../ui/remote.js";
import { loaded } from "../../ui/widgets.js";
import { holderList, MOST_SEATS_ASKED, ticketsAt } from "./holders.js";
import { moveForm } from "./move-form.js";
import { t } from "./move-messages.js";
import { SeatChoice } from "./seat-choice.js";

/** @import { Order } from "../../lib/types.js" */
/** @import { Operator } from "../../staff/operator.js" */
/** @import { Managed } from "./reading.js" */

const ORDER_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** @param {Operator} operator */
export function moveTab(operator) {
  const [choice, pager, search] = [new SeatChoice(), new Pager(), { text: "" }];
  /** @type {ReturnType<typeof moveForm> | null} */
  let form = null;
  const moving = new Action({ t, about: () => [form?.draft(), search, choice.text] });

  const found = remote(async (/** @type {{buyer: string}} */ query) => {
    if (!ORDER_ID.test(query.buyer)) return operator.api.get("/v1/orders", query);
    const order = await orNull(operator.api.get(path`/v1/orders/${query.buyer}`), "unknown_order");
    return { orders: order ? [order] : [] };
  });

  /** @param {string} order */
  function start(order) {
    form = moveForm(operator, moving, order, choice.ids, () => (form = null));
    focusOn(".move-form h2");
  }

  /** @param {Managed} showing */
  function finder(showing) {
    const map = choice.mapView(showing);
    const known = choice.ids.filter((id) => choice.map?.layout.indexOf(id) !== -1);
    const [seats, buyer] = [known.slice(0, MOST_SEATS_ASKED), search.text.trim()];
    const query = { showing: showing.name, limit: 10, buyer, seats };
    const state = buyer || seats.length > 0 ? "" : "sold";
    /** @param {{orders: Order[], next?: string}} page */
    function list({ orders, next }) {
      const holding = orders.filter((order) => ticketsAt(order, showing.name).length > 0);
      const none = html`<p class="muted">${t(state ? "noOrders" : "noMatch")}</p>`;
      return [
        holding.length > 0 || next ? holderList(holding, showing.name, start) : none,
        pager.view(next),
      ];
    }
    return html`${moving.notice()}
      <div class="beside-map">
        <section class="card stack">
          ${map}
          <div class="row seat-tools">${choice.input(t("heldSeats"))}</div>
        </section>
        <section class="card stack">
          <h2>${t("who")}</h2>
          <p class="small muted">${t("who.help")}</p>
          ${textField(t("search"), search, "text", { type: "search" })}
          ${when(choice.map, () => loaded(found(pager.at({ ...query, state })), list, t))}
        </section>
      </div>`;
  }

  return {
    start,
    view: (/** @type {Managed} */ showing) => form?.view(showing) ?? finder(showing),
  };
}
