// The visitor's bookings, and what their states and the clock mean.

import { refused, serverNow } from "../lib/api.js";
import { explain } from "../lib/refusals.js";
import { readOwnOrders } from "../lib/session.js";
import { remote } from "../ui/remote.js";
import { t } from "./messages.js";
import { dayAndHours, placeOfSlot } from "./rooms.js";

/** @import { Problem } from "../lib/api.js" */
/** @import { Order, ShowingBrief } from "../lib/types.js" */
/**
 * @typedef {object} Visit
 * @property {Order} order
 * @property {string} room
 * @property {string} seat
 * @property {ShowingBrief[]} slots those that it has, or had last; by start
 * @property {ShowingBrief[]} lost those that were taken from it while it kept others
 */

const LONGEST_COUNTDOWN_MS = 12 * 3_600_000;

/** @returns {Promise<Visit[]>} */
async function readVisits() {
  const { orders, showings } = await readOwnOrders();
  const byName = new Map(showings.map((showing) => [showing.name, showing]));
  return orders.flatMap((order) => {
    const items = [...order.items, ...order.refunded_items];
    const all = [...new Set(items.flatMap(({ showing }) => byName.get(showing) ?? []))];
    all.sort((a, b) => a.starts_at.localeCompare(b.starts_at));
    const kept = all.filter(({ name }) => order.items.some(({ showing }) => showing === name));
    const slots = kept.length > 0 ? kept : all;
    if (slots.length === 0) return [];
    const seat = [...new Set(items.flatMap(({ seats, area }) => seats ?? area ?? []))].join(", ");
    const lost = all.filter((slot) => !slots.includes(slot));
    return { order, room: placeOfSlot(slots[0].name).room, seat, slots, lost };
  });
}

export const ownVisits = remote(readVisits);

/** @param {Order} order */
export const isUnpaid = ({ state }) => state === "locked" || state === "awaiting_payment";

/** @param {Order} order */
export const holdsSeat = (order) =>
  isUnpaid(order) || ["sold", "checked_in", "away"].includes(order.state);

/** @param {Visit} visit */
export const endOfVisit = ({ slots }) => slots[slots.length - 1].ends_at;

/** @param {Visit} visit a room that has no check-in leaves its bookings sold for good */
export const isLive = (visit) =>
  holdsSeat(visit.order) && Date.parse(endOfVisit(visit)) > serverNow();

/**
 * A booking's state, made finer by the clock.
 * @type {(visit: Visit) => {phase: string, deadline?: string | null}}
 */
export function phaseOf(visit) {
  const {
    state,
    expires_at: expires,
    check_in_opens_at: opens,
    check_in_closes_at: closes,
  } = visit.order;
  if (!isLive(visit)) return { phase: holdsSeat(visit.order) ? "completed" : state };
  if (state === "checked_in") return { phase: state, deadline: endOfVisit(visit) };
  if (state !== "sold") return { phase: state === "away" ? state : "unpaid", deadline: expires };
  if (!closes) return { phase: "booked" };
  const wait = opens ? Date.parse(opens) - serverNow() : 0;
  if (wait <= 0) return { phase: "due", deadline: closes };
  return { phase: wait > LONGEST_COUNTDOWN_MS ? "later" : "early", deadline: opens };
}

/** What the notice of a booking, or of one of its steps, is about. */
export const visitStates = () =>
  (ownVisits().value ?? []).map(({ order }) => [order.order, order.version]);

/** @param {Problem} error a refusal for overlap then names the booking that is in the way */
export async function explainWithBookings(error) {
  const { limit, orders = [], showing } = error.facts;
  const overlaps =
    refused(error, "limit_exceeded") && ["overlap", "seats_per_buyer"].includes(limit);
  const other = (overlaps ? await readVisits() : []).find(
    ({ order, slots }) =>
      holdsSeat(order) &&
      (orders.includes(order.order) || slots.some(({ name }) => name === showing)),
  );
  if (!other) return explain(error, { t });
  const [{ title, zone }] = other.slots;
  return t("overlaps", { seat: other.seat, title, time: dayAndHours(other.slots, zone) });
}
