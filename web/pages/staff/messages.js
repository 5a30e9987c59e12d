// Words that the staff's pages share.

import { translator } from "../lib/i18n.js";
import refusals from "./refusal-messages.js";

export const t = translator({
  ...refusals,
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
  token: ["Token", "令牌"],
  signIn: ["Sign in", "登录"],
  signOut: ["Sign out", "退出"],
});

/**
 * A screen's own words, and these.
 * @param {import("../lib/i18n.js").Catalogue} own
 */
export const staffTranslator = (own) => translator({ ...t.catalogue, ...own });
