// An order that is held for the buyer: its deadline, its bill, the way to pay, and where its seats are.

import { formatDateTime } from "../lib/i18n.js";
import { ownerApi } from "../lib/session.js";
import { seatMaps } from "../seatmap/seat-map.js";
import { confirmDialog } from "../ui/dialog.js";
import { html, nothing, when } from "../ui/draw.js";
import { countdown, notice } from "../ui/widgets.js";
import { attemptNotices, moneyNotices } from "./money.js";
import { mayHavePaid, payAction, paymentControls } from "./payment.js";
import { hasAttempt, orderRoute, showingReading } from "./readings.js";
import { bill } from "./receipt.js";
import { t } from "./words.js";

/** @import { WholeOrder } from "../lib/types.js" */
/** @import { Scene } from "./order-page.js" */

/** In a larger hall, the map opens on the buyer's seats. */
const MOST_SEATS_AT_A_GLANCE = 2000;

const mapOf = seatMaps({ pick: "none" });
const aimed = new WeakSet();

/** @param {WholeOrder} order the map only shows where its seats are, so paying goes on without it */
function mapCard({ items }) {
  const name = items[0].showing;
  const seats = items.flatMap((item) => (item.showing === name && item.seats) || []);
  const showing = seats.length > 0 && showingReading(name).value;
  const map = showing && mapOf(showing).value;
  if (!showing || !map) return nothing;
  if (map.layout.count > MOST_SEATS_AT_A_GLANCE && !aimed.has(map)) {
    aimed.add(map);
    // It has a size only once it is drawn.
    queueMicrotask(() => map.showSeats(seats));
  }
  return html`<section class="card">${map.view(showing, seats)}</section>`;
}

/** @param {Scene} scene */
function giveUpButton(scene) {
  async function giveUp() {
    const body = html`${when(mayHavePaid(scene), () => notice("warn", t("giveUp.paid")))}
      <p>${t(scene.order.offer ? "giveUp.offer" : "giveUp.why")}</p>`;
    if (await confirmDialog(t("release"), body, t("giveUp.yes")))
      await ownerApi.post(`${orderRoute}/release`);
  }
  return payAction.button(t("release"), giveUp, { classes: "quiet" });
}

/** @param {Scene} scene */
export function heldView(scene) {
  const { order, paying, showings, isCurrent } = scene;
  const timer = order.offer && order.state === "locked" ? "offer" : order.state;
  const time = formatDateTime(order.expires_at, showings[0].zone);
  return html`<div class="paying">
    <section class="card stack">
      <div class="time-left">
        <h2 class="eyebrow">${t(`timer.${timer}`)}</h2>
        <p class="figure">${countdown(order.expires_at)}</p>
        <p class="small muted">${t(`timer.${timer}.why`, { time })}</p>
      </div>
      ${when(order.split, () => notice("warn", t("seatsApart")))}
      ${when(order.from_order, () => notice("info", t("exchange.unpaid")))} ${bill(order)}
      ${moneyNotices(order)} ${attemptNotices(paying, false)} ${payAction.notice()}
      ${paymentControls(scene)}
      ${when(isCurrent && !hasAttempt(paying, "processing", "paid"), () => giveUpButton(scene))}
    </section>
    ${mapCard(order)}
  </div>`;
}
