// The wait for a sale to open, and for one's turn. The place is kept by the engine, so a reload or a
// lost connection costs nothing.

import { orNull, path, refused, serverNow } from "../lib/api.js";
import { formatDateTime, formatNumber, formatWait } from "../lib/i18n.js";
import { buyerApi, hasSession } from "../lib/session.js";
import { Action } from "../ui/action.js";
import { html, nothing, when } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { refresh, remote } from "../ui/remote.js";
import { countdown, notice } from "../ui/widgets.js";
import { t } from "./messages.js";
import { firstOpening, isUpcoming } from "./sale.js";

/** @import { Content } from "../ui/draw.js" */
/** @import { Sale } from "./sale.js" */
/**
 * @typedef {object} Place
 * @property {string} state also "outside" for one who has not joined
 * @property {string} [showing_state]
 * @property {boolean} drawn
 * @property {number} ahead
 * @property {number} estimated_wait_ms
 * @property {string} opens_at
 * @property {string} expires_at
 */

const LONGEST_COUNTDOWN_MS = 48 * 3_600_000;
/** Keeps a crowd from asking in step. */
const JITTER = 0.8 + 0.4 * Math.random();

/** @param {Sale} sale */
export function saleCountdown(sale) {
  if (!isUpcoming(sale)) return nothing;
  const time = new Date(firstOpening(sale)).toJSON();
  const isNear = firstOpening(sale) - serverNow() <= LONGEST_COUNTDOWN_MS;
  return html`<div class="opening">
    <p class="eyebrow">${t(isNear ? "opensIn" : "opensOn")}</p>
    ${when(isNear, () => html`<p class="figure">${countdown(time)}</p>`)}
    <p class="small muted">${formatDateTime(time, sale.zone)}</p>
  </div>`;
}

/**
 * Those far back ask seldom, which is what lets a million wait.
 * @param {Place} place
 */
function paceFor({ state, drawn, estimated_wait_ms, opens_at }) {
  if (state !== "waiting") return JITTER * (state === "outside" ? 60_000 : 15_000);
  const waitMs = drawn ? estimated_wait_ms : Date.parse(opens_at) - serverNow();
  return JITTER * Math.min(30_000, Math.max(1000, waitMs / 4));
}

/** @param {string} name */
const routeOf = (name) => path`/v1/showings/${name}/queue/place`;

let [lastHeard, mostAhead] = ["", 0];

/** @type {(name: string) => Promise<Place>} */
async function loadPlace(name) {
  const answer = hasSession() && orNull(buyerApi.get(routeOf(name)), "not_in_queue");
  const place = (await Promise.resolve(answer).catch((error) => {
    if (!refused(error, "not_on_sale")) throw error;
    return { state: "outside", showing_state: "over" };
  })) || { state: "outside" };
  // The showing is read again as soon as the queue has news of it.
  const heard = JSON.stringify([place.showing_state, place.opens_at]);
  if (lastHeard && heard !== lastHeard) setTimeout(refresh);
  [lastHeard, mostAhead] = [heard, Math.max(mostAhead, place.ahead ?? 0)];
  return place;
}

export const queuePlaceOf = remote(loadPlace, { everyMs: paceFor, whileHidden: true });

/** @param {Place} place */
export const isAdmitted = ({ state, expires_at }) =>
  state === "admitted" && Date.parse(expires_at) > serverNow();

/** @param {Place} place */
export const turnNotice = ({ expires_at }) =>
  notice("good", html`${t("queue.yourTurn")} <b aria-live="off">${countdown(expires_at)}</b>`);

/** @param {Place} place */
function standing({ drawn, ahead, estimated_wait_ms: waitMs }) {
  if (!drawn) {
    return html`<h2>${t("queue.inDraw")}</h2>
      <p class="muted">${t("queue.draw", { count: ahead })}</p>`;
  }
  return html`<h2>${t("queue.inLine")}</h2>
    <p><b class="number ahead">${formatNumber(ahead)}</b>${t("queue.ahead", { count: ahead })}</p>
    <progress
      max=${mostAhead + 1}
      value=${mostAhead - ahead + 0.5}
      aria-label=${t("queue.inLine")}
    ></progress>
    <p>${t("queue.wait", { wait: formatWait(waitMs) })}</p>`;
}

const joining = new Action();

/** @type {(sale: Sale, place: Place) => Content} */
function stage(sale, place) {
  const isFull = sale.state === "sold_out";
  if (place.state === "sold_out" || (isFull && sale.locked === 0)) {
    return html`<h2>${t("sale.sold_out")}</h2>
      ${when(place.state !== "outside", () => notice("info", t("queue.soldOut")))}`;
  }
  if (place.state === "waiting") {
    return html`${standing(place)}
      <p class="small muted">${t("queue.keepsPlace")}</p>`;
  }
  const name = place.state === "outside" ? "join" : "lapsed";
  const join = async () => void (await buyerApi.post(routeOf(sale.name)));
  return html`<h2>${t(isFull ? "sale.sold_out" : `queue.${name}`)}</h2>
    <p class="muted">${t(isFull ? "queue.forReturns" : `queue.${name}.why`)}</p>
    ${joining.notice()} ${joining.button(t("queue.joinButton"), join, { classes: "primary" })}`;
}

/** @type {(sale: Sale, place: Place, more: Content) => Content} */
export const waitingRoom = (sale, place, more) =>
  html`<section class="card narrow empty">
    ${icon("clock")}
    <p class="eyebrow">${t("queue.title")}</p>
    <div class="queue" aria-live="polite">${stage(sale, place)}</div>
    ${saleCountdown(sale)} ${more}
  </section>`;
