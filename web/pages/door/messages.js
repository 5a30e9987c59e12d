// The door screen's words.

import { translator } from "../lib/i18n.js";

export const t = translator({
  title: ["Free seats", "空位"],
  now: ["Now", "当前"],
  freeNow: ["Free now", "当前空位"],
  of: ["of {count} seats, until {time}", "共 {count} 座，本时段至 {time}"],
  closed: ["Closed", "未开放"],
  freeFrom: ["Free from {time}", "{time} 起空位"],
  later: ["Free seats later", "之后各时段的空位"],
  paused: ["Booking is paused.", "预约已暂停。"],
  "look.free": ["Free", "空闲"],
  "look.brief": ["Free now, booked next", "当前空闲，下一时段已约"],
  "look.ending": ["Free now, out of use next", "当前空闲，下一时段停用"],
  "look.taken": ["Not free", "不可用"],
  bookAt: ["Book at", "预约网址"],
  stale: [
    "No connection. These are the seats as of {time}.",
    "连接已断开，显示的是 {time} 的座位情况。",
  ],
  offline: ["No connection. Trying again…", "连接已断开，正在重试…"],
});
