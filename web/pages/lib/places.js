// What to call a seat where its plan is not at hand.

/**
 * A seat's id may be a UUID. Its section, row and number then come with it, and are shown instead.
 * @param {{seat?: string, area?: string, section?: string, row?: string, number?: string}} ticket
 */
export function placeName({ seat, area, section, row, number }) {
  return [section, row, number].filter(Boolean).join("-") || (seat ?? area ?? "");
}

/**
 * Gives the name of each of an order's seats by its id.
 * @param {{tickets: Parameters<typeof placeName>[0][]}} order
 * @returns {(id: string) => string}
 */
export function seatNamer({ tickets }) {
  return (id) => placeName(tickets.find(({ seat }) => seat === id) ?? { seat: id });
}

/** @param {import("./types.js").Order} order which may have only tickets that are gone */
export const itemsOf = ({ items, given_back_items: givenBack, refunded_items: refunded }) =>
  items.length > 0 ? items : (givenBack ?? refunded);
