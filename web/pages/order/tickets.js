// An order's tickets, each with the QR code that the door scans.

import { formatDateTime } from "../lib/i18n.js";
import { ownerApi } from "../lib/session.js";
import { confirmDialog } from "../ui/dialog.js";
import { html, repeat, when } from "../ui/draw.js";
import { remote } from "../ui/remote.js";
import { badge } from "../ui/widgets.js";
import { printClass } from "./printing.js";
import { orderAction, orderRoute } from "./readings.js";
import { isPast, showingIn } from "./rules.js";
import { ticketView } from "./ticket-card.js";
import { t } from "./words.js";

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
  const { code = "", scanned_at: scannedAt } = ticket;
  const { zone } = showingIn(order, ticket.showing);
  const replace = () =>
    action.button(t("ticket.reissue"), () => reissue(code), {
      classes: "quiet small no-print",
      name: code,
    });
  const foot = scannedAt
    ? badge("info", t("ticket.scanned", { time: formatDateTime(scannedAt, zone) }))
    : when(isCurrent, replace);
  const qr = qrOf({ index: order.tickets.indexOf(ticket), code });
  return ticketView(order, ticket, qr, { count: tickets.length, foot });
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
