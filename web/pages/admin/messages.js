// The words of the back office's menu.

import { translator } from "../lib/i18n.js";

export const t = translator({
  menu: ["Menu", "菜单"],
  noScreen: [
    "There is no such screen for your role. Choose one from the menu.",
    "当前角色没有这个页面，请从菜单中选择。",
  ],
  "group.today": ["Sales", "销售"],
  "group.programme": ["Programme", "排片"],
  "group.offers": ["Offers", "优惠与候补"],
  "group.rooms": ["Study rooms", "自习室"],
  "screen.live": ["Live", "实时"],
  "screen.orders": ["Orders", "订单"],
  "screen.refunds": ["Refunds due", "待退款"],
  "screen.reports": ["Reports", "报表"],
  "screen.schedule": ["Schedule", "排期"],
  "screen.showing": ["Showing", "场次"],
  "screen.productions": ["Films and shows", "影片与演出"],
  "screen.halls": ["Halls and plans", "影厅与座位图"],
  "screen.prices": ["Price lists", "价目表"],
  "screen.vouchers": ["Vouchers", "优惠码"],
  "screen.seasons": ["Seasons", "季票"],
  "screen.waitlists": ["Waiting lists", "候补名单"],
  "screen.rooms": ["Use of rooms", "使用情况"],
  "screen.terms": ["Terms and hours", "学期与开放时间"],
});
