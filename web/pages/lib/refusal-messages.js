// What each refusal means, and what to do next. A key is a status, or a status and its limit.

import { translator } from "./i18n.js";

export const t = translator({
  other: [
    "Something went wrong ({status}). Try again, and tell the venue if it keeps happening.",
    "出了点问题（{status}）。请重试；如果反复出现，请联系场馆。",
  ],
  wait: ["You can try again in {wait}.", "请在{wait}后重试。"],
  unreachable: [
    "We cannot reach the box office. Check your connection and try again.",
    "连接不上售票系统。请检查网络后重试。",
  ],
  busy: ["The box office is very busy. Try again in a moment.", "当前购票人数较多，请稍后重试。"],
  provider_unavailable: [
    "The payment provider is not answering. Try again in a moment.",
    "支付平台暂时没有响应，请稍后重试。",
  ],
  provider_refused: [
    "The payment provider cannot take this payment. Choose another way to pay, or ask the box office.",
    "支付平台无法受理这笔付款。请换一种支付方式，或联系售票处。",
  ],
  "limit_exceeded.attempts_per_order": [
    "Too many payments were tried for this order. Please ask the box office.",
    "此订单尝试付款的次数过多，请联系售票处。",
  ],
  at_capacity: [
    "The box office is taking no new orders just now. Try again in a few minutes.",
    "售票系统暂时不接受新订单，请过几分钟再试。",
  ],
  unauthorized: [
    "You are not signed in. Sign in on the venue’s site, and open this page from there.",
    "您尚未登录。请先在场馆网站登录，再从那里打开本页。",
  ],
  "unauthorized.login": [
    "Your sign-in has ended. Sign in again on the venue’s site, and open this page from there.",
    "登录已失效。请在场馆网站重新登录，再从那里打开本页。",
  ],
  "unauthorized.guest": [
    "The box office does not recognise this browser just now. Your tickets are still good. Try again later, or see “My orders”.",
    "售票系统暂时无法识别当前浏览器，您的票仍然有效。请稍后重试，或前往“我的订单”。",
  ],
  forbidden: [
    "Your sign-in does not allow this. Ask the venue’s staff to do it.",
    "您的账号无权进行此操作，请联系场馆工作人员。",
  ],
  invalid_request: [
    "That request was not valid. Check the address or what you entered.",
    "请求无效。请检查网址或填写的内容。",
  ],
  unknown_showing: [
    "There is no such showing. Choose one from the list.",
    "没有这个场次，请从列表中选择。",
  ],
  unknown_order: [
    "We cannot find that order. An unpaid one is forgotten after a while: please choose again.",
    "找不到该订单。未支付的订单过一段时间会被清除，请重新选座。",
  ],
  unknown_seat: [
    "This hall has no such seat. Reload the page and choose again.",
    "本厅没有这个座位，请刷新页面后重新选择。",
  ],
  unknown_area: [
    "This hall has no such area. Reload the page and choose again.",
    "本厅没有这个区域，请刷新页面后重新选择。",
  ],
  not_owner: [
    "That order is someone else’s. Open it in the browser or account that made it.",
    "这不是您的订单。请用下单时的浏览器或账号打开。",
  ],
  order_id_reused: [
    "That order was made already. Look for it under “My orders”.",
    "该订单已经提交过，请到“我的订单”查看。",
  ],
  seat_taken: [
    "Someone else was quicker: {seats} just went. Please choose again.",
    "{seats} 刚被别人抢先选走了，请重新选择。",
  ],
  sold_out: [
    "There are not enough tickets left. Ask for fewer, or look again soon: unpaid ones come back.",
    "余票不足。请减少张数，或稍后再看：未支付的票会重新放出。",
  ],
  no_seats_together: [
    "There are not that many seats side by side. Ask for fewer, or allow seats apart.",
    "没有这么多连座。请减少张数，或允许分开坐。",
  ],
  unpaired_seat: [
    "Couple seats are sold only in pairs. Choose both.",
    "情侣座只成对出售，请同时选择两个座位。",
  ],
  not_on_sale: [
    "These tickets are not on sale now. Choose others, or come back later.",
    "这些票目前不在售。请选择其他票，或稍后再来。",
  ],
  price_differs: [
    "The price has changed. Reload the page to see the new one.",
    "票价已变化，请刷新页面查看。",
  ],
  expired: ["The time for this order ran out. Please choose again.", "订单已超时，请重新选择。"],
  wrong_state: [
    "The order has changed in the meantime. Check how it stands now.",
    "订单状态已经变化，请查看最新状态。",
  ],
  stale_version: [
    "The order has changed in the meantime. Check it, and try again.",
    "订单已经变化，请查看后重试。",
  ],
  refund_due: [
    "That payment could not buy the order, and will be paid back. You need do nothing.",
    "这笔付款未能完成购票，将会退回，您无需操作。",
  ],
  limit_exceeded: [
    "That is over one of the venue’s limits. Ask for less.",
    "超出了场馆的限额，请减少数量。",
  ],
  "limit_exceeded.seats_per_order": [
    "The ticket limit for one order is {allowed}. Choose fewer.",
    "每单限购 {allowed} 张，请减少张数。",
  ],
  "limit_exceeded.seats_per_buyer": [
    "The ticket limit for one person is {allowed}, with those you already hold. Choose fewer, or give up an order under “My orders”.",
    "每人限购 {allowed} 张（含已有的票）。请减少张数，或在“我的订单”中放弃一个订单。",
  ],
  "limit_exceeded.seats_per_device": [
    "The ticket limit for one device is {allowed}. Choose fewer.",
    "每台设备限购 {allowed} 张，请减少张数。",
  ],
  "limit_exceeded.seats_per_identity": [
    "The ticket limit for one identity document is {allowed}. Choose fewer.",
    "每个证件限购 {allowed} 张，请减少张数。",
  ],
  "limit_exceeded.seats_per_address": [
    "The ticket limit for one address is {allowed}. Choose fewer.",
    "每个地址限购 {allowed} 张，请减少张数。",
  ],
  "limit_exceeded.overlap": [
    "You already have a seat for part of that time. Choose another time, or cancel that booking first.",
    "您在这段时间已有座位。请改选其他时段，或先取消原来的预约。",
  ],
  "limit_exceeded.time_per_day": [
    "That is more time than you may book in one day. Choose fewer slots, or another day.",
    "超出了每日可预约的时长。请减少时段，或改约其他日期。",
  ],
  rate_limited: ["That was too quick. Please wait a little.", "操作太快了，请稍等。"],
  "rate_limited.abandon_limit": [
    "You left several orders unpaid, so ordering is paused for you for a while.",
    "您多次锁座后未支付，暂时无法下单。",
  ],
  "rate_limited.no_show_limit": [
    "You missed several bookings, so booking is paused for you for a while.",
    "您多次预约后未到场，暂时无法预约。",
  ],
  banned: [
    "The venue has stopped orders from this account or device. Please contact the venue.",
    "场馆已限制此账号或设备下单，请联系场馆。",
  ],
  not_admitted: [
    "It is not your turn yet, or your turn is over. Please go through the waiting room.",
    "还没有轮到您，或您的选座时间已过。请先排队。",
  ],
  not_in_queue: [
    "You are not in the waiting room. Join it to get a turn.",
    "您不在队列中，请先排队。",
  ],
  too_early: [
    "It is too early for that. Come back nearer the start.",
    "时间还没到，请临近开始时再来。",
  ],
  too_late: [
    "It is too late to cancel or change this online. Please contact the venue.",
    "已超过在线取消或更改的时限，请联系场馆。",
  ],
  door_only: [
    "You can check in only at the door. Please use the screen there.",
    "只能在门口签到，请使用门口的屏幕。",
  ],
  unknown_type: [
    "That kind of ticket cannot be bought here for these seats. Choose another kind.",
    "这些座位不能在此购买该票种，请选择其他票种。",
  ],
  unknown_voucher: [
    "That voucher code is not valid for this order. Check the code and its terms.",
    "该优惠码不适用于此订单，请核对优惠码及使用条件。",
  ],
  voucher_used_up: [
    "The voucher does not cover that many tickets any more. Choose fewer, or go on without it.",
    "优惠码的剩余次数不足。请减少张数，或不使用优惠码。",
  ],
  "rate_limited.voucher_guesses": [
    "Too many wrong voucher codes were tried.",
    "输错优惠码的次数过多。",
  ],
  leaves_gap: [
    "That would leave {seats} empty and alone. Move your choice along, so that no single seat is left.",
    "这样会单独空出 {seats}。请挪动所选座位，不要留下单个空位。",
  ],
  plan_changed: [
    "The seating plan has changed. Please choose your seats again.",
    "座位图已更改，请重新选座。",
  ],
  unknown_production: ["There is no such film or show.", "没有这部影片或演出。"],
  unknown_price_list: ["There is no such price list.", "没有这份价目表。"],
  unknown_season: ["There is no such season ticket.", "没有这种季票。"],
  "wrong_state.transfer": [
    "These tickets cannot be passed on online. Please contact the venue.",
    "这些票不能在线转赠，请联系场馆。",
  ],
  "wrong_state.receiver": ["That person cannot take these tickets.", "对方无法接收这些票。"],
  unknown_ticket: [
    "That ticket code is not valid. Open the order to see its present code.",
    "票码无效，请打开订单查看最新票码。",
  ],
});
