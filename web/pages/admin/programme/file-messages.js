// The words for importing a file, and for what the server finds in it.

import { translator } from "../../lib/i18n.js";
import { t as shared } from "./messages.js";

export const t = translator({
  ...shared.catalogue,
  file: ["File", "文件"],
  "file.choose": ["Choose a file", "选择文件"],
  "file.tooLarge": ["That file is over 64 MiB, which is too large.", "文件超过 64 MiB，无法导入。"],
  "file.unreadable": [
    "That file could not be opened. Choose it again.",
    "无法打开文件，请重新选择。",
  ],
  automatic: ["–", "–"],
  pick: ["Sheet or plan", "工作表或座位图"],
  encoding: ["Encoding", "文字编码"],
  "encoding.gbk": ["Simplified Chinese (GBK)", "简体中文（GBK）"],
  "encoding.big5": ["Traditional Chinese (Big5)", "繁体中文（Big5）"],
  "encoding.windows-1252": ["Western European", "西欧文字"],
  "encoding.utf-16le": ["Unicode (UTF-16)", "Unicode（UTF-16）"],
  date_order: ["Order in dates", "日期顺序"],
  "date_order.dmy": ["Day, month, year", "日、月、年"],
  "date_order.mdy": ["Month, day, year", "月、日、年"],
  "date_order.ymd": ["Year, month, day", "年、月、日"],
  columns: ["Which column is which", "指定各列的含义"],
  "column.row": ["Row column", "排号列"],
  "column.seat": ["Seat column", "座号列"],
  "column.section": ["Section column", "区域列"],
  "column.category": ["Category column", "票档列"],
  "column.kind": ["Kind of seat column", "座位类型列"],
  "column.floor": ["Floor column", "楼层列"],
  "column.id": ["Seat id column", "座位编号列"],
  "column.production": ["Film column", "影片列"],
  "column.date": ["Date column", "日期列"],
  "column.time": ["Time column", "时间列"],
  "column.venue": ["Venue column", "场馆列"],
  "column.hall": ["Hall column", "影厅列"],
  "column.plan": ["Seating plan column", "座位图列"],
  "column.price_list": ["Price list column", "价目表列"],
  "column.ignore": ["Column to ignore", "忽略的列"],
  "ask.pick": ["The file holds several. Choose one above.", "文件中有多份内容，请在上方选择一份。"],
  "ask.columns": [
    "Usher does not know these columns: {name}. Say above which is which.",
    "无法识别这些列：{name}。请在上方指定各列的含义。",
  ],
  "ask.ignored": ["These columns are ignored: {name}.", "以下列将被忽略：{name}。"],
  "ask.parts": [
    "The column “{name}” is ignored, but it divides the seats of a row. Say above what it is, or to ignore it.",
    "“{name}”列将被忽略，但它把同一排的座位分成了几组。请在上方指定它的含义，或确认忽略。",
  ],
  "ask.encoding": [
    "The file’s text cannot be read. Choose its encoding above.",
    "无法读取文件中的文字，请在上方选择文字编码。",
  ],
  "ask.dateOrder": [
    "The date {name} can be read in two ways. Choose the order in dates above.",
    "日期 {name} 有两种读法，请在上方选择日期顺序。",
  ],
  "ask.plan": [
    "The file names no seating plan. Choose one above.",
    "文件中没有座位图，请在上方选择。",
  ],
  "fault.noPrice": [
    "The price list has no price for the category “{name}”.",
    "价目表中没有“{name}”票档的价格。",
  ],
  "fault.lastDay": [
    "That is after the last day of the film or show.",
    "已超过影片或演出的最后一天。",
  ],
  "fault.noProduction": [
    "“{name}” is not among the films and shows. Add it there first.",
    "影片与演出中没有“{name}”，请先添加。",
  ],
  "fault.opens": ["The sale would open only after the showing.", "开售时间晚于该场次。"],
  asWorded: ["{text}", "服务器提示：{text}"],
  "fault.past": ["That time has passed.", "该时间已过。"],
  "warning.past": ["Times that have passed are left out.", "已过去的时间不会添加。"],
  "warning.cancelled": [
    "Some of these showings were cancelled, and stay off sale.",
    "部分场次此前已取消，不会恢复售票。",
  ],
  "warning.exist": [
    "Some of these showings exist with other settings, and keep them.",
    "部分场次已存在且设置不同，将保持原样。",
  ],
  warnings: ["Check this before you save", "保存前请核对"],
  more: ["And {count} more.", "另有 {count} 项。"],
});
