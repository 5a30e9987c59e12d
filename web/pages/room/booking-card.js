// One booking: where and when it is, the deadline that matters now, and what can be done next.

import { serverNow } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatDate, formatTime } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { actionButton, countdown, orderBadge } from "../lib/widgets.js";
import { t } from "./messages.js";

/** @import { Order, Showing } from "../lib/types.js" */
/**
 * @typedef {object} VisitFields
 * @property {string | null} check_in_opens_at
 * @property {string | null} check_in_closes_at
 * @property {string | null} checked_in_at
 */
/** @typedef {Order & VisitFields} Booking */
/** @typedef {{booking: Booking, seats: string, first: Showing, last: Showing}} Visit */
/** @typedef {"check-in" | "step-out" | "leave" | "cancel"} Step */

const LONGEST_COUNTDOWN_MS = 12 * 3_600_000;

/** @type {Record<string, [label: string, step: Step, classes?: string][]>} */
const STEPS = {
  later: [["cancel", "cancel"]],
  early: [["cancel", "cancel"]],
  booked: [["cancel", "cancel"]],
  due: [
    ["checkIn", "check-in", "primary"],
    ["cancel", "cancel"],
  ],
  checked_in: [
    ["stepOut", "step-out"],
    ["leave", "leave"],
  ],
  away: [
    ["return", "check-in", "primary"],
    ["leave", "leave"],
  ],
};

/**
 * A booking's state, made finer by the clock.
 * @param {Visit} visit
 * @returns {{phase: string, live: boolean, deadline?: string | null}}
 */
export function phaseOf({ booking, last }) {
  const { state, check_in_opens_at: opens, check_in_closes_at: closes } = booking;
  if (state === "checked_in") return { phase: state, live: true, deadline: last.ends_at };
  if (state === "away") return { phase: state, live: true, deadline: booking.expires_at };
  if (state === "locked" || state === "awaiting_payment") {
    return { phase: "unpaid", live: true, deadline: booking.expires_at };
  }
  if (state !== "sold") return { phase: state, live: false };
  // A room that has no check-in leaves its bookings sold for good.
  if (!closes) {
    const live = Date.parse(last.ends_at) > serverNow();
    return { phase: live ? "booked" : "completed", live };
  }
  const wait = opens ? Date.parse(opens) - serverNow() : 0;
  if (wait <= 0) return { phase: "due", live: true, deadline: closes };
  return { phase: wait > LONGEST_COUNTDOWN_MS ? "later" : "early", live: true, deadline: opens };
}

/**
 * @param {Visit} visit
 * @param {{onStep: (step: Step) => Promise<unknown>, onDeadline: () => void}} handlers
 */
export function bookingCard(visit, { onStep, onDeadline }) {
  const { booking, seats, first, last } = visit;
  const { phase, live, deadline } = phaseOf(visit);
  const zone = first.zone;
  const atDoor = first.policy.check_in_by === "door";
  const steps = (STEPS[phase] ?? []).filter(
    ([, step]) =>
      !(step === "check-in" && atDoor) &&
      !(step === "step-out" && (first.policy.away_time ?? "none") === "none") &&
      !(step === "cancel" && Number(booking.paid) > 0),
  );
  return h(
    "article",
    { class: `booking stack tight ${live ? "live" : ""}`, "data-phase": phase, tabindex: -1 },
    h("div.row.spread", h("h3", t("seatName", { seat: seats })), orderBadge(booking.state)),
    h(
      "p.muted.small",
      `${formatDate(first.starts_at, zone)} · `,
      `${formatTime(first.starts_at, zone)}–${formatTime(last.ends_at, zone)}`,
    ),
    deadline &&
      h(
        "p",
        { class: `deadline ${["due", "away", "unpaid"].includes(phase) ? "warn" : "info"}` },
        icon("clock"),
        h("span", t(`phase.${phase}`, { time: formatTime(deadline, zone) })),
        phase !== "later" && countdown(deadline, onDeadline),
      ),
    phase === "no_show" && h("p.small", t("missed")),
    booking.state === "completed" && !booking.checked_in_at && h("p.small", t("excused")),
    atDoor &&
      ["due", "away"].includes(phase) &&
      h("p.small", t("atDoor"), " ", h("code", booking.order)),
    phase === "unpaid" &&
      h("a.button.primary", { href: `/order?order=${booking.order}` }, t("pay")),
    steps.length > 0 &&
      h(
        "div.row.steps",
        steps.map(([label, step, classes]) => actionButton(t(label), () => onStep(step), classes)),
      ),
  );
}
