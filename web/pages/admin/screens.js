// The back office's screens. Each is loaded when it is first opened.

/** @import { Operator, Role } from "../staff/operator.js" */
/** @import { Content } from "../ui/draw.js" */

/**
 * What a screen's module exports as `open`. It is called afresh for each address, so its state
 * cannot outlive what the address names, and returns the view.
 * @typedef {(operator: Operator, address: URLSearchParams) => () => Content} Screen
 */

/**
 * Those without a `group` are not in the menu, and mark the entry that they are `under`. One with
 * a `role` is only for those who have it.
 * @type {Record<string, {load: () => Promise<{open: Screen}>, group?: string, under?: string, role?: Role}>}
 */
export const SCREENS = {
  live: { group: "today", load: () => import("./live/live.js") },
  orders: { group: "today", load: () => import("./office/orders.js") },
  refunds: { group: "today", load: () => import("./office/refunds.js") },
  reports: { group: "today", load: () => import("./reports/reports.js") },
  schedule: { group: "programme", load: () => import("./programme/schedule/schedule.js") },
  showing: { under: "schedule", load: () => import("./showing/showing.js") },
  productions: { group: "programme", load: () => import("./programme/productions.js") },
  halls: { group: "programme", load: () => import("./programme/halls.js") },
  prices: { group: "programme", load: () => import("./programme/price-lists.js") },
  vouchers: { group: "offers", role: "admin", load: () => import("./offers/vouchers.js") },
  seasons: { group: "offers", load: () => import("./offers/seasons.js") },
  waitlists: { group: "offers", load: () => import("./offers/waitlists.js") },
  rooms: { group: "rooms", load: () => import("./rooms/room-figures.js") },
  terms: { group: "rooms", load: () => import("./rooms/terms.js") },
};

/**
 * The link to a screen, such as #showing?showing=gala.
 * @param {string} screen
 * @param {Record<string, string>} [address]
 */
export function linkTo(screen, address = {}) {
  const query = String(new URLSearchParams(address));
  return query ? `#${screen}?${query}` : `#${screen}`;
}
