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
 * @property {{type: string, category: string, amount: string}[]} [types]
 * @property {string[]} [staff_types]
 * @property {string} [production]
 * @property {number} priced_seats
 * @property {Record<string, string>} policy
 * @property {Record<string, string>} details
 */

/** @typedef {ShowingFields & Counts} Showing */

/**
 * What an order's reply says of a showing, also of one that is archived.
 * @typedef {Pick<Showing, "name" | "title" | "state" | "venue" | "hall" | "zone" | "starts_at" |
 *   "ends_at" | "details">} ShowingBrief
 */

/**
 * A seat, or a place in an area.
 * @typedef {object} Placed
 * @property {string} [showing]
 * @property {string} [seat]
 * @property {{section: string, row: string, number: string, kind: string, category?: string}} [place]
 * @property {string} [area]
 */

/**
 * @typedef {object} TicketFields
 * @property {string} showing
 * @property {string} price
 * @property {string} share its part of an order's total
 * @property {string} [fee] the part of the share that is fees
 * @property {string | null} type
 * @property {string} [code]
 * @property {string | null} [scanned_at]
 */

/** @typedef {Placed & TicketFields} Ticket */

/**
 * One thing that happened to an order. Which members it has depends on its kind.
 * @typedef {object} Entry
 * @property {string} kind
 * @property {string | null} at
 * @property {string} [amount]
 * @property {string} [currency]
 * @property {string} [kept]
 * @property {string} [payment]
 * @property {string} [provider]
 * @property {string} [method]
 * @property {string} [till]
 * @property {string} [by]
 * @property {string} [reason]
 * @property {string} [end_reason]
 * @property {string} [refund]
 * @property {"due" | "paid_back" | "nothing"} [refund_state]
 * @property {boolean} [to_payer]
 * @property {boolean} [by_transfer]
 * @property {boolean} [undone]
 * @property {string} [other_order]
 * @property {string} [to]
 * @property {string} [gate]
 * @property {string} [showing]
 * @property {Placed[]} [tickets]
 * @property {Placed[]} [new_tickets]
 */

/**
 * @typedef {object} Order
 * @property {string} order
 * @property {string} state
 * @property {number} version
 * @property {string} buyer
 * @property {{showing: string, seats?: string[], area?: string, quantity?: number}[]} items
 * @property {Order["items"]} refunded_items
 * @property {Order["items"]} [given_back_items]
 * @property {Ticket[]} tickets
 * @property {{label: string, amount: string}[]} adjustments
 * @property {string} total
 * @property {string} fees
 * @property {string} payment
 * @property {string} paid
 * @property {string} to_pay
 * @property {string} refunded
 * @property {string} [refund_due]
 * @property {string} [paid_back]
 * @property {string} credit what the old tickets of an exchange bring toward the total
 * @property {string} passed_on
 * @property {string} [from_order]
 * @property {string} [extends]
 * @property {string} [reference]
 * @property {string} [voucher]
 * @property {string} [season]
 * @property {boolean} offer whether a waiting list made it
 * @property {string} currency
 * @property {boolean} split
 * @property {string} created_at
 * @property {string} expires_at
 * @property {string | null} check_in_opens_at
 * @property {string | null} check_in_closes_at
 * @property {string | null} checked_in_at
 * @property {string | null} ended_at
 * @property {string} [end_reason]
 * @property {boolean} [archived]
 * @property {Entry[]} [history] not in a listing, nor in the reply to a change
 */

/** @typedef {Order & {history: Entry[], history_cut: boolean, showings: ShowingBrief[]}} WholeOrder */

export {};
