// The words of a showing's heading, details and cancelling.

import { staffTranslator } from "../../staff/messages.js";

export const t = staffTranslator({
  unknown: ["There is no showing “{name}”", "找不到场次“{name}”"],
  choose: ["Choose a showing", "选择场次"],
  "choose.help": ["Find the one that you want below.", "请在下方查找所需的场次。"],
  archived: ["This showing is archived", "该场次已归档"],
  "archived.help": [
    "It can no longer be changed. Its figures are in the reports.",
    "无法再作更改，其数据可在报表中查看。",
  ],
  reports: ["Reports", "报表"],
  live: ["Live", "实时"],
  orders: ["Orders", "订单"],
  waitlist: ["Waiting list", "候补名单"],
  soldOf: ["{sold} of {capacity} sold", "已售 {sold} / {capacity}"],
  "tab.details": ["Time and details", "时间与介绍"],
  "tab.prices": ["Prices", "票价"],
  "tab.rules": ["Rules", "规则"],
  "tab.seats": ["Seats", "座位"],
  "tab.move": ["Move buyers", "换座"],
  "tab.plan": ["Hall and plan", "影厅与座位图"],
  "tab.cancel": ["Cancelling", "取消场次"],
  discard: ["Undo my edits", "撤销修改"],
  saved: ["The changes are saved.", "更改已保存。"],
  savedBut: [
    "The changes are saved, but some may not work as you meant.",
    "更改已保存，但部分设置可能达不到预期效果。",
  ],
  noChanges: ["You have not changed anything.", "没有任何更改。"],
  affected: [
    "Tickets sold: {sold}. On hold and not yet paid: {locked}.",
    "已售 {sold} 张，另有 {locked} 张已锁座、尚未支付。",
  ],
  "refusal.hall_clash": [
    "The hall is not free then. In the way: {detail}",
    "该时段影厅已被占用，冲突的场次：{detail}",
  ],

  times: ["Times", "时间"],
  "times.help": [
    "Local time in {zone}. If you change only the start, the end and the close of the sale move with it.",
    "均为 {zone} 当地时间。只改开始时间时，结束时间和停售时间会随之顺延。",
  ],
  starts_at: ["Starts", "开始"],
  ends_at: ["Ends", "结束"],
  opens_at: ["Sale opens", "开售"],
  closes_at: ["Sale closes", "停售"],
  stages: ["Put a category on sale at its own time", "为票档单独设置开售时间"],
  description: ["What buyers read", "顾客看到的介绍"],
  "rating.help": ["A badge, such as 12A.", "以标签显示，如 12A。"],
  format: ["Format", "制式"],
  "format.help": ["A badge, such as IMAX.", "显示为标签，如 IMAX。"],
  "poster.help": ["The address of a picture.", "图片的地址。"],
  payment_url: ["Your own payment page", "自有支付页面"],
  "payment_url.help": ["Its address, if buyers pay there.", "如果顾客在那里付款，请填写其地址。"],
  "retime.title": ["Change the time?", "要更改时间吗？"],
  "retime.body": [
    "Buyers keep their tickets, and their orders show the new time. Usher sends them no message, so tell them.",
    "顾客的票仍然有效，订单将显示新的时间。Usher 不会发送通知，请自行告知顾客。",
  ],
  "retime.yes": ["Change the time", "更改时间"],
  "prices.reach": ["Orders that have been made keep their prices.", "已有订单的价格不受影响。"],
  "rules.reach": [
    "Orders keep their deadlines, and a lower limit takes no seats from anyone.",
    "已有订单的时限不变，调低限额不会收回任何人的座位。",
  ],

  cancel: ["Cancel the showing", "取消场次"],
  "cancel.help": [
    "Cancelling ends the sale and every order. What was paid is then listed under Refunds due, for you to pay back.",
    "取消后将停止销售并终止所有订单，已付款项会列入“待退款”，由您退还。",
  ],
  "cancel.start": ["Cancel the showing…", "取消场次…"],
  "cancel.title": ["Cancel this showing?", "要取消该场次吗？"],
  "cancel.money": [
    "The tickets stop admitting, and the takings of {amount} become due back.",
    "这些票将失效，{amount} 的收入将转为待退款。",
  ],
  "cancel.waiting": ["On the waiting list: {count}.", "另有 {count} 人正在候补。"],
  "cancel.final": ["A cancelled showing cannot be reopened.", "场次取消后无法恢复。"],
  "cancel.slot": [
    "The slot can be reopened, but its bookings do not come back.",
    "该时段可以重新开放，但已有的预约不会恢复。",
  ],
  "cancel.yes": ["Yes, cancel it", "确认取消"],
  "cancel.done": [
    "The showing is cancelled, which made {amount} due back.",
    "场次已取消，共产生 {amount} 的待退款。",
  ],
  "cancel.doneFree": [
    "The showing is cancelled. Nothing is due back.",
    "场次已取消，没有需要退还的款项。",
  ],
  cancelledAt: ["Cancelled on {time}", "已于 {time} 取消"],
  "cancelled.help": [
    "Its orders have ended, and what was paid became due back.",
    "所有订单均已终止，已付款项已转为待退款。",
  ],
  refundsDue: ["Refunds due", "待退款"],
  scheduleAgain: ["Schedule it anew", "重新排期"],
  saleClosed: ["The sale has closed", "销售已截止"],
  reopen: ["Reopen…", "重新开放…"],
  "reopen.title": ["Put it on sale again?", "要重新开售吗？"],
  "reopen.slot": [
    "It has the rules and blocks that it had. Those whose bookings were cancelled must book again.",
    "规则和封锁的座位保持不变，预约已被取消的用户须重新预约。",
  ],
  "reopen.sale": [
    "Anyone can then buy until the showing ends. Free places: {count}.",
    "场次结束前所有人均可购票，现有 {count} 个空位。",
  ],
  "reopen.yes": ["Reopen", "重新开放"],
  reopened: ["It is open again.", "已重新开放。"],
});
