// Making a stay longer, for as long as its seat stays free.

import { isTransient, path, Problem } from "../lib/api.js";
import { dateIn } from "../lib/calendar.js";
import { formatMoney } from "../lib/i18n.js";
import { ownerApi } from "../lib/session.js";
import { focusOn, html, nothing } from "../ui/draw.js";
import { selectField } from "../ui/fields.js";
import { button, loaded, notice } from "../ui/widgets.js";
import { isBookable } from "./choice.js";
import { t } from "./messages.js";
import { goToPay, totalOf } from "./prices.js";
import { dayOf, endOf, isComing, termsOf } from "./rooms.js";
import { endOfVisit, explainWithBookings, isUnpaid } from "./visits.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { Action } from "../ui/action.js" */
/** @import { Day } from "./rooms.js" */
/** @import { Visit } from "./visits.js" */

/** Of the one booking whose form is open. */
const draft = { order: "", to: "" };

/** @type {(visit: Visit, action: Action, to: string, total: string) => Promise<import("../ui/action.js").News>} */
async function extend({ order: { order }, slots: [{ zone }] }, action, to, total) {
  const attempt = () =>
    action.once([order, to], (change) =>
      ownerApi.post(path`/v1/orders/${order}/extend`, { to, change }),
    );
  try {
    const made = await attempt();
    if (isUnpaid(made)) return void (await goToPay(made, total));
    draft.order = "";
    // Otherwise a lost reply's id has named a hold that has ended since.
    if (made.order === order || made.state === "sold")
      return t("extended", { time: endOf(to, zone) });
    return { tone: "bad", content: t("refusal.expired") };
  } catch (error) {
    if (!(error instanceof Problem) || isTransient(error)) throw error;
    return { tone: "bad", content: await explainWithBookings(error) };
  }
}

/** @type {(visit: Visit, action: Action, day: Day, terms: Showing[]) => unknown} */
function form(visit, action, day, terms) {
  const following = day.slots.filter((slot) => slot.starts_at >= endOfVisit(visit));
  const seats = visit.seat.split(", ");
  const ends = following.flatMap((slot, at) => {
    if (!seats.every((seat) => isBookable(seat, following.slice(0, at + 1)))) return [];
    const slots = terms.filter((one) =>
      following.slice(0, at + 1).some(({ showing }) => showing === one.name),
    );
    const total = totalOf(seats[0], slots) ?? "0";
    const price = Number(total) > 0 ? ` · ${formatMoney(total, terms[0].currency)}` : "";
    return { to: slot.ends_at, total, label: endOf(slot.ends_at, terms[0].zone) + price };
  });
  const close = button(t("notNow"), () => (draft.order = ""), "quiet");
  if (ends.length === 0) return [notice("info", t("cannotExtend")), close];
  const { to, total } = ends.find((end) => end.to === draft.to) ?? ends[0];
  draft.to = to;
  const field = selectField(
    t("stayUntil"),
    draft,
    "to",
    ends.map((end) => [end.to, end.label]),
  );
  const name = `extend ${visit.order.order}`;
  const send = action.button(t("extend"), () => extend(visit, action, to, total), {
    classes: "primary",
    name,
  });
  return html`${field}
    <div class="row">${send}${close}</div>`;
}

/**
 * The button and the form that it opens, or null if the room closes when the booking ends.
 * @param {Visit} visit
 * @param {Action} action
 */
export function extension(visit, action) {
  const end = endOfVisit(visit);
  const date = dateIn(end, visit.slots[0].zone);
  const terms = termsOf(visit.room, date).value ?? [];
  if (!terms.some((slot) => slot.starts_at === end && isComing(slot))) return null;
  function open() {
    Object.assign(draft, { order: visit.order.order, to: "" });
    focusOn(".extension :is(select, button)");
  }
  if (draft.order !== visit.order.order)
    return { opener: button(t("stayLonger"), open), form: nothing };
  const fields = loaded(dayOf(visit.room, date), (day) => form(visit, action, day, terms), t);
  return { opener: nothing, form: html`<div class="extension stack tight">${fields}</div>` };
}
