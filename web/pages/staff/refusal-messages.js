// What each refusal means to staff. Every text stands without the server's own English message, which
// follows on a line of its own where only it can name the cause.

/** @type {(en: string, zh: string) => string[]} */
const withCause = (en, zh) => [`${en}\n{detail}`, `${zh}\n{detail}`];

/** @type {(en: string, zh: string) => string[]} */
const missing = (en, zh) => [`There is no such ${en}.`, `找不到该${zh}。`];

/** @type {(en: string, zh: string) => string[]} */
const ticketLimit = (en, zh) => [
  `The ticket limit for one ${en} is {allowed}. Choose fewer.`,
  `每${zh}限购 {allowed} 张，请减少张数。`,
];

const idReused = [
  "Nothing was done. Reload the page and try again.",
  "未作任何更改。请刷新页面后重试。",
];
const busy = [
  "The server is too busy, and did nothing. Try again in a moment.",
  "服务器繁忙，未作任何更改。请稍后重试。",
];

/** @type {import("../lib/i18n.js").Catalogue} by status, or by status and limit */
const REFUSALS = {
  other: withCause("The server refused that ({status}).", "服务器拒绝了该请求（{status}）。"),
  unreachable: [
    "No answer came from the server. A change may or may not be done, and it is safe to try again.",
    "服务器没有响应。如果刚才作了更改，无法确定是否已完成，可以放心重试。",
  ],
  outcome_unknown: [
    "No answer came, so this may or may not be done. It is safe to do it again.",
    "没有收到答复，无法确定是否已完成。可以放心重试。",
  ],
  busy,
  too_many_connections: busy,
  at_capacity: withCause(
    "The server is short of memory or disk. Tell whoever runs it.",
    "服务器内存或磁盘空间不足，请联系系统管理员。",
  ),
  internal_error: withCause(
    "The server has a fault. Tell whoever runs it.",
    "服务器出现故障，请联系系统管理员。",
  ),
  unauthorized: [
    "The server does not accept that token. Check that you copied all of it.",
    "服务器不接受该令牌，请检查是否复制完整。",
  ],
  forbidden: [
    "Your token’s role or venues do not allow this. Sign in with another.",
    "当前令牌的角色或场馆范围不允许此操作，请换一个令牌登录。",
  ],
  too_large: ["That is too large to send.", "内容过大，无法发送。"],
  rate_limited: ["That was too quick. Try again in {wait}.", "操作过于频繁，请在{wait}后重试。"],
  change_id_reused: idReused,
  order_id_reused: idReused,
  refund_id_reused: idReused,

  invalid_request: withCause(
    "The server refused that. Check what you entered.",
    "服务器拒绝了该请求，请检查填写的内容。",
  ),
  invalid_amount: withCause("That amount is not possible here.", "该金额无效。"),
  invalid_quantity: withCause("That number is not possible here.", "该数量无效。"),
  invalid_plan: withCause("That seating plan cannot be used.", "该座位图无法使用。"),
  no_seats: ["Choose at least one seat or place.", "请至少选择一个座位或名额。"],
  repeated_seat: withCause("A seat is named twice.", "有座位重复出现。"),

  not_found: missing("address on this server", "地址"),
  unknown_alert: ["That alert has already been cleared.", "该警报已被清除。"],
  unknown_allocation: missing("allocation", "配额"),
  unknown_area: missing("area in this hall", "区域"),
  unknown_attempt: missing("attempt to pay", "支付记录"),
  unknown_order: [
    "There is no such order. Unpaid orders are forgotten after a while, and archived ones are only in the reports.",
    "找不到该订单。未支付的订单过一段时间会被清除，已归档的订单只计入报表。",
  ],
  unknown_payment: missing("payment", "笔支付"),
  unknown_plan: missing("seating plan", "座位图"),
  unknown_price_list: missing("price list", "价目表"),
  unknown_production: missing("film or show", "影片或演出"),
  unknown_refund: missing("refund", "笔退款"),
  unknown_season: missing("season", "季票"),
  unknown_showing: missing("showing", "场次"),
  unknown_seat: withCause("There is no such seat here.", "没有这个座位。"),
  unknown_ticket: ["That ticket’s code is not valid, or has been replaced.", "票码无效或已更换。"],
  unknown_type: ["That ticket type is not sold for these seats.", "这些座位不出售该票种。"],
  unknown_voucher: [
    "That voucher is unknown, revoked, out of date or for something else.",
    "该优惠码不存在、已作废、不在有效期内或不适用。",
  ],

  showing_exists: withCause("Another showing has that name.", "该名称已被其他场次使用。"),
  name_in_use: ["That name or code is already in use.", "该名称或代码已被使用。"],
  hall_clash: withCause("Another showing is in the hall then.", "该厅在这段时间已有其他场次。"),
  places_held: withCause("Orders hold more places than that.", "订单已占用的名额超过了该数量。"),
  plan_changed: ["The seating plan has changed. Choose again.", "座位图已更改，请重新选择。"],
  seat_taken: [
    "Nothing was changed, because an order holds {seats}. Leave those out, or refund the order first.",
    "未作任何更改：{seats} 已被订单占用。请去掉这些座位，或先退票。",
  ],
  unpaired_seat: [
    "Couple seats go in pairs. Choose {seats} too.",
    "情侣座须成对操作，请同时选择 {seats}。",
  ],
  leaves_gap: ["That would leave {seats} empty and alone.", "这样会单独空出 {seats}。"],
  sold_out: ["Not so many places are left.", "余票不足。"],
  no_seats_together: ["Not so many seats are free side by side.", "没有这么多连座。"],
  not_on_sale: withCause("These tickets are not on sale now.", "这些票目前不在售。"),
  price_differs: withCause("Those seats have another price.", "这些座位的价格不同。"),
  voucher_used_up: ["The voucher has too few uses left.", "优惠码的剩余次数不足。"],

  wrong_state: withCause("That is not possible now.", "当前状态下无法进行此操作。"),
  "wrong_state.transfer": ["These tickets may not be passed on.", "这些票不允许转赠。"],
  "wrong_state.receiver": ["That buyer cannot take these tickets.", "对方无法接收这些票。"],
  stale_version: [
    "Nothing was done, because someone else has changed this order. Check how it stands now.",
    "未作任何更改：该订单已被其他人修改。请查看最新状态。",
  ],
  expired: ["It is too late: this order’s time has run out.", "该订单已超时。"],
  too_early: ["It is too early. Try again in {wait}.", "时间未到，请在{wait}后再试。"],
  too_late: withCause("It is too late for that.", "已超过时限。"),
  not_owner: ["That order is another buyer’s.", "该订单属于其他顾客。"],
  door_only: [
    "Here a check-in needs a token with the role “door” or “admin”.",
    "此处签到需要“door”或“admin”角色的令牌。",
  ],
  banned: ["This buyer or device is banned.", "该顾客或设备已被限制下单。"],
  not_admitted: ["It is not this buyer’s turn in the waiting room.", "还没有轮到该顾客。"],
  not_in_queue: ["This buyer is not waiting.", "该顾客不在队列中。"],
  already_scanned: ["That ticket has already been scanned.", "该票已验过。"],
  ticket_refunded: ["That ticket was refunded or cancelled.", "该票已退或已取消。"],
  wrong_showing: ["That ticket is for another showing.", "该票属于其他场次。"],

  payment_reused: [
    "That payment reference was used for another order or amount.",
    "该支付单号已用于其他订单或金额。",
  ],
  refund_due: [
    "The payment is recorded, but it bought nothing. Pay it back, and settle its refund.",
    "付款已记录，但未能购票。请退回款项，并结清这笔退款。",
  ],
  already_settled: [
    "Someone else has settled this refund. Check that it was not paid back twice.",
    "这笔退款已由其他人结清，请核对是否重复退款。",
  ],
  provider_unavailable: ["The payment provider is not answering.", "支付平台没有响应。"],
  provider_refused: withCause("The payment provider refused that.", "支付平台拒绝了该请求。"),

  limit_exceeded: withCause("That is over a limit.", "超出了限额。"),
  "limit_exceeded.seats_per_order": ticketLimit("order", "单"),
  "limit_exceeded.seats_per_buyer": ticketLimit("buyer", "位顾客"),
  "limit_exceeded.seats_per_device": ticketLimit("device", "台设备"),
  "limit_exceeded.seats_per_identity": ticketLimit("identity document", "个证件"),
  "limit_exceeded.seats_per_address": ticketLimit("address", "个地址"),
  "limit_exceeded.overlap": ["This buyer already has a seat then.", "该顾客在这段时间已有座位。"],
  "limit_exceeded.time_per_day": [
    "That is more time than one buyer may book in a day.",
    "超出了每位顾客每日可预约的时长。",
  ],
  "limit_exceeded.attempts_per_order": [
    "Too many payments were tried for this order.",
    "该订单尝试付款的次数过多。",
  ],
  "rate_limited.abandon_limit": [
    "This buyer left several orders unpaid, and can order again in {wait}.",
    "该顾客多次锁座未支付，{wait}后才能再下单。",
  ],
  "rate_limited.no_show_limit": [
    "This buyer missed several bookings, and can book again in {wait}.",
    "该顾客多次预约未到场，{wait}后才能再预约。",
  ],
  "rate_limited.voucher_guesses": [
    "Too many wrong voucher codes were tried. Try again in {wait}.",
    "输错优惠码的次数过多，请在{wait}后重试。",
  ],
};

export default Object.fromEntries(
  Object.entries(REFUSALS).map(([key, texts]) => [`refusal.${key}`, texts]),
);
