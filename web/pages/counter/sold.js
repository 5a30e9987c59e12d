// A sale that is made: its change, and its tickets and receipt on paper.

import { sumOf } from "../lib/amounts.js";
import { path } from "../lib/api.js";
import { placeList } from "../lib/places.js";
import { printButton, printClass } from "../order/printing.js";
import { receiptCard } from "../order/receipt.js";
import { ticketView } from "../order/ticket-card.js";
import { labelOf } from "../seatmap/prices.js";
import { money } from "../staff/money.js";
import { showingLabel } from "../staff/showings.js";
import { afterDraws, html, redraw, when } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { remote } from "../ui/remote.js";
import { loaded, orderBadge } from "../ui/widgets.js";
import { keyButton } from "./keys.js";
import { t } from "./messages.js";

/** @import { Api } from "../lib/api.js" */
/** @import { Ticket, WholeOrder } from "../lib/types.js" */
/** @import { Sale } from "./seller.js" */

/** The order that goes to the printer as soon as its paper is drawn. */
let toPrint = "";

/** @param {string} order */
export function printSale(order) {
  toPrint = order;
  redraw();
}

afterDraws(() => {
  const paper = toPrint && document.querySelector(`[data-order="${toPrint}"]`);
  if (!paper || paper.querySelector("p.qr")) return;
  toPrint = "";
  const pictures = [...paper.querySelectorAll("img")];
  Promise.allSettled(pictures.map((picture) => picture.decode())).then(() => print());
});

/** @param {string} method */
export const methodName = (method) => t.or(`method.${method}`, method || t("method.other"));

/** @param {Api} api */
export function soldViews(api) {
  const orderOf = remote(
    /** @returns {Promise<WholeOrder>} whose tickets have their codes */
    async (/** @type {string} */ id) => {
      const order = await api.get(path`/v1/orders/${id}`);
      if (order.state !== "sold" || order.archived) return order;
      return { ...order, tickets: (await api.get(path`/v1/orders/${id}/tickets`)).tickets };
    },
    { everyMs: 20_000 },
  );
  const qrOf = remote(
    async (/** @type {{id: string, index: number, code?: string}} */ { id, index }) =>
      URL.createObjectURL(await api.get(path`/v1/orders/${id}/tickets/${index}/qr`)),
    { everyMs: Infinity, dispose: (address) => URL.revokeObjectURL(address) },
  );

  /** @param {Sale} sale */
  const changeOf = ({ received, amount, currency }) => money(sumOf([received], [amount]), currency);

  /** @type {(sale: Sale, isNew: boolean) => unknown} */
  function card(sale, isNew) {
    /** @param {WholeOrder} order */
    const details = ({ state, tickets, showings: [showing] }) =>
      html`<p class="small">
        <b>${placeList(tickets, (area) => labelOf(area, showing))}</b>
        ${when(state !== "sold", () => orderBadge(state))}<br />${showingLabel(showing)}
      </p>`;
    const reading = orderOf(sale.order);
    return html`<section class="card stack tight sold" aria-label=${t(isNew ? "sold" : "earlier")}>
      <div class="stack tight" role="status">
        <p class="row spread">
          <b>${when(isNew, () => icon("check"))} ${t(isNew ? "sold" : "earlier")}</b>
          <span class="number"
            >${money(sale.amount, sale.currency)} · ${methodName(sale.method)}</span
          >
        </p>
        ${when(sale.received, () => html`<p class="due">${t("change")} <b class="figure">${changeOf(sale)}</b></p>`)}
        ${loaded(reading, details, t)}
      </div>
      <div class="row">
        ${keyButton("F8", t("print"), () => printSale(sale.order), "small")}
        ${when(toPrint === sale.order, () => html`<span class="spinner"></span>`)}
        ${when(reading.value, () => printButton("receipt", "small"))}
        <a class="small" href=${path`/admin#orders?order=${sale.order}`}>${t("openOrder")}</a>
      </div>
    </section>`;
  }

  /** @param {Sale} sale */
  function paper(sale) {
    const { order: id, received, currency } = sale;
    /** @type {(order: WholeOrder, ticket: Ticket, index: number) => unknown} */
    const ticket = (order, one, index) =>
      when(one.code, (code) => ticketView(order, one, qrOf({ id, index, code })));
    const cash = () =>
      html`<p class="number ${printClass("receipt")}">
        ${t("received")} ${money(sumOf([received, sale.amount], [sale.amount]), currency)} ·
        ${t("change")} ${changeOf(sale)}
      </p>`;
    return when(
      orderOf(id).value,
      (order) =>
        html`<div class="print-only" data-order=${id}>
          <div class="tickets ${printClass("tickets")}">
            ${order.tickets.map((one, index) => ticket(order, one, index))}
          </div>
          ${receiptCard(order)} ${when(received, cash)}
        </div>`,
    );
  }

  return { card, paper };
}
