// One booking: where and when it is, the deadline that matters now, and what can be done next.

import { path, serverNow } from "../lib/api.js";
import { durationMs } from "../lib/calendar.js";
import { formatTime } from "../lib/i18n.js";
import { ownerApi } from "../lib/session.js";
import { orderLink } from "../lib/showings.js";
import { Action } from "../ui/action.js";
import { confirmDialog } from "../ui/dialog.js";
import { html, nothing, when } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { badge, countdown, notice, orderBadge } from "../ui/widgets.js";
import { extension } from "./extension.js";
import { t } from "./messages.js";
import { dayAndHours, hoursOf, placeOfSlot, termsOf } from "./rooms.js";
import { isLive, phaseOf, visitStates } from "./visits.js";

/** @import { Visit } from "./visits.js" */

export const steps = new Action({ t, about: visitStates });

/** @type {(visit: Visit, step: string) => Promise<string | void>} */
async function take({ order: { order, version }, seat }, step) {
  const isFinal = step === "leave" || step === "cancel";
  if (
    isFinal &&
    !(await confirmDialog(t(`${step}.question`, { seat }), t(`${step}.result`), t(`${step}.yes`)))
  )
    return;
  // With the version, a delayed resend cannot undo a later step.
  await ownerApi.post(path`/v1/orders/${order}/${step}`, isFinal ? {} : { version });
  return t(`${step}.done`);
}

/** @type {(visit: Visit, phase: string, live: Visit[]) => unknown} only what the slots' rules allow */
function offers(visit, phase, live) {
  const { order, room, slots } = visit;
  if (phase === "unpaid")
    return html`<a class="button primary" href=${orderLink(order.order)}>${t("pay")}</a>`;
  const terms = slots.flatMap(
    ({ name }) =>
      termsOf(room, placeOfSlot(name).date).value?.find((slot) => slot.name === name) ?? [],
  );
  if (terms.length < slots.length) return nothing;
  const isThere = phase === "checked_in" || phase === "away";
  const mayEnter = phase === "due" || phase === "away";
  const atDoor = terms.some(({ policy }) => policy.check_in_by === "door");
  const mayStepOut =
    phase === "checked_in" && terms.every(({ policy }) => policy.away_time !== "none");
  const isLate = terms.some(
    (slot) => Date.parse(slot.starts_at) - durationMs(slot.policy.cancel_before) <= serverNow(),
  );
  const isPaid = Number(order.paid) > 0;
  const isExtended = live.some((other) => other.order.extends === order.order);
  /** @type {(label: string, step: string, classes?: string) => unknown} */
  const offer = (label, step, classes) =>
    steps.button(t(label), () => take(visit, step), { classes, name: `${step} ${order.order}` });
  const longer = isExtended ? null : extension(visit, steps);
  return html`${when(mayEnter && atDoor, () => html`<p class="small">${t("atDoor")} <code>${order.order}</code></p>`)}
    ${when(!isThere && !isPaid && isLate, () => html`<p class="small muted">${t("tooLate")}</p>`)}
    <div class="row steps">
      ${when(mayEnter && !atDoor, () => offer(isThere ? "return" : "checkIn", "check-in", "primary"))}
      ${when(mayStepOut, () => offer("stepOut", "step-out"))}
      ${when(isThere, () => offer("leave", "leave"))}
      ${when(!isThere && !isPaid && !isLate, () => offer("cancel", "cancel"))} ${longer?.opener}
    </div>
    ${longer?.form}`;
}

/** @type {(visit: Visit, live: Visit[]) => unknown} */
export function bookingCard(visit, live) {
  const { order, seat, slots, lost } = visit;
  const [{ zone }] = slots;
  // A visitor who is there at the end of the booking that it extends need not check in again.
  const follows =
    order.state === "sold" && live.some((other) => other.order.order === order.extends);
  const { phase, deadline = null } = follows ? { phase: "booked" } : phaseOf(visit);
  const isAccessible = order.tickets[0]?.place?.kind === "accessible";
  const loss = lost.every((slot) => slot.state === "cancelled") ? "lost" : "lost.refunded";
  const ending = `ended.${order.end_reason}`;
  const state =
    `${ending}.badge` in t.catalogue
      ? badge("bad", t(`${ending}.badge`))
      : orderBadge(phase === "completed" ? phase : order.state);
  /** @param {string} time */
  const due = (time) =>
    html`<p class="deadline ${["due", "away", "unpaid"].includes(phase) ? "warn" : "info"}">
      ${icon("clock")}<span>${t(`phase.${phase}`, { time: formatTime(time, zone) })}</span>
      ${when(phase !== "later", () => countdown(time))}
    </p>`;
  const receipt = () => html`<a class="small" href=${orderLink(order.order)}>${t("receipt")}</a>`;
  return html`<article
    class="booking stack tight ${isLive(visit) ? "live" : ""}"
    data-phase=${phase}
  >
    <div class="row spread">
      <h3>${t(isAccessible ? "seatName.accessible" : "seatName", { seat })}</h3>
      ${state}
    </div>
    <p class="muted small">${dayAndHours(slots, zone)}</p>
    ${when(lost.length > 0, () => notice("warn", t(loss, { hours: hoursOf(lost, zone) })))}
    ${when(deadline, due)} ${when(follows, () => html`<p class="small">${t("follows")}</p>`)}
    ${when(ending in t.catalogue, () => html`<p class="small">${t(ending)}</p>`)}
    ${when(isLive(visit), () => offers(visit, phase, live))}
    ${when(phase !== "unpaid" && (Number(order.total) > 0 || order.refund_due), receipt)}
  </article>`;
}
