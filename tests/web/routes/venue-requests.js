// A request for each route, about one venue's things. A test fails while one is missing.

/** @typedef {Record<string, [route: string, body?: object]>} Requests By the route's id. */
/** @typedef {ReturnType<typeof thingsOf>} Things */

export const day = "2999-01-15";

/**
 * What a venue's things are called. `code` and `alert` must wait until they have been issued.
 * @param {string} venue
 * @param {number} number It sets the venue's ids apart.
 */
export function thingsOf(venue, number) {
  /** @param {number} serial */
  const id = (serial) => `0000000${number}-0000-4000-8000-${String(serial).padStart(12, "0")}`;
  const prices = [{ amount: "45" }];
  return {
    venue,
    id,
    showing: `${venue}-gala`,
    past: `${venue}-past`,
    room: `${venue}-room`,
    order: id(1),
    refund: id(2),
    unpaid: id(3),
    alert: "00000000-0000-4000-8000-00000000000f",
    code: "NOTYETISSUED",
    terms: { plan: "hall", venue, prices, currency: "EUR", zone: "UTC" },
    hours: {
      plan: "hall",
      venue,
      from: day,
      days: 1,
      hours: "08:00-10:00",
      every: "1h",
      zone: "UTC",
    },
  };
}

/**
 * Each names a thing of the venue.
 * @param {Things} things
 * @returns {Requests}
 */
export function requestsAbout({
  venue,
  id,
  showing,
  past,
  room,
  order,
  refund,
  unpaid,
  alert,
  code,
  terms,
  hours,
}) {
  const buyer = "li";
  const showings = [showing];
  const at = `/v1/showings/${showing}`;
  const there = `/v1/orders/${order}`;
  const { prices, currency } = terms;
  return {
    showing_create: [`PUT ${at}-new`, { ...terms, starts_at: `${day}T12:00` }],
    schedule: [
      "POST /v1/productions/film/schedule",
      { ...terms, hall: "one", from: day, days: 2, at: ["14:00"] },
    ],
    programme_import: [
      "POST /v1/programme",
      { ...terms, file: `production,hall,starts\nfilm,two,${day}T14:00\n` },
    ],
    showing_show: [`GET ${at}`],
    showing_prices: [`GET ${at}/prices`],
    showing_update: [`PATCH ${at}`, { title: "Renamed" }],
    showing_allocations: [`GET ${at}/allocations`],
    map: [`GET ${at}/map`],
    packed_map: [`GET ${at}/map/packed`],
    stream: [`GET ${at}/stream`],
    block: ["POST /v1/blocks", { showings, seats: ["F-1"] }],
    unblock: ["POST /v1/blocks/lift", { showings, seats: ["F-1"] }],
    lock: ["POST /v1/orders", { order: id(10), buyer: "an", showings, seats: ["B-1"] }],
    book: ["POST /v1/bookings", { order: id(11), buyer: "bo", showings, seats: ["B-2"] }],
    quote: ["POST /v1/quotes", { buyer, showings, seats: ["B-3"] }],
    order: [`GET ${there}`],
    renew: [`POST ${there}/renew`, { buyer }],
    checkout: [`POST ${there}/checkout`, { buyer }],
    release: [`POST ${there}/release`, { buyer }],
    sell: [`POST ${there}/payments`, { payment: "again", amount: "45", currency }],
    decline: [`POST /v1/orders/${unpaid}/declines`],
    make_test_payment: [`POST ${there}/test-payment`],
    start_payment: [`POST /v1/orders/${unpaid}/pay`, { provider: "stripe" }],
    get_paying: [`GET /v1/orders/${unpaid}/pay`],
    alert_clear: [`POST /v1/alerts/${alert}/clear`],
    payment: [`GET /v1/payments/${venue}-paid`],
    refunds_settle: [`POST /v1/refunds/${refund}/settle`],
    tickets: [`GET ${there}/tickets`],
    ticket_qr: [`GET ${there}/tickets/0/qr`],
    scan: ["POST /v1/scans", { code }],
    unscan: ["POST /v1/scans/undo", { code }],
    reissue: [`POST ${there}/tickets/reissue`, { code }],
    check_in: [`POST ${there}/check-in`, { buyer }],
    step_out: [`POST ${there}/step-out`, { buyer }],
    leave: [`POST ${there}/leave`, { buyer }],
    extend: [`POST ${there}/extend`, { buyer, to: `${day}T23:00Z` }],
    swap: [`POST ${there}/swap`, { buyer, seats: ["A-5"] }],
    move: [`POST ${there}/move`, { seats: ["A-6"] }],
    give_back: [`POST ${there}/give-back`, { buyer, showing }],
    reclaim: [`POST ${there}/reclaim`, { buyer, showing }],
    transfer: [`POST ${there}/transfer`, { buyer, to: "an" }],
    exchange: [`POST ${there}/exchange`, { buyer, to: showings, seats: ["A-7"] }],
    cancel: [`POST ${there}/cancel`, { buyer }],
    refund: [`POST ${there}/refunds`],
    queue_join: [`POST ${at}/queue/place`, { buyer }],
    queue_status: [`GET ${at}/queue/place?buyer=li`],
    queue_show: [`GET ${at}/queue`],
    waitlist_join: [`POST ${at}/waitlist/place`, { buyer, quantity: 2 }],
    waitlist_status: [`GET ${at}/waitlist/place?buyer=li`],
    waitlist_leave: [`POST ${at}/waitlist/leave`, { buyer }],
    waitlist_show: [`GET ${at}/waitlist`],
    voucher_create: [`PUT /v1/vouchers/${venue}-new`, { off: "5%", showings }],
    voucher_generate: ["POST /v1/vouchers", { count: 1, off: "5%", venue }],
    voucher_show: [`GET /v1/vouchers/${venue}-code`],
    voucher_revoke: [`POST /v1/vouchers/${venue}-code/revoke`],
    season_create: [`PUT /v1/seasons/${venue}-new`, { showings, prices }],
    season_show: [`GET /v1/seasons/${venue}-season`],
    price_list_put: ["PUT /v1/price-lists/monday", { venue, prices, currency }],
    price_list_show: [`GET /v1/price-lists/tuesday?venue=${venue}`],
    slots_create: [`POST /v1/rooms/${room}/slots`, { ...hours, days: 2 }],
    slots_show: [`GET /v1/rooms/${room}/days/${day}`],
    slots_update: [`PATCH /v1/rooms/${room}/slots`, { title: "Renamed" }],
    report_room: [`GET /v1/reports/rooms/${room}?date=${day}`],
    slots_cancel: [`POST /v1/rooms/${room}/slots/cancel`, { from: day, to: day }],
    report_attendance: [`GET /v1/reports/attendance?showing=${showing}`],
    showing_archive: ["POST /v1/archives", { names: [past] }],
    showing_cancel: [`POST ${at}/cancel`],
  };
}

