// The dashboard's words. Refusals are worded for staff, who can act on the server's own message.

import { translator } from "../lib/i18n.js";
import live from "./live/live-messages.js";
import office from "./office/office-messages.js";
import scans from "./door/scan-messages.js";

export const t = translator({
  ...live,
  ...office,
  ...scans,
  dashboard: ["Dashboard", "运营看板"],
  "view.live": ["Live", "实时"],
  "view.orders": ["Orders", "订单"],
  "view.refunds": ["Refunds due", "待退款"],
  "view.rooms": ["Study rooms", "自习室"],
  "view.door": ["Door", "验票"],
  "signIn.title": ["Operator sign-in", "运营人员登录"],
  "signIn.help": [
    "Enter a secret from “usher token new”, or open the link that “usher web --open-staff” printed. It is kept until you close this tab.",
    "请输入“usher token new”生成的密钥，或打开“usher web --open-staff”输出的链接。关闭本标签页后即清除。",
  ],
  token: ["Token", "令牌"],
  signIn: ["Sign in", "登录"],
  signOut: ["Sign out", "退出"],
  "refusal.unauthorized": [
    "The server does not accept that token. Check that you copied all of it.",
    "服务器不接受该令牌，请检查是否复制完整。",
  ],
  "refusal.forbidden": [
    "Your token’s role does not allow this. Sign in with another.",
    "当前令牌的角色无权进行此操作，请换一个令牌登录。",
  ],
  "refusal.unreachable": [
    "No answer ({detail}). What you see may be out of date.",
    "没有响应（{detail}），页面内容可能不是最新的。",
  ],
  "refusal.outcome_unknown": [
    "No answer came, so this may or may not be done. It is safe to do it again.",
    "没有收到答复，无法确定是否已完成。可以放心重试。",
  ],
  "refusal.invalid_request": ["The server refused that: {detail}", "服务器拒绝了该请求：{detail}"],
  "refusal.wrong_state": ["That is not possible now: {detail}", "当前状态下无法操作：{detail}"],
  "refusal.stale_version": [
    "Nothing was done, because someone else has changed this order. Check how it stands now.",
    "未作任何更改：该订单已被其他人修改。请查看最新状态。",
  ],
  "refusal.change_id_reused": [
    "Nothing was done. Reload the page and try again.",
    "未作任何更改。请刷新页面后重试。",
  ],
  "refusal.expired": ["It is too late for that: {detail}", "已超过时限：{detail}"],
  "refusal.too_early": ["Check-in opens in {wait}.", "{wait}后才能签到。"],
  "refusal.seat_taken": [
    "Nothing was changed, because an order holds {seats}. Leave those out, or refund the order first.",
    "未作任何更改：{seats} 已被订单占用。请去掉这些座位，或先退票。",
  ],
  "refusal.unknown_seat": ["Nothing was changed: {detail}", "未作任何更改：{detail}"],
  "refusal.unpaired_seat": [
    "Couple seats go in pairs. Choose {seats} too.",
    "情侣座须成对操作，请同时选择 {seats}。",
  ],
});
