// Books the choice, once or for every week.

import { isTransient, orNull, Problem, refused } from "../lib/api.js";
import { addDays, formatDay } from "../lib/calendar.js";
import { formatList, formatMoney } from "../lib/i18n.js";
import { buyerApi } from "../lib/session.js";
import { Action } from "../ui/action.js";
import { html, when } from "../ui/draw.js";
import { selectField } from "../ui/fields.js";
import { notice } from "../ui/widgets.js";
import { choose, isBookable, savedChoice } from "./choice.js";
import { t } from "./messages.js";
import { goToPay, totalOf } from "./prices.js";
import { dayAndHours, placeOfSlot } from "./rooms.js";
import { explainWithBookings, holdsSeat, isUnpaid, visitStates } from "./visits.js";

/** @import { Order } from "../lib/types.js" */
/** @import { News } from "../ui/action.js" */
/** @import { Scene } from "./planner.js" */

const MOST_WEEKS = 52;

export const booking = new Action({
  t,
  about: () => [location.search, savedChoice(), visitStates()],
});
const weekly = { until: "" };

/**
 * @param {object} request
 * @param {(body: object) => Promise<any>} send
 */
async function place(request, send) {
  const attempt = () => booking.once(request, (order) => send({ ...request, order }));
  const made = await attempt();
  // The id of a lost reply may name a booking that has been cancelled since.
  return (made.orders ?? [made]).some(holdsSeat) ? made : attempt();
}

/** @type {(scene: Scene, total: string) => Promise<News>} */
async function bookOnce({ seat, run }, total) {
  /** @type {Order} a seat that has a price cannot simply be booked: it is held until it is paid for */
  const order = await place(
    { showings: run.map(({ showing }) => showing), seats: [seat] },
    async (body) =>
      (await orNull(buyerApi.post("/v1/bookings", body), "forbidden", "price_differs")) ??
      buyerApi.post("/v1/orders", body),
  );
  if (isUnpaid(order) && !(await goToPay(order, total))) return;
  choose("");
  if (!isUnpaid(order)) return t("booked", { seat });
}

/** @type {(scene: Scene, until: string) => Promise<News>} */
async function bookWeekly({ room, seat, run }, until) {
  const times = { room: room.room, from: run[0].starts_at, to: run.at(-1)?.ends_at };
  const request = { ...times, seats: [seat], repeat: "weekly", until, skip_taken: true };
  /** @type {{orders: Order[], skipped: {date: string, reason: string}[]}} */
  const { orders, skipped } = await place(request, (body) => buyerApi.post("/v1/bookings", body));
  choose("");
  weekly.until = "";
  const gaps = skipped.map(({ date, reason }) => t(`skipped.${reason}`, { date: formatDay(date) }));
  const content = html`<p>
      ${t("booked.weekly", { seat, count: orders.filter(holdsSeat).length })}
    </p>
    ${when(gaps.length > 0, () => html`<p><b>${t("skipped")}</b> ${formatList(gaps)}</p>`)}`;
  return { tone: gaps.length > 0 ? "warn" : "good", content };
}

/** @type {(scene: Scene, total: string, until: string) => Promise<News>} */
async function book(scene, total, until) {
  try {
    return await (until ? bookWeekly(scene, until) : bookOnce(scene, total));
  } catch (error) {
    if (!(error instanceof Problem) || isTransient(error)) throw error;
    if (until && refused(error, "forbidden", "price_differs"))
      return { tone: "bad", content: t("weekly.priced") };
    const { date } = placeOfSlot(error.facts.showing ?? "");
    const which = when(
      until && date,
      () => html`<b>${t("weekly.refused", { date: formatDay(date) })}</b> `,
    );
    return { tone: "bad", content: [which, await explainWithBookings(error)] };
  }
}

/** @param {Scene} scene */
export function bookingLine(scene) {
  const { room, date, seat, run, terms } = scene;
  const slots = run.flatMap(({ showing }) => terms?.find(({ name }) => name === showing) ?? []);
  const total = seat && slots.length === run.length ? totalOf(seat, slots) : undefined;
  const isGone = seat && !isBookable(seat, run) && booking.running === null;
  const later = Array.from({ length: MOST_WEEKS - 1 }, (_, at) => addDays(date, 7 * (at + 1)));
  // Each day of a series would have to be paid for by itself.
  const weeks = Number(total) === 0 ? later.filter((day) => day <= room.last_date) : [];
  const until = weeks.includes(weekly.until) ? weekly.until : "";
  const repeating = {
    get weeks() {
      return until;
    },
    set weeks(day) {
      weekly.until = day;
    },
  };
  /** @type {[string, string][]} */
  const choices = weeks.map((day) => [day, t("weekly.until", { date: formatDay(day) })]);
  const price = when(Number(total), () => ` · ${formatMoney(total ?? "", slots[0].currency)}`);
  const name = t(scene.accessible.includes(seat) ? "seatName.accessible" : "seatName", { seat });
  const options = { classes: "primary", disabled: !total || Boolean(isGone) };
  return html`<div class="choice stack tight">
    ${booking.notice()} ${when(isGone, () => notice("warn", t("choiceGone", { seat })))}
    <div class="row choice-line">
      <p role="status" class=${seat ? "chosen-run" : "muted small"}>
        ${seat ? [`${name} · ${dayAndHours(run, room.zone)}`, price] : t("hint")}
      </p>
      ${when(weeks.length > 0, () => selectField(t("repeat"), repeating, "weeks", [["", t("weekly.once")], ...choices]))}
      ${booking.button(t("book"), () => book(scene, total ?? "", until), options)}
    </div>
  </div>`;
}
