// The words of Refunds due and of the payment alerts.

import { staffTranslator } from "../../staff/messages.js";

export const t = staffTranslator({
  help: [
    "Pay each refund back, and then settle it here. If Usher is set up to pay back through Stripe or WeChat Pay, it pays and settles those by itself: do not pay them too.",
    "请先退回款项，再在这里结清。如果已为 Stripe 或微信支付启用自动退款，这些退款会自动退回并结清，请勿重复退款。",
  ],
  search: ["Part of a buyer, payment or order id", "顾客、支付单号或订单号（可只输一部分）"],
  withSettled: ["Show settled ones too", "同时显示已结清的"],
  onlyShowing: ["These are the refunds of one showing.", "以下仅为一个场次的退款。"],
  showAll: ["Show all", "显示全部"],
  countDue: ["{count} refunds due", "{count} 笔待退"],
  "countDue.one": ["1 refund due"],
  noRefunds: ["No refund is due", "没有待退款"],
  noMatch: ["No refund matches", "没有符合条件的退款"],
  noBuyer: ["Unknown buyer", "未知顾客"],
  reason: ["Reason", "原因"],
  due: ["Due", "待退"],
  settled: ["Settled", "已结清"],
  choice: ["Choice", "选择"],
  choose: ["Choose the refund of {payment}", "选择 {payment} 的退款"],
  choosePage: ["Choose all on this page", "全选本页"],
  settleChosen: ["Settle {count} ({amount})", "结清 {count} 笔（{amount}）"],
  settleAll: ["Settle all {count}", "结清全部 {count} 笔"],
  "settleAll.one": ["Settle it"],
  settleOldest: ["Settle the oldest {count}", "结清最早的 {count} 笔"],
  more: ["and {count} more", "另有 {count} 笔"],
  "settle.question": ["Has {amount} been paid back?", "{amount} 已经退回了吗？"],
  "settle.result": [
    "These {count} refunds count as paid back for good. Settling moves no money.",
    "这 {count} 笔退款将记为已退回，无法撤销。结清本身不会转账。",
  ],
  "settle.result.one": ["This refund counts as paid back for good. Settling moves no money."],
  "settle.yes": ["Yes, settle {count} refunds", "确认结清 {count} 笔"],
  "settle.yes.one": ["Yes, settle it"],
  "settle.done": ["{count} refunds of {amount} are settled.", "已结清 {count} 笔，共 {amount}。"],
  "settle.done.one": ["The refund of {amount} is settled."],
  "settle.refused": ["{count} were not settled by you:", "有 {count} 笔不是由您结清的："],
  "settle.refused.one": ["One was not settled by you:"],
  "settle.already": [
    "already settled by {who} ({when}). Check that it was not paid back twice.",
    "已由 {who} 于 {when} 结清，请核对是否重复退款。",
  ],

  alerts: ["Payment alerts ({number})", "支付警报（{number}）"],
  "alert.held": [
    "A refund could not be paid. Fix the cause and clear this to try again, or pay it yourself and settle it.",
    "一笔退款未能退回。请排除原因后清除此警报以重试，或自行退款后结清。",
  ],
  "alert.unpaid": [
    "A refund is listed as settled, but the provider has not paid it. See that the buyer has the money, and then clear this.",
    "一笔退款已记为结清，但支付平台并未退回。请确认顾客收到款项后再清除此警报。",
  ],
  "alert.outside": [
    "A refund was made outside Usher, so this payment’s refunds wait. Settle what it has paid, and then clear this.",
    "有一笔退款是在 Usher 之外办理的，该支付的退款已暂停。请先结清已退的部分，再清除此警报。",
  ],
  "alert.foreign": [
    "Money was taken for an order that is not known here. Clearing this pays it back. If it belongs to another system, settle its refund first.",
    "收到一笔不明订单的付款。清除此警报后将自动退回；如果它属于其他系统，请先结清这笔退款。",
  ],
  "alert.unrecorded": [
    "A payment could not be recorded. Pay it back at the provider, and then clear this.",
    "一笔付款无法入账。请在支付平台退回后再清除此警报。",
  ],
  "alert.unclosed": [
    "A payment could not be closed. Look at the provider whether it was paid, and then clear this.",
    "一笔支付无法关闭。请到支付平台核实是否已付款，再清除此警报。",
  ],
  "alert.account": [
    "A provider’s account keeps failing. Have its keys and the network checked; this goes when it works again.",
    "支付账户持续出错。请检查密钥和网络，恢复后此警报会自动消失。",
  ],
  "alert.other": ["A payment needs looking into.", "有一笔支付需要核查。"],
  "alert.clear": ["Clear", "清除"],
  "alert.question": ["Clear this alert?", "要清除这条警报吗？"],
  "alert.result": [
    "Any refund that it holds back may then be paid to the buyer at once.",
    "清除后，因它而暂停的退款可能会立即退给顾客。",
  ],
  "alert.yes": ["Yes, clear it", "确认清除"],
});
