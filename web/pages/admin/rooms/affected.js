// The bookings that a change of a term would touch, found before it is made.

import { dayAndHours, isComing, readDay } from "../../room/rooms.js";
import { html, when } from "../../ui/draw.js";
import { t } from "./messages.js";
import { dateOf } from "./slots.js";

/** @import { Api } from "../../lib/api.js" */
/** @import { Order, Showing } from "../../lib/types.js" */

/** Each slot takes a request, so in a full term only the first bookings are named. */
const MOST_BOOKINGS = 50;
const MOST_SLOTS = 100;

/** @param {Showing} slot */
const isUsed = (slot) => isComing(slot) && slot.sold + slot.locked > 0;

/** @type {(room: string, slots: Showing[], seats: string[]) => Promise<Showing[]>} */
export async function slotsHolding(room, slots, seats) {
  const names = new Set();
  for (const date of new Set(slots.filter(isUsed).map(dateOf))) {
    for (const slot of (await readDay(room, date)).slots) {
      if (seats.some((seat) => /sold|locked/.test(slot.seats.get(seat) ?? "")))
        names.add(slot.showing);
    }
    if (names.size > MOST_SLOTS) break;
  }
  return slots.filter(({ name }) => names.has(name));
}

/**
 * Who has these slots, each with the hours of theirs that are among them.
 * @param {Api} api
 * @param {Showing[]} slots
 * @param {{seats?: string[], count?: number}} [options] only those on these seats; how many there are
 */
export async function bookingsIn(api, slots, { seats, count = 0 } = {}) {
  /** @type {Map<string, Order>} */
  const found = new Map();
  const left = slots.filter(isUsed);
  for (
    let asked = 0;
    left.length > 0 && asked < MOST_SLOTS && found.size < MOST_BOOKINGS;
    asked += 1
  ) {
    /** @type {{orders: Order[]}} */
    const { orders } = await api.get("/v1/orders", {
      showing: left.shift()?.name,
      seats,
      limit: 1000,
    });
    for (const order of orders) if (!order.end_reason) found.set(order.order, order);
  }
  const lines = [...found.values()].flatMap(({ buyer, items }) => {
    const theirs = slots.filter(
      (slot) => isComing(slot) && items.some(({ showing }) => showing === slot.name),
    );
    const desks = [...new Set(items.flatMap((item) => item.seats ?? []))].join(", ");
    if (theirs.length === 0) return [];
    return html`<li><b>${dayAndHours(theirs, theirs[0].zone)}</b> · ${desks} · ${buyer}</li>`;
  });
  const shown = lines.slice(0, MOST_BOOKINGS);
  const isCut = shown.length < (count || lines.length + left.length);
  return when(
    shown.length > 0,
    () =>
      html`<ul class="affected small" tabindex="0" aria-label=${t("bookings")}>
        ${shown}${when(isCut, () => html`<li>${t("andMore")}</li>`)}
      </ul>`,
  );
}
