// Words that the staff's pages share. Refusals are worded for staff, who can act on the server's own message.

import { translator } from "../lib/i18n.js";

export const t = translator({
  "signIn.title": ["Operator sign-in", "运营人员登录"],
  "signIn.help": [
    "Enter a secret from “usher token new”, or open the link that “usher web --open-staff” printed. It is kept until you close this tab.",
    "请输入“usher token new”生成的密钥，或打开“usher web --open-staff”输出的链接。关闭本标签页后即清除。",
  ],
  "signIn.refused": [
    "The server does not accept the token that this tab had. Sign in with another.",
    "服务器不接受本标签页保存的令牌，请换一个令牌登录。",
  ],
  "signIn.withdrawn": [
    "Your token has been withdrawn. Ask for a new one.",
    "您的令牌已被撤销，请申请新的令牌。",
  ],
  "signIn.withdrawn.change": [
    "Your token has been withdrawn, so your last change was not made. Ask for a new token, and make it again.",
    "您的令牌已被撤销，刚才的操作没有生效。请申请新的令牌后重新操作。",
  ],
  "page.admin": ["Back office", "后台"],
  "page.counter": ["Counter", "售票"],
  "page.scan": ["Door", "验票"],
  "pager.back": ["Previous", "上一页"],
  "pager.next": ["Next", "下一页"],
  "pager.page": ["Page {number}", "第 {number} 页"],
  "refusal.other": ["The server refused that: {detail}", "服务器拒绝了该请求：{detail}"],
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
    "No answer came from the server ({status}).",
    "服务器没有响应（{status}）。",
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

/**
 * A screen's own words, and these.
 * @param {import("../lib/i18n.js").Catalogue} own
 */
export const staffTranslator = (own) => translator({ ...t.catalogue, ...own });
