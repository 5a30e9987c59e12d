// One ticket as it is shown and printed, for whoever holds or sells it.

import { kindName } from "../lib/places.js";
import { titleOf } from "../lib/showings.js";
import { formatPrice, labelOf } from "../seatmap/prices.js";
import { html, nothing, when } from "../ui/draw.js";
import { badge } from "../ui/widgets.js";
import { showingIn } from "./rules.js";
import { t, whenAndWhere } from "./words.js";

/** @import { Ticket, WholeOrder } from "../lib/types.js" */
/** @import { Content } from "../ui/draw.js" */

/**
 * @param {WholeOrder} order
 * @param {Ticket} ticket
 * @param {{value?: string, error?: unknown}} qr the address of its picture
 * @param {{count?: number, foot?: Content}} [options] a season's showings; what goes under the code
 */
export function ticketView(order, ticket, qr, { count = 1, foot = nothing } = {}) {
  const { place, code = "" } = ticket;
  const showing = showingIn(order, ticket.showing);
  const facts = Object.entries({
    area: ticket.area && labelOf(ticket.area, showing),
    section: place?.section,
    row: place?.row,
    seat: place?.number ?? ticket.seat,
    type: ticket.type && labelOf(ticket.type, showing),
    price: !order.season && formatPrice(ticket.price, order.currency),
  }).filter(([, value]) => value);
  return html`<article class="ticket">
    <div class="ticket-body">
      <p class="row">
        <span class="eyebrow"
          >${order.season ? t("ticket.season", { count }) : t("ticket.admitOne")}</span
        >
        ${when(kindName(ticket), (kind) => badge("info", kind))}
      </p>
      <h2>${titleOf(showing)}</h2>
      ${whenAndWhere([showing])}
      <dl>
        ${facts.map(
          ([label, value]) =>
            html`<div>
              <dt class="eyebrow">${t(`ticket.${label}`)}</dt>
              <dd>${value}</dd>
            </div>`,
        )}
      </dl>
    </div>
    <div class="ticket-stub">
      ${
        qr.value
          ? html`<img class="qr" src=${qr.value} alt=${t("ticket.qr", { code })} />`
          : html`<p class="qr small">${when(qr.error, () => t("ticket.noQr"))}</p>`
      }
      <code>${code}</code>
      ${foot}
    </div>
  </article>`;
}
