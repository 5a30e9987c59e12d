// An order that has its tickets.

import { isGuest } from "../lib/session.js";
import { html, when } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { button } from "../ui/widgets.js";
import { changesCard } from "./changing/changes.js";
import { attemptNotices, changeNotices, moneyNotices } from "./money.js";
import { payAction, paymentControls } from "./payment.js";
import { printButton } from "./printing.js";
import { receiptCard } from "./receipt.js";
import { isPast, needsPaying } from "./rules.js";
import { seasonCard } from "./changing/season.js";
import { ticketList } from "./tickets.js";
import { visitCard } from "./visit.js";
import { roomLink, t } from "./words.js";

/** @import { Scene } from "./order-page.js" */

/** A room has a code for each slot, which few doors ask for. */
let wantsRoomCodes = false;

/** @param {Scene} scene */
function headingOf({ order, showings }) {
  if (showings.every(({ ends_at: ends }) => isPast(ends))) return "over";
  if (roomLink(showings[0])) return "booked";
  return order.tickets.length > 0 ? "ready" : "givenBack";
}

/** @param {Scene} scene */
export function soldView(scene) {
  const { order, paying, showings, isCurrent } = scene;
  const heading = headingOf(scene);
  const hasCodes = !roomLink(showings[0]) || wantsRoomCodes;
  const toPay = () =>
    html`<section class="card stack tight">
      <h2>${t("unpaidBooking")}</h2>
      ${payAction.notice()} ${paymentControls(scene)}
    </section>`;
  return html`<div class="stack wallet">
    <div class="stack no-print">
      <div class="row spread">
        <div role="status">
          <h2 class="confirmed">${icon("check")}${t(`sold.${heading}`)}</h2>
          ${when(heading === "ready", () => html`<p class="muted">${t("showAtDoor")}</p>`)}
        </div>
        ${when(hasCodes && order.tickets.length > 0, () => printButton("tickets"))}
      </div>
      ${moneyNotices(order)} ${attemptNotices(paying, false)} ${changeNotices(order)}
      ${when(needsPaying(order), toPay)}
    </div>
    ${visitCard(scene)}
    ${hasCodes ? ticketList(scene) : button(t("showCodes"), () => (wantsRoomCodes = true), "quiet no-print")}
    ${when(isGuest(), () => html`<p class="small muted no-print">${t("guestWarning")}</p>`)}
    ${seasonCard(scene)} ${when(isCurrent, () => changesCard(scene))} ${receiptCard(order)}
  </div>`;
}
