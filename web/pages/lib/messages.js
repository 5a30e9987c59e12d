// Words that all pages share.

import { translator } from "./i18n.js";

export const t = translator({
  skip: ["Skip to the content", "跳到正文"],
  navigation: ["Main", "主导航"],
  showings: ["What’s on", "场次"],
  orders: ["My orders", "我的订单"],
  otherLanguage: ["中文", "English"],
  loading: ["Loading…", "加载中…"],
  outOfDate: ["What you see may be out of date.", "页面内容可能不是最新的。"],
  retry: ["Try again", "重试"],
  back: ["Go back", "返回"],
  failed: ["This page could not be shown", "无法显示此页面"],
  hall: ["Hall {hall}", "{hall} 号厅"],
  "place.seat": ["Row {row}, Seat {number}", "{row}排{number}座"],
  "place.accessible": ["Accessible", "无障碍座位"],
  "place.couple": ["Couple seat", "情侣座"],
  "place.ofKind": ["{place} ({kind})", "{place}（{kind}）"],
  "state.locked": ["On hold", "已锁座"],
  "state.awaiting_payment": ["Awaiting payment", "待支付"],
  "state.sold": ["Confirmed", "已确认"],
  "state.released": ["Given up", "已放弃"],
  "state.expired": ["Expired", "已超时"],
  "state.refunded": ["Refunded", "已退款"],
  "state.cancelled": ["Cancelled", "已取消"],
  "state.no_show": ["No-show", "未到场"],
  "state.checked_in": ["Checked in", "已签到"],
  "state.away": ["Stepped out", "暂离"],
  "state.exchanged": ["Exchanged", "已改签"],
  "state.transferred": ["Passed on", "已转赠"],
  "state.completed": ["Completed", "已完成"],
});
