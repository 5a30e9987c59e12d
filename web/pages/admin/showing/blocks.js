// Blocking and unblocking the chosen seats.

import { refused } from "../../lib/api.js";
import { formatList } from "../../lib/i18n.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html } from "../../ui/draw.js";
import { readAllocations } from "./reading.js";
import { t } from "./seat-messages.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { News } from "../../ui/action.js" */
/** @import { Managed } from "./reading.js" */
/** @import { SeatChoice } from "./seat-choice.js" */

const MOST_NAMED = 8;

/** @param {string[]} seats */
export const someOf = (seats) =>
  formatList([...seats.slice(0, MOST_NAMED), ...(seats.length > MOST_NAMED ? ["…"] : [])]);

/**
 * A seat is in one block or allocation at a time. This asks before seats leave an allocation.
 * @param {Operator} operator
 * @param {Managed} showing
 * @param {string[]} ids
 * @param {"block" | "unblock" | "allocate"} deed
 * @param {string} [into] the allocation that they go to
 * @returns {Promise<boolean>} whether to go on
 */
export async function mayLeaveAllocations(operator, showing, ids, deed, into) {
  const chosen = new Set(ids);
  const lines = (await readAllocations(operator, showing)).flatMap(({ name, seats }) => {
    const leaving = name === into ? [] : seats.filter((id) => chosen.has(id));
    return leaving.length > 0 ? [t("setAside", { name, seats: someOf(leaving) })] : [];
  });
  const body = [...lines, t(`leaving.${deed}`)].map((line) => html`<p>${line}</p>`);
  return lines.length === 0 || confirmDialog(t("leaving.title"), body, t("leaving.yes"));
}

/**
 * @param {Operator} operator
 * @param {SeatChoice} choice
 */
export function blockControls(operator, choice) {
  let blockedNow = 0;
  const action = new Action({ t, about: () => [choice.text, blockedNow] });

  /**
   * @param {Managed} showing
   * @returns {Promise<News>}
   */
  async function block(showing) {
    const seats = choice.checked();
    const wereAll = seats.every((id) => choice.map?.stateOf(id) === "blocked");
    if (!(await mayLeaveAllocations(operator, showing, seats, "block"))) return;
    const send = (whenFree = false) =>
      operator.api.post("/v1/blocks", { showings: [showing.name], seats, when_free: whenFree });
    const reply = await send().catch(async (error) => {
      if (!refused(error, "seat_taken")) throw error;
      const body = t("held.body", { seats: someOf(error.facts.seats) });
      if (await confirmDialog(t("held.title"), body, t("held.yes"))) return send(true);
      throw error;
    });
    choice.set([]);
    const later = reply.when_free?.[0]?.seats;
    if (later) return t("blockedLater", { seats: someOf(later) });
    // After a lost reply the resend changes nothing, though the first did.
    if (!reply.changed && wereAll) return { tone: "info", content: t("wereBlocked") };
    return t("blocked", { count: seats.length });
  }

  /**
   * @param {Managed} showing
   * @returns {Promise<News>}
   */
  async function unblock(showing) {
    const seats = choice.checked();
    const count = seats.filter((id) => choice.map?.stateOf(id) === "blocked").length;
    if (!(await mayLeaveAllocations(operator, showing, seats, "unblock"))) return;
    const reply = await operator.api.post("/v1/blocks/lift", { showings: [showing.name], seats });
    choice.set([]);
    if (count > 0) return t("unblocked", { count });
    return reply.changed ? t("notBlockedLater") : { tone: "info", content: t("wereNotBlocked") };
  }

  /** @param {Managed} showing */
  return (showing) => {
    blockedNow = showing.blocked;
    const options = { classes: "small", disabled: choice.ids.length === 0 || !choice.map };
    return html`<div class="row seat-tools">
        ${choice.input(t("seats"))} ${action.button(t("block"), () => block(showing), options)}
        ${action.button(t("unblock"), () => unblock(showing), options)}
      </div>
      ${action.notice()}`;
  };
}
