// What to call a ticket's place where its plan is not at hand.

import { formatList } from "./i18n.js";
import { t } from "./messages.js";

/** @import { Order, Placed } from "./types.js" */

/**
 * Such as "Stalls · Row A, Seat 7", or an area's name.
 * @param {Placed} ticket
 */
function placeName({ place, seat, area }) {
  if (!place) return seat ?? area ?? "";
  const { section, row, number } = place;
  return [section, row ? t("place.seat", { row, number }) : number].filter(Boolean).join(" · ");
}

/**
 * "Accessible" or "Couple seat", and "" for any other place.
 * @param {Placed} ticket
 */
export const kindName = ({ place }) =>
  place?.kind === "accessible" || place?.kind === "couple" ? t(`place.${place.kind}`) : "";

/**
 * The name, with the kind if that is special.
 * @param {Placed} ticket
 */
export const placeLabel = (ticket) =>
  kindName(ticket)
    ? t("place.ofKind", { place: placeName(ticket), kind: kindName(ticket) })
    : placeName(ticket);

/**
 * Each seat once, and each area with its count in one showing.
 * @param {Placed[]} tickets
 * @param {(area: string) => string} [nameArea]
 */
export function placeList(tickets, nameArea = (area) => area) {
  const labels = tickets.map((ticket) => {
    if (!ticket.area) return placeLabel(ticket);
    const alike = tickets.filter(
      (one) => one.area === ticket.area && one.showing === ticket.showing,
    );
    return `${nameArea(ticket.area)} × ${alike.length}`;
  });
  return formatList([...new Set(labels)]);
}

/** @param {Order} order which may have only tickets that are gone */
export const itemsOf = ({ items, given_back_items: givenBack, refunded_items: refunded }) =>
  items.length > 0 ? items : (givenBack ?? refunded);

/**
 * The tickets that items stand for, each with its place if the order or its history has that.
 * @param {Order} order
 * @param {Order["items"]} items
 * @returns {(Placed & {showing: string})[]}
 */
export function ticketsIn({ tickets, history = [] }, items) {
  const known = [...tickets, ...history.flatMap((entry) => entry.tickets ?? [])];
  return items.flatMap(({ showing, seats = [], area, quantity = 0 }) => [
    ...seats.map((seat) => {
      const place = known.find((one) => one.showing === showing && one.seat === seat)?.place;
      return { showing, seat, place };
    }),
    ...Array.from({ length: area ? quantity : 0 }, () => ({ showing, area })),
  ]);
}

/**
 * The `items` by which a request names these tickets.
 * @param {Placed[]} tickets
 */
export function asItems(tickets) {
  /** @type {Map<string, {showing?: string, seats?: string[], area?: string, quantity?: number}>} */
  const items = new Map();
  for (const { showing, seat, area } of tickets) {
    const key = JSON.stringify([showing, area]);
    const { seats = [], quantity = 0 } = items.get(key) ?? {};
    const places = seat ? { seats: [...seats, seat] } : { area, quantity: quantity + 1 };
    items.set(key, { showing, ...places });
  }
  return [...items.values()];
}
