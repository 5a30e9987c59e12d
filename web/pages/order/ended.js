// An order that has ended, and one that cannot be read.

import { loginSite } from "../lib/session.js";
import { showingLink } from "../lib/showings.js";
import { html, nothing, when } from "../ui/draw.js";
import { emptyCard } from "../ui/widgets.js";
import { endReason } from "./history.js";
import { attemptNotices, changeNotices, moneyNotices } from "./money.js";
import { payAction } from "./payment.js";
import { hasAttempt, orderId } from "./readings.js";
import { receiptCard } from "./receipt.js";
import { isPast } from "./rules.js";
import { orderNumber, roomLink, signInLink, t } from "./words.js";

/** @import { Scene } from "./order-page.js" */
/** @import { Paying } from "./readings.js" */

/**
 * @param {Scene} scene
 * @param {string} end its reason
 */
export function endedView({ order, paying, showings: [showing] }, end) {
  const unused = order.history.filter(({ kind }) => kind === "payment_unmatched");
  const mayComeLate = end === "timed_out" ? unused.length === 0 : hasAttempt(paying, "open");
  // The engine has yet to come to this order of the cancelled showing.
  const awaitsRefund = end === "showing_cancelled" && !order.end_reason && Number(order.paid) > 0;
  const isOn = showing.state !== "cancelled" && !isPast(showing.ends_at) && !order.archived;
  const again = roomLink(showing) ?? (isOn && !order.season && showingLink(showing.name));
  const key = end === "showing_cancelled" && roomLink(showing) ? "ended.closed" : `ended.${end}`;
  const title = t.or(key, endReason(end));
  const more = html`${when(mayComeLate, () => html`<p class="muted">${t("ended.justPaid")}</p>`)}
    ${when(awaitsRefund, () => html`<p class="muted">${t("ended.refundComing")}</p>`)}
    <div class="stack tight news">
      ${moneyNotices(order)} ${attemptNotices(paying, false)} ${changeNotices(order)}
      ${payAction.notice()}
    </div>
    <a class="button primary" href=${again || "/"}
      >${t(roomLink(showing) ? "visit.room" : again ? "chooseAgain" : "browse")}</a
    >`;
  return html`<div class="stack narrow">
    <div class="no-print" role="status">
      ${emptyCard(end === "timed_out" ? "clock" : "ticket", title, more)}
    </div>
    ${receiptCard(order)}
  </div>`;
}

/**
 * Nothing is known of the order, so this says only what holds whatever has become of it.
 * @param {boolean} isGuestRefused
 */
export function signedOutView(isGuestRefused) {
  const key = isGuestRefused ? "guestRefused" : "signedOut";
  const more = html`<p>${t("unread.safe")}</p>
    <p>${t(`${key}.how`)}</p>
    ${orderNumber(orderId)} ${isGuestRefused ? nothing : signInLink(loginSite())}`;
  return html`<div class="narrow">${emptyCard("info", t(key), more)}</div>`;
}

/**
 * For an order that the engine does not have, or no longer has.
 * @param {Paying} paying
 */
export function forgottenView(paying) {
  const isTried = paying.attempts.length > 0;
  const why = isTried ? hasAttempt(paying, "open") && "forgotten.open" : "forgotten.unknown.why";
  const more = html`${when(why, (key) => html`<p>${t(key)}</p>`)}
    <div class="stack tight news">${attemptNotices(paying, true)}</div>
    ${orderNumber(orderId)}
    <a class="button primary" href="/">${t("browse")}</a>`;
  const title = t(isTried ? "forgotten" : "forgotten.unknown");
  return html`<div class="narrow">${emptyCard(isTried ? "clock" : "alert", title, more)}</div>`;
}
