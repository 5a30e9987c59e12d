// The parts of the API's JSON that the pages read. Times are ISO 8601, and amounts decimals.

/**
 * @typedef {object} Counts
 * @property {number} capacity
 * @property {number} free
 * @property {number} locked
 * @property {number} sold
 * @property {number} blocked
 */

/** @typedef {Counts & {areas: (Counts & {name: string})[]}} MapCounts */

/**
 * @typedef {object} ShowingFields
 * @property {string} name
 * @property {string} state
 * @property {number} plan_id
 * @property {string} title
 * @property {string} venue
 * @property {string} hall
 * @property {string} zone
 * @property {string} starts_at
 * @property {string} ends_at
 * @property {string} opens_at
 * @property {string} currency
 * @property {{category: string, amount: string}[]} prices
 * @property {{category: string, opens_at: string}[]} stages
 * @property {{label: string, amount: string}[]} [ticket_fees]
 * @property {{label: string, amount: string}[]} [order_fees]
 * @property {number} priced_seats
 * @property {Record<string, string>} policy
 * @property {Record<string, string>} details
 */

/** @typedef {ShowingFields & Counts} Showing */

/**
 * @typedef {object} Ticket
 * @property {string} showing
 * @property {string} price
 * @property {string} [share] its part of an order's total
 * @property {string | null} [type]
 * @property {string} [seat]
 * @property {string} [section] with `row` and `number`, if the id of the seat is not made of them
 * @property {string} [row]
 * @property {string} [number]
 * @property {string} [area]
 * @property {string} [code]
 * @property {string | null} [scanned_at]
 */

/**
 * @typedef {object} Order
 * @property {string} order
 * @property {string} state
 * @property {number} version
 * @property {{showing: string, seats?: string[], area?: string, quantity?: number}[]} items
 * @property {Order["items"]} refunded_items
 * @property {Order["items"]} [given_back_items]
 * @property {Ticket[]} tickets
 * @property {{label: string, amount: string}[]} adjustments
 * @property {string} total
 * @property {string} paid
 * @property {string} to_pay
 * @property {string} refunded
 * @property {string} credit what the old tickets of an exchange bring toward the total
 * @property {string} passed_on
 * @property {string} [season]
 * @property {boolean} offer whether a waiting list made it
 * @property {string} currency
 * @property {boolean} split
 * @property {string} created_at
 * @property {string} expires_at
 */

export {};
