// The buyer's orders, newest first.

import { path, refused } from "../lib/api.js";
import { itemsOf, placeList, ticketsIn } from "../lib/places.js";
import { explain } from "../lib/refusals.js";
import {
  buyerApi,
  forgetGuest,
  isGuest,
  loginSite,
  mayHaveLostLogin,
  ownerApi,
  readOwnOrders,
} from "../lib/session.js";
import { orderLink } from "../lib/showings.js";
import { formatPrice, labelOf } from "../seatmap/prices.js";
import { Action } from "../ui/action.js";
import { confirmDialog } from "../ui/dialog.js";
import { html, when } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { startPage } from "../ui/page.js";
import { poster } from "../ui/poster.js";
import { remote } from "../ui/remote.js";
import { badge, button, countdown, emptyCard, loaded, notice, orderBadge } from "../ui/widgets.js";
import { endReason } from "./history.js";
import { dueNotice, moneyNotices } from "./money.js";
import { endOf, isHeld, needsPaying } from "./rules.js";
import { orderTitle, roomLink, showingsOf, signInLink, t, whenAndWhere } from "./words.js";

/** @import { Order, ShowingBrief } from "../lib/types.js" */
/** @typedef {Awaited<ReturnType<typeof readOwnOrders>>} Listing */

const SHOWN_AT_ONCE = 20;

const listingReading = remote(() => readOwnOrders(), { everyMs: 30_000 });
// The sums are in the key, so that the history is read again when they change.
const wholeOrderOf = remote(
  /** @type {(key: {id: string, sums: unknown}) => Promise<import("../lib/types.js").WholeOrder>} */
  ({ id }) => ownerApi.get(path`/v1/orders/${id}`),
  { everyMs: Infinity },
);
const sessionReading = remote(() => buyerApi.get("/v1/session"), { everyMs: Infinity });
const action = new Action();
let shown = SHOWN_AT_ONCE;
let wantsName = false;

/** @param {Order} order only its history says why money is due */
function moneyOf(order) {
  const sums = [order.refund_due, order.paid_back, order.refunded];
  const whole =
    sums.some((sum) => Number(sum) > 0) && wholeOrderOf({ id: order.order, sums }).value;
  return whole ? moneyNotices(whole) : dueNotice(order);
}

/**
 * @param {Order} order
 * @param {string | undefined} end
 */
function stateOf(order, end) {
  if (end === "showing_cancelled") return badge("bad", endReason(end));
  if (end) return orderBadge(order.state);
  if (order.offer && order.state === "locked") return badge("warn", t("timer.offer"));
  return needsPaying(order) && !isHeld(order)
    ? badge("warn", t("unpaid"))
    : orderBadge(order.state);
}

/**
 * @param {Order} order
 * @param {ShowingBrief[]} showings
 */
function orderCard(order, showings) {
  const [room, end] = [roomLink(showings[0]), endOf(order, showings)];
  const places = placeList(ticketsIn(order, itemsOf(order)), (area) => labelOf(area, showings[0]));
  return html`<li class="card stack tight">
    <a class="order-link" href=${(Number(order.total) === 0 && room) || orderLink(order.order)}>
      ${room ? html`<span class="room-mark">${icon("book")}</span>` : poster(showings[0])}
      <div class="order-facts">
        <h2>${orderTitle(order, showings)}</h2>
        <div class="small">${whenAndWhere(showings)}</div>
        <p class="small">${places}</p>
      </div>
      <p class="outcome">
        ${stateOf(order, end)} ${when(!end && isHeld(order), () => countdown(order.expires_at))}
        <b class="number">${formatPrice(order.total, order.currency)}</b>
      </p>
    </a>
    ${moneyOf(order)}
  </li>`;
}

/** @param {Listing} listing */
function orderList(listing) {
  const { orders } = listing;
  if (orders.length === 0)
    return emptyCard(
      "ticket",
      t("noOrders"),
      html`<a class="button primary" href="/">${t("browse")}</a>`,
    );
  const newest = orders.slice(-shown).reverse();
  return html`<ul class="stack order-list">
      ${newest.map((order) => orderCard(order, showingsOf(order, listing)))}
    </ul>
    ${when(orders.length > shown, () => button(t("more"), () => (shown += SHOWN_AT_ONCE)))}`;
}

/** A guest has no other way to learn the name to which tickets are passed on. */
function receiving() {
  if (!wantsName) return button(t("receive"), () => (wantsName = true), "quiet");
  return loaded(sessionReading(), ({ buyer }) =>
    notice(
      "info",
      html`<p>${t("receive.how")}</p>
        <code class="reference">${buyer}</code>`,
    ),
  );
}

/** @param {unknown} error */
function refusedView(error) {
  if (!isGuest())
    return emptyCard(
      "info",
      t("signedOut.all"),
      html`<p>${explain(error)}</p>
        ${signInLink(loginSite())}`,
    );
  async function startAfresh() {
    if (await confirmDialog(t("afresh"), t("afresh.why"), t("afresh.yes"))) forgetGuest();
  }
  const more = html`<p>${t("guestRefused.all")}</p>
    ${action.button(t("afresh"), startAfresh)}`;
  return emptyCard("info", t("guestRefused"), more);
}

startPage((features) => {
  const listing = listingReading();
  const needsLogin = mayHaveLostLogin() || (isGuest() && !features.guests);
  const content = () => [
    when(needsLogin, () => html`${notice("info", t("notSignedIn"))}${signInLink(loginSite())}`),
    // Without a login nothing is known of the orders, so it must not be said that there are none.
    when(!needsLogin || listing.error || listing.value?.orders.length, () =>
      loaded(listing, orderList),
    ),
    when(!needsLogin, receiving),
  ];
  return {
    title: t("myOrders"),
    banner: html`<h1>${t("myOrders")}</h1>`,
    main: html`<div class="stack narrow">
      ${refused(listing.error, "unauthorized") ? refusedView(listing.error) : content()}
    </div>`,
  };
});
