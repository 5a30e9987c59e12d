// The words for paying, refunds and the receipt.

export default {
  total: ["Total", "合计"],
  credit: ["Credit for your old tickets", "原票抵扣"],
  leftToPay: ["To pay", "应付"],
  pay: ["Pay {amount}", "支付 {amount}"],
  payWith: ["Pay {amount} with {provider}", "使用{provider}付款 {amount}"],
  "provider.stripe": ["Stripe", " Stripe "],
  "provider.wechat": ["WeChat Pay", "微信支付"],
  payCode: ["QR code to pay with", "付款二维码"],
  "payCode.how": ["Scan this code with your phone to pay.", "请用手机扫码付款。"],
  "attempt.open": [
    "We are waiting for your payment. If you have just paid, wait and do not pay again: it will show here.",
    "正在等待付款。如果您刚刚付了款，请稍候，不要重复支付，结果会显示在这里。",
  ],
  "attempt.processing": [
    "Your payment of {amount} is still being processed. Do not pay again. If it goes through, you will get either the tickets or your money back.",
    "您的 {amount} 付款仍在处理中，请勿重复支付。付款成功后，我们会为您出票或退款。",
  ],
  "attempt.closed": [
    "The payment was declined or not completed, and nothing was charged. Your tickets are still held: please try again.",
    "付款被拒绝或未完成，未扣款。您的票仍为您保留，请重试。",
  ],
  "attempt.paid": ["Your payment has arrived.", "已收到您的付款。"],
  payAtBoxOffice: ["Pay at the box office", "到售票处付款"],
  showAtBoxOffice: [
    "Give this order number at the box office before the time runs out:",
    "请在时限内向售票处出示此订单号：",
  ],
  "test.badge": ["Test payment", "测试支付"],
  "test.noMoney": ["No money moves.", "不会真实扣款。"],
  "test.others": ["Try other outcomes", "试试其他结果"],
  "test.fail": ["Decline", "支付失败"],
  "test.late": ["Pay late", "延迟到账"],
  "test.late.done": [
    "The payment will arrive just after the time runs out.",
    "这笔付款将在超时后片刻到账。",
  ],
  "test.twice": ["Pay twice", "重复支付"],
  "showAtBoxOffice.booking": [
    "Pay at the box office, with this order number:",
    "请凭此订单号到售票处付款：",
  ],
  bookNow: ["Book now", "立即预订"],
  "pay.unknown": [
    "We cannot tell just now whether this order is paid, so please wait. If you have paid, do not pay again.",
    "暂时无法确认此订单是否已支付，请稍候。如果您已付款，请勿重复支付。",
  ],
  unpaid: ["Not yet paid", "尚未付款"],
  unpaidBooking: ["This booking is not yet paid for", "此预订尚未付款"],
  "money.unused.due": [
    "We received {amount} that bought nothing. It will be paid back.",
    "我们收到的 {amount} 未能购票，将会退回。",
  ],
  "money.unused.paid_back": [
    "We received {amount} that bought nothing. It has been paid back.",
    "我们收到的 {amount} 未能购票，已退回。",
  ],
  "money.unused.nothing": [
    "A payment of {amount} bought nothing.",
    "一笔 {amount} 的付款未能购票。",
  ],
  "money.refund.due": [
    "A refund of {amount} will be paid back to you.",
    "退款 {amount} 将退回给您。",
  ],
  "money.refund.paid_back": [
    "A refund of {amount} has been paid back to you.",
    "退款 {amount} 已退回给您。",
  ],
  "money.refund.to_payer": [
    "A refund of {amount} goes to whoever paid for these tickets.",
    "退款 {amount} 将退给这些票的原付款人。",
  ],
  "money.refund.nothing": [
    "These tickets are no longer valid. Nothing is paid back for them.",
    "这些票已失效，没有需要退回的款项。",
  ],
  "money.kept": ["{amount} is not paid back", "{amount} 不予退还"],
  "money.allDue": ["In all, {amount} will be paid back to you.", "共有 {amount} 将退回给您。"],
  "credit.gift": ["Paid by the person who passed them on", "已由转赠人支付"],
  "credit.surplus": [
    "The other {amount} is refunded on your old order",
    "多出的 {amount} 在原订单中退回",
  ],
  goneTickets: ["Tickets that have left this order", "已退出此订单的票"],
  "adjustment.voucher": ["Voucher", "优惠码"],
  "adjustment.swap": ["Change of seats", "换座差额"],
  "adjustment.transfer": ["Fees and discounts", "手续费与优惠"],
  summary: ["What was ordered", "订单明细"],
  receipt: ["Receipt", "收据"],
  "print.receipt": ["Print the receipt", "打印收据"],
  "receipt.paid": ["Payment received", "已收款"],
  "receipt.payment_unmatched": ["Payment that bought nothing", "未能购票的付款"],
  "receipt.refunded": ["Refund", "退款"],
  "receipt.exchanged": ["Credit toward other tickets", "抵扣改签后的票"],
  "receipt.transferred": ["Went with the tickets passed on", "随转赠的票转出"],
};
