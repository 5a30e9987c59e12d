// The dashboard's words. Refusals are worded for staff, who can act on the server's own message.

import live from "./live/live-messages.js";
import office from "./office/office-messages.js";
import scans from "./door/scan-messages.js";

export default {
  en: {
    ...live.en,
    ...office.en,
    ...scans.en,
    dashboard: "Dashboard",
    "view.live": "Live",
    "view.orders": "Orders",
    "view.refunds": "Refunds due",
    "view.rooms": "Study rooms",
    "view.door": "Door",
    "signIn.title": "Operator sign-in",
    "signIn.help":
      "Enter a secret from “usher token new”, or open the link that “usher web --open-staff” printed. It is kept until you close this tab.",
    token: "Token",
    signIn: "Sign in",
    signOut: "Sign out",
    "refusal.unauthorized":
      "The server does not accept that token. Check that you copied all of it.",
    "refusal.forbidden": "Your token’s role does not allow this. Sign in with another.",
    "refusal.unreachable": "No answer ({detail}). What you see may be out of date.",
    "refusal.outcome_unknown":
      "No answer came, so this may or may not be done. It is safe to do it again.",
    "refusal.invalid_request": "The server refused that: {detail}",
    "refusal.wrong_state": "That is not possible now: {detail}",
    "refusal.stale_version":
      "Nothing was done, because someone else has changed this order. Check how it stands now.",
    "refusal.change_id_reused": "Nothing was done. Reload the page and try again.",
    "refusal.expired": "It is too late for that: {detail}",
    "refusal.too_early": "Check-in opens in {wait}.",
    "refusal.seat_taken":
      "Nothing was changed, because an order holds {seats}. Leave those out, or refund the order first.",
    "refusal.unknown_seat": "Nothing was changed: {detail}",
    "refusal.unpaired_seat": "Couple seats go in pairs. Choose {seats} too.",
  },
  zh: {
    ...live.zh,
    ...office.zh,
    ...scans.zh,
    dashboard: "运营看板",
    "view.live": "实时",
    "view.orders": "订单",
    "view.refunds": "待退款",
    "view.rooms": "自习室",
    "view.door": "验票",
    "signIn.title": "运营人员登录",
    "signIn.help":
      "请输入“usher token new”生成的密钥，或打开“usher web --open-staff”输出的链接。关闭本标签页后即清除。",
    token: "令牌",
    signIn: "登录",
    signOut: "退出",
    "refusal.unauthorized": "服务器不接受该令牌，请检查是否复制完整。",
    "refusal.forbidden": "当前令牌的角色无权进行此操作，请换一个令牌登录。",
    "refusal.unreachable": "没有响应（{detail}），页面内容可能不是最新的。",
    "refusal.outcome_unknown": "没有收到答复，无法确定是否已完成。可以放心重试。",
    "refusal.invalid_request": "服务器拒绝了该请求：{detail}",
    "refusal.wrong_state": "当前状态下无法操作：{detail}",
    "refusal.stale_version": "未作任何更改：该订单已被其他人修改。请查看最新状态。",
    "refusal.change_id_reused": "未作任何更改。请刷新页面后重试。",
    "refusal.expired": "已超过时限：{detail}",
    "refusal.too_early": "{wait}后才能签到。",
    "refusal.seat_taken": "未作任何更改：{seats} 已被订单占用。请去掉这些座位，或先退票。",
    "refusal.unknown_seat": "未作任何更改：{detail}",
    "refusal.unpaired_seat": "情侣座须成对操作，请同时选择 {seats}。",
  },
};
