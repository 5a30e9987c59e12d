// What a sale shows at this moment: why it is stopped, its waiting room, or the picker.

import { html, nothing, when } from "../ui/draw.js";
import { button, emptyCard, loaded } from "../ui/widgets.js";
import { voucher } from "./choice.js";
import { exchangeNotice, exchangeObstacle, exchangeOf } from "./exchange.js";
import { heldNotices } from "./held.js";
import { t } from "./messages.js";
import { picker } from "./picker.js";
import { placed } from "./placing.js";
import { asked, hasQueue, host, isUpcoming } from "./sale.js";
import { waitlistForm, waitlistNotice } from "./waitlist.js";
import { isAdmitted, queuePlaceOf, turnNotice, waitingRoom } from "./waiting-room.js";

/** @import { Order } from "../lib/types.js" */
/** @import { Content } from "../ui/draw.js" */
/** @import { Exchange } from "./exchange.js" */
/** @import { Sale } from "./sale.js" */

const ON_SALE = ["upcoming", "selling", "sold_out"];

/** A presale needs no turn in the waiting room. */
let wantsPresale = Boolean(voucher());

/** @param {Sale} sale */
function stopped({ state }) {
  const reason = ["paused", "cancelled", "closed"].includes(state) ? state : "ended";
  const more = html`<p class="muted">${t(`sale.${reason}.why`)}</p>
    <a class="button elsewhere" href="/">${t("otherShowings")}</a>`;
  const card = emptyCard(state === "paused" ? "clock" : "ticket", t(`sale.${reason}`), more);
  return html`<div class="narrow" role="status">${card}</div>`;
}

/** @param {Order} order */
function made({ order, state }) {
  const ways = html`<div class="row">
    <a class="button primary" href=${host.orderLink(order)}>${t("seeOrder")}</a>
    ${button(t("chooseMore"), () => (placed.order = null))}
  </div>`;
  const card = emptyCard("check", t(state === "sold" ? "made.sold" : "made.held"), ways);
  return html`<div class="narrow" role="status">${card}</div>`;
}

/** @type {(sale: Sale, exchange?: Exchange) => Content} */
function stage(sale, exchange) {
  const isPresale = wantsPresale && isUpcoming(sale);
  const isOn = ON_SALE.includes(sale.state);
  const place = hasQueue(sale) && (isOn || sale.state === "paused") && queuePlaceOf(sale.name);
  if (!isOn) return stopped(sale);
  if (!place) return picker(sale, exchange, false);
  if (isPresale) {
    const back = button(t("queue.back"), () => (wantsPresale = false), "quiet");
    return html`${picker(sale, exchange, true)}
      <p>${back}</p>`;
  }
  return loaded(place, (value) => {
    if (isAdmitted(value)) return html`${turnNotice(value)}${picker(sale, exchange, false)}`;
    const presale = () => button(t("voucher.presale"), () => (wantsPresale = true), "quiet small");
    const list = () => html`<div class="narrow">${waitlistForm(sale, false)}</div>`;
    return html`${waitingRoom(sale, value, when(isUpcoming(sale) && !exchange, presale))}
    ${when(sale.state === "sold_out", list)}`;
  });
}

/** @param {Sale} sale */
const exchanging = (sale) =>
  loaded(
    exchangeOf(),
    (exchange) =>
      exchangeObstacle(exchange, sale) ?? html`${exchangeNotice(exchange)}${stage(sale, exchange)}`,
  );

/** @param {Sale} sale */
export function saleView(sale) {
  if (placed.order) return made(placed.order);
  const isLive = [...ON_SALE, "paused"].includes(sale.state);
  return html`${heldNotices(sale)}${isLive ? waitlistNotice(sale) : nothing}
  ${asked.exchange ? exchanging(sale) : stage(sale)}`;
}
