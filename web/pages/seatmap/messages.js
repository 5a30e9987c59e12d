// The words of the seat map.

import { translator } from "../lib/i18n.js";

export const t = translator({
  label: ["Seat map", "座位图"],
  keys: [
    "Arrow keys move, Enter chooses. F finds the next free seat, A the next accessible one, Page Down the next section. + and − zoom.",
    "方向键移动，回车键选座。F 跳到下一个空位，A 跳到下一个无障碍座位，Page Down 跳到下一区。+ 和 − 缩放。",
  ],
  place: ["Row {row}, Seat {number}", "{row}排{number}座"],
  stage: ["Stage", "舞台"],
  screen: ["Screen", "银幕"],
  live: ["Live · {count} seats available", "实时 · 余 {count} 个座位"],
  "live.one": ["Live · 1 seat available"],
  reconnecting: [
    "Reconnecting… The map may be out of date.",
    "正在重新连接… 座位图可能不是最新的。",
  ],
  zoomIn: ["Zoom in", "放大"],
  zoomOut: ["Zoom out", "缩小"],
  zoomFit: ["Show the whole hall", "显示全场"],
  free: ["Available", "可选"],
  locked: ["On hold", "已锁定"],
  sold: ["Sold", "已售"],
  blocked: ["Not for sale", "不可售"],
  selected: ["Chosen", "已选"],
  standard: ["Standard", "普通"],
  accessible: ["Accessible", "无障碍座位"],
  couple: ["Couple seat", "情侣座"],
  noCharge: ["Free", "免费"],
  opens: ["from {time}", "{time} 开售"],
});
