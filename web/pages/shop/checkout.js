// The total and the button that makes the order, and all that must be said before it is pressed.

import { isTransient, Problem, refused } from "../lib/api.js";
import { formatMoney } from "../lib/i18n.js";
import { explain } from "../lib/refusals.js";
import { Action } from "../ui/action.js";
import { html, when } from "../ui/draw.js";
import { notice } from "../ui/widgets.js";
import { namesOf } from "./basket-view.js";
import { stamp, voucher } from "./choice.js";
import { balanceOf } from "./exchange.js";
import { ownOrders, withOrderLink } from "./held.js";
import { t } from "./messages.js";
import { canResume, resume } from "./placing.js";
import { hasQueue, readSale } from "./sale.js";

/** @import { Content } from "../ui/draw.js" */
/** @import { Basket } from "./basket.js" */
/** @import { Exchange } from "./exchange.js" */

/** The seats that the engine last called taken, and for which choice. */
let lastRefused = { seats: /** @type {string[]} */ ([]), choice: "" };

export const refusedSeats = () => (lastRefused.choice === stamp() ? lastRefused.seats : []);

export const ordering = new Action({ about: () => [stamp(), readSale().value?.state] });

/**
 * @param {Promise<void>} request
 * @param {(id: string) => string} [nameSeat]
 * @returns {Promise<import("../ui/action.js").News>}
 */
export const outcomeOf = (request, nameSeat) =>
  request.catch((error) => {
    // The basket or the waiting room tells of these, for as long as they are true.
    const sale = readSale().value;
    if (refused(error, "seat_taken")) lastRefused = { seats: error.facts.seats, choice: stamp() };
    if (refused(error, "seat_taken", "plan_changed")) return;
    if (refused(error, "not_admitted") && sale && hasQueue(sale)) return;
    const cause = error instanceof Problem && `cause.${error.facts.cause}`;
    const why = cause && cause in t.catalogue ? t(cause) : explain(error, { t, nameSeat });
    const content = html`${why} ${when(isTransient(error), () => t("safeToRetry"))}`;
    return { tone: "bad", content };
  });

export const settleDoubt = () => canResume() && ordering.run(() => outcomeOf(resume()));
addEventListener("online", settleDoubt);

/**
 * Says who has the seats that left the basket, once that is known.
 * @param {Basket} basket
 */
function takenSeatNotices({ sale, map, taken }) {
  const ids = taken.flatMap(({ seat }) => seat ?? []);
  if (ids.length === 0) return [];
  const { value: orders, error } = ownOrders(sale, ids);
  if (!orders && !error) return [];
  /** @param {string} id */
  const holderOf = (id) =>
    orders?.find(({ tickets }) =>
      tickets.some((one) => one.seat === id && one.showing === sale.name),
    );
  return [...new Set(ids.map(holderOf))].map((order) => {
    const picks = taken.filter(({ seat }) => seat && holderOf(seat) === order);
    const places = namesOf(picks);
    if (order) return notice("info", withOrderLink(t("youHoldSeat", { places }), order));
    const isBlocked = picks.every(({ seat = "" }) => map.stateOf(seat) === "blocked");
    return notice("bad", t(isBlocked ? "lost.blocked" : "lost.seats", { places }));
  });
}

/** @param {Basket} basket */
function basketNotices(basket) {
  const { lines, taken, early, planChanged } = basket;
  const soldOut = taken.filter(({ area }) => area);
  const repriced = lines.filter(({ seen, amount }) => seen && seen !== amount);
  /** @type {(key: string, picks: {name: string}[]) => Content} */
  const tell = (key, picks) =>
    when(picks.length > 0, () => notice("warn", t(key, { places: namesOf(picks) })));
  return [
    when(planChanged, () => notice("warn", explain(new Problem("plan_changed", 409)))),
    takenSeatNotices(basket),
    tell("lost.places", soldOut),
    tell("lost.early", early),
    tell("price.changedFor", repriced),
  ];
}

/**
 * @param {Basket} basket
 * @param {Exchange | undefined} exchange
 * @param {Content} button
 */
export function checkoutBar(basket, exchange, button) {
  const { sale, lines, fees, total } = basket;
  const count = lines.length;
  const note = exchange
    ? balanceOf(exchange, total)
    : t(voucher() ? "beforeVoucher" : fees.length > 0 ? "withFees" : "");
  const sum = () => html`<b class="number">${formatMoney(total, sale.currency)}</b>`;
  return html`<div class="card checkout-bar">
    <div class="stack tight news">${basketNotices(basket)}${ordering.notice()}</div>
    <p class="sum" aria-live="polite">
      <span>${t(count > 0 ? "tickets" : "nothingChosen", { count })}</span>
      ${when(Number(total) > 0, sum)} ${when(count > 0 && note, () => html`<small>${note}</small>`)}
    </p>
    ${button}
  </div>`;
}
