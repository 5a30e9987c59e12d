// What an order looks like while it is unpaid, once it has tickets, and after it has ended.

import { h } from "../lib/dom.js";
import { formatMoney } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { isGuest } from "../lib/session.js";
import {
  actionButton,
  confirmDialog,
  countdown,
  notice,
  orderBadge,
  reportIn,
} from "../lib/widgets.js";
import { formatPrice } from "../seatmap/prices.js";
import { paymentControls } from "./payment.js";
import { ticketList } from "./tickets.js";
import { billLine, showingLink, t, titleOf } from "./words.js";

/** @import { Order, Showing } from "../lib/types.js" */
/** @import { OrderWatch } from "./order-watch.js" */
/** @import { Venues } from "./tickets.js" */
/** @typedef {{watch: OrderWatch, showing: Showing, venues: Venues, news: HTMLElement}} Scene */

/** @param {Scene} scene */
function bill({ watch: { order }, venues }) {
  const lines = order.tickets.map(({ showing, seat, area = "", type, price }) => {
    const venue = venues.get(showing);
    const name = seat ? (venue?.layout.nameOf(seat) ?? seat) : area;
    const place = type ? `${name} · ${type}` : name;
    return billLine(
      venue && venues.size > 1 ? `${titleOf(venue.showing)} · ${place}` : place,
      formatPrice(price, order.currency),
    );
  });
  return [
    h(
      "ul.bill",
      lines,
      order.adjustments.map(({ label, amount }) =>
        billLine(label, formatMoney(amount, order.currency)),
      ),
    ),
    h("p.total", h("span", t("total")), h("b.number", formatPrice(order.total, order.currency))),
    Number(order.credit) > 0 && [
      h("ul.bill", billLine(t("credit"), formatMoney(`-${order.credit}`, order.currency))),
      h(
        "p.total",
        h("span", t("leftToPay")),
        h("b.number", formatMoney(order.to_pay, order.currency)),
      ),
    ],
  ];
}

/**
 * @param {Scene} scene
 * @param {"release" | "cancel"} command
 */
function giveUpButton({ watch, news }, command) {
  async function giveUp() {
    if (await confirmDialog(t(command), t("giveUp.why"), t("giveUp.yes")))
      await reportIn(news, () => watch.act(command));
  }
  return actionButton(t(command), giveUp, "quiet");
}

/**
 * @param {Scene} scene
 * @param {boolean} testPayments
 */
export function unpaidCard(scene, testPayments) {
  const { watch, showing, news } = scene;
  const { state, split, offer } = watch.order;
  return h(
    "section.card.stack",
    h(
      "div.opening",
      h("h2.eyebrow", t(`timer.${state}`)),
      h(
        "p.figure",
        countdown(() => watch.order.expires_at),
      ),
      h("p.small.muted", t(offer && state === "locked" ? "timer.offer.why" : `timer.${state}.why`)),
    ),
    split && notice("warn", t("seatsApart")),
    h("div.stack.tight", bill(scene)),
    paymentControls(watch, showing, testPayments, news),
    giveUpButton(scene, "release"),
  );
}

/** @param {Order} order */
const refundNotice = ({ refunded, currency }) =>
  Number(refunded) > 0 &&
  notice("info", t("refundedAmount", { amount: formatMoney(refunded, currency) }));

/** @param {Scene} scene */
export function ticketsView(scene) {
  const { order } = scene.watch;
  return h(
    "div.stack.wallet",
    h(
      "div.stack.no-print",
      h(
        "div.row.spread",
        h("div", h("h2.confirmed", icon("check"), t("confirmed")), h("p.muted", t("showAtDoor"))),
        actionButton([icon("print"), t("print")], () => print()),
      ),
      refundNotice(order),
      order.given_back_items && notice("info", t("givenBack")),
    ),
    ticketList(order, scene.venues),
    isGuest() && h("p.small.muted.no-print", t("guestWarning")),
    h(
      "div.row.spread.no-print",
      h("p.small.muted", t("orderId"), " ", h("code", order.order)),
      order.state === "sold" && Number(order.paid) === 0 && giveUpButton(scene, "cancel"),
    ),
  );
}

/** @param {Scene} scene */
export const endedView = ({ watch: { order }, showing }) =>
  h(
    "section.card.narrow.empty",
    icon(order.state === "expired" ? "clock" : "ticket"),
    orderBadge(order.state),
    h("h2", t(`ended.${order.state}`)),
    order.state === "expired" && h("p.muted", t("ended.expired.why")),
    refundNotice(order),
    h("a.button.primary", { href: showingLink(showing.name) }, t("chooseAgain")),
  );
