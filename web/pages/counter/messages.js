// The words of the counter.

import { staffTranslator } from "../staff/messages.js";

export const t = staffTranslator({
  date: ["Day", "日期"],
  today: ["Back to today", "回到今天"],
  noShowings: ["No showing is left on this day.", "这一天没有可售的场次了。"],
  chooseShowing: ["Choose a showing", "请选择场次"],
  notToday: ["These tickets are not for today.", "这不是今天的票。"],
  free: ["{count} free", "余 {count}"],

  sale: ["This sale", "本单"],
  "sale.empty": [
    "Choose seats on the map, or press a number for the best ones.",
    "请在座位图上选座，或按数字键自动选最佳座位。",
  ],
  best: ["Best seats together", "最佳连座"],
  "best.count": ["Best {count}", "最佳 {count} 座"],
  "best.line": ["Best seat {number}", "最佳座位 {number}"],
  "best.category": ["Best seats in", "座位类别"],
  "best.any": ["Any category", "不限"],
  "best.mixed": [
    "For this mix of types, choose the seats on the map.",
    "这种票种组合需要在座位图上手动选座。",
  ],
  addPlace: ["{name} ({count} free)", "{name}（余 {count}）"],
  typeOf: ["Type of {name}", "{name} 的票种"],
  taken: ["Taken", "已被占用"],
  clear: ["Clear", "清空"],
  apply: ["Apply", "使用"],

  total: ["Total", "合计"],
  withFees: ["Fees included", "含手续费"],
  received: ["Cash received", "实收现金"],
  change: ["Change", "找零"],
  short: ["That is {amount} too little.", "还差 {amount}。"],
  noTotal: ["Nothing was sold: there was no total yet.", "未出票：合计金额尚未算出。"],
  "method.cash": ["Cash", "现金"],
  "method.card": ["Card", "刷卡"],
  "method.other": ["Other", "其他"],
  selling: ["Selling for {amount}…", "正在出票，合计 {amount}…"],
  doubt: [
    "This sale of {amount} may or may not be made. Take no money yet. Sending it again cannot sell twice.",
    "这笔 {amount} 的销售可能已完成，也可能没有。请暂勿收款。重新发送不会重复出票。",
  ],
  resend: ["Send it again", "重新发送"],
  drop: ["Give it up", "放弃此单"],
  dropped: ["Nothing was sold.", "没有出票。"],

  sold: ["Sold", "已出票"],
  earlier: ["Earlier sale", "此前的销售"],
  print: ["Print", "打印"],
  printAlways: ["Print after each sale", "每单完成后自动打印"],
  openOrder: ["Refund or change", "退票或更改"],

  till: ["Till", "收银台"],
  "till.today": ["This till today", "本收银台今日"],
  "till.none": ["Nothing has been sold here today.", "今天还没有销售。"],
  "till.needsName": ["Give this till a name first.", "请先填写收银台名称。"],
  "till.method": ["{method} ({count})", "{method}（{count} 笔）"],
  "till.taken": ["Taken in all", "收款合计"],
  "till.refunds": ["Refunds of this till’s sales", "本收银台销售的退款"],
  "till.latest": ["Latest sales", "最近的销售"],

  "refusal.unreachable": ["No answer came from the server.", "服务器没有回复。"],
  "refusal.invalid_amount": [
    "Nothing was sold, because the price has changed. Tell the customer the new total.",
    "价格已变动，没有出票。请告知顾客新的合计金额。",
  ],
  "refusal.seat_taken": [
    "Someone else has {seats}. Choose other seats.",
    "{seats} 已被他人占用，请另选座位。",
  ],
  "refusal.no_seats_together": [
    "Not so many seats are free side by side. Choose them on the map.",
    "没有这么多连座，请在座位图上选座。",
  ],
});
