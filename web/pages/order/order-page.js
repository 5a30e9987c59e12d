// One order through its life: held, paid for, and then its tickets; or how it ended.

import { t as shared } from "../lib/messages.js";
import { explain } from "../lib/refusals.js";
import { mayHaveLostLogin } from "../lib/session.js";
import { html, when } from "../ui/draw.js";
import { startPage, waitingPage } from "../ui/page.js";
import { loaded, notice } from "../ui/widgets.js";
import { endedView, forgottenView, signedOutView } from "./ended.js";
import { heldView } from "./held.js";
import { orderId, orderReading, payingReading } from "./readings.js";
import { endOf, hasTickets, isHeld, needsPaying } from "./rules.js";
import { soldView } from "./sold.js";
import { orderTitle, showingsOf, t, whenAndWhere } from "./words.js";

/** @import { ShowingBrief, WholeOrder } from "../lib/types.js" */
/** @import { Paying } from "./readings.js" */
/**
 * @typedef {object} Scene
 * @property {WholeOrder} order
 * @property {ShowingBrief[]} showings those of its tickets, earliest first
 * @property {Paying | undefined} paying undefined until the gateway has answered
 * @property {boolean} isCurrent false while the order may have changed unseen
 * @property {Record<string, boolean>} features
 */

const NO_PROVIDERS = { value: { providers: [], attempts: [] }, error: null, stale: false };

/** @param {Record<string, boolean>} features */
function orderPage(features) {
  const reading = orderReading();
  if (!reading.value) return waitingPage(reading);
  const { order, loss } = reading.value;
  const isSignedOut = loss?.status === "unauthorized" || (loss && !order && mayHaveLostLogin());
  const paying = features.providers && !isSignedOut ? payingReading() : NO_PROVIDERS;

  // Tickets stay good, and on the page, whatever becomes of the token.
  if (!order || (loss && !(isSignedOut && hasTickets(order)))) {
    const main = isSignedOut
      ? signedOutView(loss?.facts.limit === "guest")
      : loaded(paying, forgottenView);
    return { title: t("yourOrder"), banner: html`<h1>${t("yourOrder")}</h1>`, main };
  }

  const showings = showingsOf(order, order);
  const trouble = loss ?? reading.error ?? (needsPaying(order) ? paying.error : null);
  const isCurrent = !trouble && !reading.stale;
  const scene = { order, showings, paying: paying.value, isCurrent, features };
  const end = endOf(order, showings);
  const warning = () =>
    html`<div class="wallet no-print">
      ${notice("warn", html`${shared("outOfDate")} ${when(trouble, explain)}`)}
    </div>`;
  return {
    title: `${t("yourOrder")} · ${orderTitle(order, showings)}`,
    banner: html`<p class="eyebrow">${t("yourOrder")}</p>
      <h1>${orderTitle(order, showings)}</h1>
      ${whenAndWhere(showings)}`,
    main: html`<div class="stack">
      ${when(!isCurrent, warning)}
      ${end ? endedView(scene, end) : isHeld(order) ? heldView(scene) : soldView(scene)}
    </div>`,
  };
}

if (orderId) startPage(orderPage);
else location.replace("/orders");
