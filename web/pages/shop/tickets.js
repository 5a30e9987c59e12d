// An order's tickets, each with the QR code that the door scans.

import { path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatDateTime } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { buyerApi } from "../lib/session.js";
import { actionButton, badge, confirmDialog, refusalNotice } from "../lib/widgets.js";
import { formatPrice } from "../seatmap/prices.js";
import { t, titleOf, whenAndWhere } from "./words.js";

/** @import { Order, Showing, Ticket } from "../lib/types.js" */
/** @import { Layout } from "../seatmap/layout.js" */
/** @typedef {Map<string, {showing: Showing, layout: Layout}>} Venues by the showing's name */

/**
 * @param {Ticket} ticket
 * @param {Layout} layout
 */
function whereToSit({ seat: id, area }, layout) {
  const seat = id ? layout.indexOf(id) : -1;
  const parts =
    seat < 0
      ? { area: area ?? id }
      : {
          section: layout.sectionOf(seat),
          row: layout.seats.row[seat],
          seat: layout.seats.number[seat],
        };
  return Object.entries(parts).filter(([, value]) => value);
}

/**
 * @param {string} route of the order's tickets
 * @param {number} index
 * @param {string} code
 */
async function qrImage(route, index, code) {
  // An <img> cannot send the buyer's token.
  const source = URL.createObjectURL(await buyerApi.get(`${route}/${index}/qr`));
  return h("img.qr", { src: source, alt: t("ticket.qr", { code }) });
}

/**
 * @param {Order} order
 * @param {Venues} venues
 */
export function ticketList(order, venues) {
  const route = path`/v1/orders/${order.order}/tickets`;
  const list = h("div.tickets");

  /** @param {string} code */
  async function reissue(code) {
    if (!(await confirmDialog(t("ticket.reissue"), t("ticket.reissue.why"), t("ticket.reissue"))))
      return;
    await show(() => buyerApi.post(`${route}/reissue`, { code }));
  }

  /**
   * @param {Ticket} ticket
   * @param {number} index
   */
  async function stub(ticket, index) {
    const venue = venues.get(ticket.showing);
    if (!venue) return null;
    const { showing, layout } = venue;
    const { code = "", scanned_at: scannedAt } = ticket;
    const facts = [
      ...whereToSit(ticket, layout),
      ["price", formatPrice(ticket.price, order.currency)],
    ];
    return h(
      "article.ticket",
      h(
        "div.ticket-body",
        h("p.eyebrow", t("ticket.admitOne")),
        h("h2", titleOf(showing)),
        whenAndWhere(showing),
        h(
          "dl",
          facts.map(([label, value]) =>
            h("div", h("dt.eyebrow", t(`ticket.${label}`)), h("dd", value)),
          ),
        ),
      ),
      h(
        "div.ticket-stub",
        await qrImage(route, index, code),
        h("code", code),
        scannedAt
          ? badge("info", t("ticket.scanned", { time: formatDateTime(scannedAt, showing.zone) }))
          : actionButton(t("ticket.reissue"), () => reissue(code), "quiet small no-print"),
      ),
    );
  }

  /** @param {() => Promise<{tickets: Ticket[]}>} request */
  async function show(request) {
    try {
      fill(list, await Promise.all((await request()).tickets.map(stub)));
    } catch (error) {
      fill(list, refusalNotice(error), actionButton([icon("ticket"), t("ticket.reload")], load));
    }
  }
  const load = () => show(() => buyerApi.get(route));
  load();
  return list;
}
