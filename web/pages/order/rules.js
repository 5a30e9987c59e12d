// What an order's state, its history and its showings' policies mean for the buyer. The engine
// decides; these only keep the page from offering what it would refuse.

import { sumOf } from "../lib/amounts.js";
import { serverNow } from "../lib/api.js";
import { durationMs } from "../lib/calendar.js";

/** @import { Order, Showing, ShowingBrief, Ticket, WholeOrder } from "../lib/types.js" */
/** @typedef {"exchange" | "return" | "transfer"} Change */

/** @param {Order} order */
export const isHeld = ({ state }) => state === "locked" || state === "awaiting_payment";

/** @param {Order} order */
export const hasTickets = ({ state, archived }) =>
  !archived && ["sold", "checked_in", "away"].includes(state);

/** @param {Order} order a booking has its tickets before it is paid for */
export const needsPaying = (order) =>
  isHeld(order) || (hasTickets(order) && Number(order.to_pay) > 0);

/** @param {string | null} moment */
export const isPast = (moment) => Date.parse(moment ?? "") <= serverNow();

/**
 * @param {{showings: ShowingBrief[]}} order or a listing
 * @param {string} name
 */
export const showingIn = ({ showings }, name) =>
  /** @type {ShowingBrief} */ (showings.find((showing) => showing.name === name));

/**
 * Why the order is over, or undefined while it is not. A cancelled showing's orders are given back
 * a few at a time, so it may be over before it says so.
 * @param {Order} order
 * @param {ShowingBrief[]} showings its own
 */
export function endOf(order, showings) {
  const isCancelled = (/** @type {ShowingBrief} */ { state }) => state === "cancelled";
  if (order.end_reason) return order.end_reason;
  if (showings[isHeld(order) ? "some" : "every"](isCancelled)) return "showing_cancelled";
  return isHeld(order) || hasTickets(order) ? undefined : "over";
}

/**
 * Until when the buyer may make that change to tickets for a showing; 0 if they never may.
 * @param {Change} change
 * @param {Order} order
 * @param {Showing} showing
 */
export function deadlineFor(change, order, { policy, starts_at: startsAt, ends_at: endsAt }) {
  const [starts, ends] = [Date.parse(startsAt), Date.parse(endsAt)];
  if (change === "exchange") return starts;
  if (change === "transfer") return policy.transfer === "buyer" ? ends : 0;
  if (Number(order.paid) === 0) return starts - durationMs(policy.cancel_before) || ends;
  const ways = [
    starts - durationMs(policy.refund_before) || 0,
    Date.parse(policy.refund_until) || 0,
  ];
  return Math.min(Math.max(...ways), ends);
}

/**
 * What these tickets are worth in an exchange, and what a return pays back and keeps of that.
 * @param {WholeOrder} order
 * @param {Ticket[]} tickets
 */
export function worthOf(order, tickets) {
  const shares = tickets.map(({ share }) => share);
  const fees = tickets.map(({ fee = "0" }) => fee);
  // The engine chooses among an area's places, and a move may have paid part of a share back.
  const hasUnlike = (/** @type {Ticket} */ { showing, area, share }) =>
    order.tickets.some(
      (other) =>
        area &&
        other.area === area &&
        other.showing === showing &&
        other.share !== share &&
        !tickets.includes(other),
    );
  const isExact =
    !tickets.some(hasUnlike) && !order.history.some(({ reason }) => reason === "moved");
  return { credit: sumOf(shares), back: sumOf(shares, fees), kept: sumOf(fees), isExact };
}
