// An order's tickets, each with the QR code that the door scans.

import { formatDateTime } from "../lib/i18n.js";
import { kindName } from "../lib/places.js";
import { ownerApi } from "../lib/session.js";
import { titleOf } from "../lib/showings.js";
import { formatPrice, labelOf } from "../seatmap/prices.js";
import { confirmDialog } from "../ui/dialog.js";
import { html, repeat, when } from "../ui/draw.js";
import { remote } from "../ui/remote.js";
import { badge } from "../ui/widgets.js";
import { printClass } from "./printing.js";
import { orderAction, orderRoute } from "./readings.js";
import { isPast, showingIn } from "./rules.js";
import { t, whenAndWhere } from "./words.js";

/** @import { Ticket, WholeOrder } from "../lib/types.js" */

const action = orderAction();

// An <img> cannot send the buyer's token. The code is in the key, so that a new one is read anew.
const qrOf = remote(
  async (/** @type {{index: number, code: string}} */ { index }) =>
    URL.createObjectURL(await ownerApi.get(`${orderRoute}/tickets/${index}/qr`)),
  { everyMs: Infinity, dispose: (address) => URL.revokeObjectURL(address) },
);

/** @param {string} code */
async function reissue(code) {
  if (!(await confirmDialog(t("ticket.reissue"), t("ticket.reissue.why"), t("ticket.reissue"))))
    return;
  await ownerApi.post(`${orderRoute}/tickets/reissue`, { code });
  return t("ticket.reissued");
}

/**
 * @param {WholeOrder} order
 * @param {Ticket[]} tickets those that share a code, as a season's seat does
 * @param {boolean} isCurrent
 */
function ticketCard(order, tickets, isCurrent) {
  const isAhead = (/** @type {Ticket} */ one) => !isPast(showingIn(order, one.showing).ends_at);
  const ticket = tickets.find(isAhead) ?? tickets[0];
  const { place, code = "", scanned_at: scannedAt } = ticket;
  const showing = showingIn(order, ticket.showing);
  const facts = Object.entries({
    area: ticket.area && labelOf(ticket.area, showing),
    section: place?.section,
    row: place?.row,
    seat: place?.number ?? ticket.seat,
    type: ticket.type && labelOf(ticket.type, showing),
    price: !order.season && formatPrice(ticket.price, order.currency),
  }).filter(([, value]) => value);
  const qr = qrOf({ index: order.tickets.indexOf(ticket), code });
  const replace = () =>
    action.button(t("ticket.reissue"), () => reissue(code), {
      classes: "quiet small no-print",
      name: code,
    });
  return html`<article class="ticket">
    <div class="ticket-body">
      <p class="row">
        <span class="eyebrow"
          >${order.season ? t("ticket.season", { count: tickets.length }) : t("ticket.admitOne")}</span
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
      ${
        scannedAt
          ? badge("info", t("ticket.scanned", { time: formatDateTime(scannedAt, showing.zone) }))
          : when(isCurrent, replace)
      }
    </div>
  </article>`;
}

/** @param {import("./order-page.js").Scene} scene */
export function ticketList({ order, isCurrent }) {
  /** @type {Map<string | undefined, Ticket[]>} */
  const byCode = new Map();
  for (const ticket of order.tickets) {
    if (showingIn(order, ticket.showing).state === "cancelled") continue;
    byCode.set(ticket.code, [...(byCode.get(ticket.code) ?? []), ticket]);
  }
  return html`<div class="tickets ${printClass("tickets")}">
    ${action.notice()}
    ${repeat(
      byCode,
      ([code]) => code,
      ([, tickets]) => ticketCard(order, tickets, isCurrent),
    )}
  </div>`;
}