/**
 * They name nothing of a venue.
 * @type {Requests}
 */
export const requestsToBrowse = {
  health: ["GET /healthz"],
  session: ["GET /v1/session"],
  status: ["GET /v1/status"],
  shards: ["GET /v1/shards"],
  plan_show: ["GET /v1/plans/hall"],
  plan_export: ["GET /v1/plans/hall/csv"],
  layout: ["GET /v1/layouts/1"],
  production_show: ["GET /v1/productions/film"],
  production_list: ["GET /v1/productions"],
  price_list_list: ["GET /v1/price-lists"],
  showing_list: ["GET /v1/showings"],
  slots_rooms: ["GET /v1/rooms"],
  season_list: ["GET /v1/seasons"],
  voucher_list: ["GET /v1/vouchers"],
  orders: ["GET /v1/orders"],
  refunds: ["GET /v1/refunds?include_settled=true"],
  refunds_settle_many: ["POST /v1/refunds/settle", { refunds: [thingsOf("south", 2).refund] }],
  plan_list: ["GET /v1/plans"],
  venue_list: ["GET /v1/venues"],
  waitlist_list: ["GET /v1/waitlists"],
  report_occupancy: ["GET /v1/reports/occupancy"],
  attempts: ["GET /v1/attempts"],
  alert_list: ["GET /v1/alerts"],
  events: ["GET /v1/events"],
  report_sales: ["GET /v1/reports/sales"],
  report_orders: ["GET /v1/reports/orders"],
  report_payments: [
    `GET /v1/reports/payments?date=${new Date().toISOString().slice(0, 10)}&zone=UTC`,
  ],
};

/**
 * The plan "studio" and the production "film" are the head office's.
 * @type {Requests}
 */
export const requestsForHeadOffice = {
  snapshot: ["POST /v1/snapshots"],
  metrics: ["GET /v1/metrics"],
  venue_place: ["POST /v1/venues/north/place", { shard: "east" }],
  ban_add: ["POST /v1/bans", { buyer: "li" }],
  ban_lift: ["POST /v1/bans/lift", { buyer: "li" }],
  ban_list: ["GET /v1/bans"],
  plan_import: ["PUT /v1/plans/studio", { file: "section,row,number\nstalls,A,1\n" }],
  production_put: ["PUT /v1/productions/film", { title: "Another", length: "1h" }],
  production_retire: ["POST /v1/productions/film/retire"],
};

/** These take no notice of a member of staff's token. */
export const routesWithoutStaff = ["guest", "receive_payment_callback", "receive_notification"];
