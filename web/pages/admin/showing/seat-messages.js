// The words for blocks, allocations and the other things that are done to seats.

import { staffTranslator } from "../../staff/messages.js";

export const t = staffTranslator({
  noSeats: ["This showing has no numbered seats.", "本场次没有对号座位。"],
  seats: ["Seats to block or unblock", "要封锁或解封的座位"],
  "seats.hint": ["Pick or type seats", "点选或输入座位号"],
  chooseFirst: ["Choose the seats on the map first.", "请先在座位图上选择座位。"],
  "refusal.unknown_seat.typed": [
    "Nothing was changed, because this plan has no seat {seats}.",
    "未作任何更改：座位图中没有 {seats}。",
  ],
  close: ["Close", "关闭"],
  block: ["Block", "封锁"],
  unblock: ["Unblock", "解封"],
  blocked: ["{count} seats are off sale.", "已封锁 {count} 个座位。"],
  "blocked.one": ["The seat is off sale."],
  unblocked: ["{count} seats are no longer blocked.", "已解封 {count} 个座位。"],
  "unblocked.one": ["One seat is no longer blocked."],
  wereBlocked: [
    "Nothing changed: they were blocked already.",
    "未作任何更改：这些座位本来就已封锁。",
  ],
  wereNotBlocked: [
    "Nothing changed: none of them was blocked.",
    "未作任何更改：这些座位都没有被封锁。",
  ],
  "held.title": ["Block them once they are free?", "要在空出后封锁吗？"],
  "held.body": [
    "Orders hold {seats}. Those buyers keep their seats. Each seat is blocked if it comes free, before anyone else can take it, and the others are blocked now.",
    "{seats} 已被订单占用，这些顾客不受影响。座位一旦空出即被封锁，他人无法购买；其余座位现在就封锁。",
  ],
  "held.yes": ["Block when free", "空出后封锁"],
  blockedLater: [
    "Blocked when free: {seats}. Any others are off sale now.",
    "{seats} 将在空出后封锁，其余座位已封锁。",
  ],
  whenFree: ["To be blocked when free: {seats}.", "空出后将封锁：{seats}。"],
  "whenFree.choose": ["Choose them", "选中这些座位"],
  notBlockedLater: ["They go on public sale when they come free.", "这些座位空出后将公开销售。"],
  setAside: ["Set aside for “{name}”: {seats}.", "为“{name}”预留的座位：{seats}。"],
  "leaving.title": ["Take seats out of an allocation?", "要将座位移出预留吗？"],
  "leaving.block": [
    "They will be sold to nobody, not even with its vouchers.",
    "这些座位将不再出售，持有相应优惠码也无法购买。",
  ],
  "leaving.unblock": ["They go on public sale.", "这些座位将公开销售。"],
  "leaving.allocate": [
    "They go to the allocation that you are saving.",
    "这些座位将转入正在保存的预留。",
  ],
  "leaving.yes": ["Take them out", "移出"],

  allocations: ["Allocations", "预留"],
  "allocations.help": [
    "Seats set aside for sponsors or a club, who buy them with a voucher. The public sees them as blocked.",
    "为赞助商、会员等留出的座位，凭优惠码购买，其他顾客看到的是已封锁。",
  ],
  "allocation.add": ["Set seats aside", "预留座位"],
  "allocation.name": ["For whom", "预留给"],
  "allocation.chosen": [
    "Seats chosen on the map, which are added: {count}.",
    "将加入在座位图上选中的 {count} 个座位。",
  ],
  "allocation.opens": ["On sale from (optional)", "开售时间（选填）"],
  "allocation.closes": ["On sale until (optional)", "停售时间（选填）"],
  "allocation.thenPublic": ["Then sell what is left to the public", "到期后将剩余座位公开销售"],
  "allocation.save": ["Save the allocation", "保存预留"],
  "allocation.empty": [
    "Choose seats on the map, or give a number of places.",
    "请在座位图上选择座位，或填写名额。",
  ],
  "allocation.saved": ["“{name}” is saved.", "已保存“{name}”。"],
  "allocation.counts": [
    "{capacity} in all, {sold} sold, {free} free",
    "共 {capacity} 个，已售 {sold}，剩余 {free}",
  ],
  "allocation.from": ["from {time}", "{time} 起"],
  "allocation.until": ["until {time}", "至 {time}"],
  "allocation.goesPublic": ["then public", "之后公开销售"],
  "allocation.show": ["Show", "查看"],
  "allocation.edit": ["Edit", "编辑"],
  "allocation.voucher": ["Voucher", "优惠码"],
  "allocation.end": ["End", "结束"],
  "allocation.end.title": ["End “{name}”?", "要结束“{name}”吗？"],
  "allocation.end.body": [
    "Places that go on public sale: {free}. Places that its buyers keep: {held}. Its vouchers stop working.",
    "{free} 个空位将公开销售，已被订购的 {held} 个不受影响。相应的优惠码将无法使用。",
  ],
  "allocation.end.yes": ["End it", "确认结束"],
  "allocation.ended": ["“{name}” has ended.", "“{name}”已结束。"],
  placesIn: ["Places in “{name}”", "“{name}”的名额"],

  ownPrice: ["Prices of single seats", "单座定价"],
  "ownPrice.field": ["Price of the chosen seats", "所选座位的价格"],
  "ownPrice.help": [
    "Left empty, they cost what their category does. Seats with their own price: {count}.",
    "留空则恢复为所在票档的价格。现有 {count} 个座位单独定价。",
  ],
  "ownPrice.save": ["Set the price", "设置价格"],
  "ownPrice.set": ["The chosen seats have that price.", "已为所选座位设置该价格。"],
  "ownPrice.removed": [
    "The chosen seats cost what their category does.",
    "所选座位已恢复为票档价格。",
  ],
  areas: ["Places without a seat", "不对号区域"],
  "areas.held": ["Orders hold {count}.", "订单已占用 {count} 个。"],
  "areas.save": ["Save the sizes", "保存名额"],
  "areas.saved": ["The sizes are saved.", "名额已保存。"],
});
