// The words for moving buyers, and for another plan or hall.

import { translator } from "../../lib/i18n.js";
import { t as showing } from "./messages.js";
import { t as seats } from "./seat-messages.js";

export const t = translator({
  ...seats.catalogue,
  ...showing.catalogue,
  who: ["Who moves?", "为谁换座？"],
  "who.help": [
    "Choose their seats on the map, or find the order here.",
    "在座位图上点选其座位，或在此查找订单。",
  ],
  heldSeats: ["Seats whose buyers move", "需要换座的座位"],
  search: ["Buyer or order number", "顾客或订单号"],
  noOrders: ["Nothing has been sold yet.", "还没有售出任何票。"],
  noMatch: [
    "No order in this showing matches. Names and numbers must be whole.",
    "本场次没有符合条件的订单。顾客名和订单号须完整输入。",
  ],
  move: ["Move", "换座"],
  moving: ["Move {buyer}", "为 {buyer} 换座"],
  otherOrder: ["Other order", "其他订单"],
  nothingToMove: [
    "That order has no sold tickets in this showing.",
    "该订单在本场次没有已售出的票。",
  ],
  tickets: ["Tickets that move", "要换的票"],
  newPlaces: ["New places", "新座位"],
  newSeats: ["New seats", "新座位号"],
  to: ["Where to", "换到"],
  "to.chosen": ["Seats that I choose on the map", "在座位图上自选"],
  "to.best": ["The best free seats", "最佳空位"],
  alsoFrom: ["Also from the allocation", "可使用的预留"],
  none: ["None", "无"],
  elsewhere: ["In another showing", "换到其他场次"],
  blockOld: ["Block the old seats", "封锁原座位"],
  payDifference: ["Refund the difference if the new ones are cheaper", "新座位较便宜时退还差价"],
  chooseTickets: ["Tick at least one ticket.", "请至少勾选一张票。"],
  chooseSeats: ["Choose {count} new seats on the map.", "请在座位图上选择 {count} 个新座位。"],
  "chooseSeats.one": ["Choose one new seat on the map."],
  "move.title": ["Move {buyer}?", "要为 {buyer} 换座吗？"],
  from: ["From: {places}", "原座位：{places}"],
  onto: ["To: {places}", "新座位：{places}"],
  "move.keeps": [
    "They keep their order and ticket codes, and pay nothing more. Usher sends them no message, so tell them.",
    "订单和票码不变，无需补差价。Usher 不会发送通知，请自行告知顾客。",
  ],
  "move.pays": ["Any difference is listed under Refunds due.", "差价将列入“待退款”。"],
  "move.yes": ["Yes, move them", "确认换座"],
  moved: ["{buyer} now has {places}.", "{buyer} 现在的座位是 {places}。"],
  "refusal.seat_taken": [
    "Nothing was changed, because these seats are in the way: {seats}.",
    "未作任何更改：{seats} 已被占用。",
  ],

  "plan.help": [
    "Buyers keep their tickets. Seats are matched by their names, and what you choose is checked before anything changes.",
    "顾客的票仍然有效，座位按编号对应。更改之前会先检查是否可行。",
  ],
  plan: ["Seating plan", "座位图"],
  "plan.keep": ["{name} (as now)", "{name}（不变）"],
  "plan.newer": ["{name} (its newer version)", "{name}（新版本）"],
  "plan.hall": ["Hall", "影厅"],
  "plan.hall.help": [
    "Now: {hall}. A hall that is named after its plan follows the plan.",
    "当前为 {hall}。与座位图同名的影厅会随座位图更名。",
  ],
  priceOf: ["Price of {name}", "{name} 的票价"],
  goesTo: ["{place} goes to", "{place} 改为"],
  "plan.fits": [
    "It fits. Seats that match: {matched}; that go: {removed}; that are new: {added}.",
    "可以更换。对应座位 {matched} 个，减少 {removed} 个，新增 {added} 个。",
  ],
  "hall.fits": ["The change can be made.", "可以更换。"],
  "plan.inTheWay": [
    "{count} orders hold places that the new plan lacks. Say above where each place goes, or move those buyers first.",
    "有 {count} 个订单的座位在新座位图中不存在。请在上方指定新座位，或先为这些顾客换座。",
  ],
  "plan.inTheWay.one": [
    "An order holds places that the new plan lacks. Say above where each place goes, or move that buyer first.",
  ],
  "plan.save": ["Change…", "更换…"],
  "plan.title": ["Change the hall or plan?", "要更换影厅或座位图吗？"],
  "plan.keeps": [
    "Buyers keep their orders and ticket codes. Usher sends them no message, so tell them where to go.",
    "订单和票码不变。Usher 不会发送通知，请自行告知顾客新的地点。",
  ],
  "plan.renames": ["Places that get another name: {count}.", "有 {count} 个座位的编号将改变。"],
  "plan.yes": ["Yes, change it", "确认更换"],
  "plan.changed": ["The change is made.", "已更换。"],
});
