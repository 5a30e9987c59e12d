// The words of the screens for productions, plans and price lists.

import { staffTranslator } from "../../staff/messages.js";

export const t = staffTranslator({
  setup: ["Three things come before the first showing", "排片之前，请先完成三项设置"],
  done: ["Done", "已完成"],
  next: ["Next:", "下一步："],
  edit: ["Edit", "编辑"],
  backToList: ["Back to the list", "返回列表"],
  noMatch: ["There are none in that state.", "没有处于该状态的影片或演出。"],
  replace: ["Replace", "替换"],
  "replace.title": ["Replace “{name}”?", "要替换“{name}”吗？"],
  changedMeanwhile: [
    "It has changed since you opened it. Saving undoes that change.",
    "在您打开之后，它已被修改。继续保存将覆盖这些修改。",
  ],
  "schedule.add": ["Add showings", "添加场次"],
  "refusal.forbidden": [
    "Your token cannot change this, since it belongs to another venue too. Add your own under another name.",
    "它还属于其他场馆，当前令牌无权修改。请换一个名称另行添加。",
  ],
  "refusal.unknown_plan": ["There is no such seating plan.", "没有这张座位图。"],

  "productions.add": ["Add a film or show", "添加影片或演出"],
  "productions.edit": ["Edit a film or show", "编辑影片或演出"],
  "productions.none": ["No films or shows yet", "还没有影片或演出"],
  "productions.about": [
    "What you put on: its title, length and description.",
    "上映或上演的内容：片名、时长和简介。",
  ],
  "productions.reach": [
    "Showings that have not ended get the new title and description. A new length is only for new showings.",
    "新的片名和介绍会同步到尚未结束的场次；新的时长只用于之后添加的场次。",
  ],
  length: ["Length", "时长"],
  "length.field": ["Length in minutes", "时长（分钟）"],
  minutes: ["{count} min", "{count} 分钟"],
  "poster.help": [
    "The address of a picture on this site, such as /posters/dune.jpg. Without one, a poster is made from the title.",
    "本站图片的地址，如 /posters/dune.jpg。留空则按片名自动生成海报。",
  ],
  release: ["Release", "上映日期"],
  lastDay: ["Last day", "最后一天"],
  "dates.help": [
    "Both dates are optional, and are days in {zone}. It can have previews before its release.",
    "两个日期均可不填，按 {zone} 时间计算。上映前也可以安排点映。",
  ],
  "production.all": ["All", "全部"],
  "production.showing": ["Now showing", "正在上映"],
  "production.coming": ["Coming", "即将上映"],
  "production.retired": ["Retired", "已下映"],
  "run.both": ["{from} to {until}", "{from} 至 {until}"],
  "run.from": ["from {from}", "{from} 起"],
  "run.until": ["until {until}", "至 {until}"],
  retire: ["Retire", "下映"],
  "retire.title": ["Retire “{name}”?", "要下映“{name}”吗？"],
  "retire.body": [
    "No venue can add showings of it any more. Those that it has stay on sale, and tickets stay valid.",
    "所有场馆都不能再为它添加场次。已有场次继续售票，已售的票仍然有效。",
  ],
  "retired.help": [
    "It is retired. Saving brings it back, unless its last day has passed.",
    "它已下映。只要未过最后一天，保存后即恢复上映。",
  ],
  twin: ["Add another", "仍然添加"],
  "twin.title": ["“{title}” is already listed", "已有“{title}”"],
  "twin.body": [
    "Add another only if it is a different film or show with the same title.",
    "只有同名的另一部影片或演出才需要再次添加。",
  ],

  "halls.add": ["Add a hall", "添加影厅"],
  "halls.change": ["Replace the plan", "替换座位图"],
  "halls.export": ["Download as a spreadsheet", "下载为表格"],
  "halls.none": ["No halls yet", "还没有影厅"],
  "halls.about": [
    "Where people sit: give the rows and seats, or import a file.",
    "观众坐在哪里：填写排数和座位数，或导入文件。",
  ],
  "halls.name": ["Name of the hall", "影厅名称"],
  "halls.name.help": [
    "Halls with the same seats can share this plan.",
    "座位相同的影厅可以共用这张座位图。",
  ],
  "halls.replace": [
    "A plan has this name. New showings will get the new one. Showings that exist, and their tickets, keep the old.",
    "已有同名座位图。之后添加的场次将使用新图；已有场次及其售出的票仍使用旧图。",
  ],
  "halls.formats": [
    "A spreadsheet (CSV, .xlsx or .ods) with the columns row and seat, a plan from pretix or seats.io, or a text grid.",
    "含“排”“座”两列的表格（CSV、.xlsx 或 .ods）、pretix 或 seats.io 的座位图，或文本座位图。",
  ],
  "from.rows": ["Rows and seats", "按排填写"],
  "from.file": ["From a file", "导入文件"],
  "simple.rows": ["Rows", "排数"],
  "simple.seats": ["Seats in a row", "每排座位数"],
  "simple.names": ["Names of the rows", "排号"],
  "simple.aisles": ["Aisles after these seats", "在这些座位后留过道"],
  "simple.premium": ["Premium rows at the back", "后部优选排数"],
  "simple.accessible": ["Wheelchair places in front", "首排轮椅位数"],
  plan: ["Seating plan", "座位图"],
  seats: ["Seats", "座位数"],
  standing: ["Standing places", "站位数"],
  categories: ["Categories", "票档"],
  usedIn: ["Used in", "使用影厅"],
  front: ["Screen or stage", "银幕或舞台"],
  seatCount: ["{count} seats", "{count} 个座位"],
  "seatCount.one": ["1 seat"],
  area: ["{name}: {count} places", "{name}：{count} 个站位"],

  "prices.add": ["Add a price list", "添加价目表"],
  "prices.edit": ["Edit a price list", "编辑价目表"],
  "prices.none": ["No price lists yet", "还没有价目表"],
  "prices.about": [
    "What tickets cost: seat prices, ticket types and fees.",
    "票价多少：座位票价、票种和服务费。",
  ],
  "prices.stray": [
    "No seating plan has the category “{category}”. Check its spelling.",
    "没有任何座位图含“{category}”票档，请核对名称。",
  ],
  "prices.example": ["Evening", "晚场"],
  "prices.reach": [
    "Showings that exist keep their prices. The change is for those that you add later.",
    "已有场次的票价不变，修改只用于之后添加的场次。",
  ],
  "prices.copy": [
    "With another name or venue it is saved as a new list, and the old one stays.",
    "名称或场馆不同时将另存为新的价目表，原表保留。",
  ],
  "prices.replace": [
    "A price list has this name. Showings that exist keep their prices.",
    "已有同名价目表。已有场次的票价不变。",
  ],
  anySeat: ["Base price", "基础票价"],
  adapt: ["Adapt", "另存"],
});
