// The words of the door.

import { staffTranslator } from "../staff/messages.js";

export const t = staffTranslator({
  code: ["Ticket code", "票码"],
  check: ["Check", "验票"],
  gate: ["Gate", "检票口"],
  anyShowing: ["Any showing", "不限场次"],
  direction: ["Direction", "方向"],
  "direction.in": ["Coming in", "入场"],
  "direction.out": ["Going out", "离场"],

  "verdict.ready": ["Ready", "请出示门票"],
  "verdict.readyOut": ["Ready for exits", "离场请出示门票"],
  "verdict.checking": ["Checking…", "正在验票…"],
  "verdict.admitted": ["Admit", "可以入场"],
  "verdict.left": ["Exit recorded", "已登记离场"],
  "verdict.refused": ["Do not admit", "不可入场"],
  "verdict.refusedOut": ["Exit not recorded", "未登记离场"],
  "verdict.unknown": ["No answer", "未收到结果"],
  "verdict.undone": ["Undone", "已撤销"],
  "ready.how": ["Scan a ticket, or type its code.", "请扫描门票，或输入票码。"],
  "unknown.how": [
    "Let nobody through yet. Scan the ticket again: that is safe.",
    "请暂勿放行，再扫一次即可，不会重复验票。",
  ],
  missed: [
    "A ticket just before this one did not pass. See “Latest scans”.",
    "刚才有一张票未通过，请查看“最近验票”。",
  ],
  recent: ["Latest scans", "最近验票"],
  codeEnd: ["Code …{end}", "票码 …{end}"],
  again: ["Ask again", "重新查询"],

  undo: ["Undo", "撤销"],
  "undo.unused": ["The ticket for {place} is unused again.", "{place} 的票已恢复为未使用。"],
  "undo.exit": [
    "The last scan was an exit, and is undone: {place} counts as inside again.",
    "上一次是离场记录，现已撤销：{place} 重新计为在场。",
  ],
  "undo.stillUsed": [
    "The scan is undone, but an earlier entry of {place} stands.",
    "本次验票已撤销，但 {place} 此前的入场记录仍然有效。",
  ],

  "count.admitted": ["Admitted", "已入场"],
  "count.inside": ["Inside", "在场"],
  "count.to_come": ["To come", "未到"],
  "count.gate": ["At this gate", "本检票口"],

  "camera.start": ["Use the camera", "打开相机"],
  "camera.stop": ["Stop the camera", "关闭相机"],
  "camera.picture": ["What the camera sees", "相机画面"],
  "camera.insecure": [
    "The camera works only if this page’s address begins with https. A hand scanner works here too.",
    "只有通过 https 打开本页面才能使用相机。扫码枪仍可使用。",
  ],
  "camera.NotAllowedError": [
    "The browser may not use the camera. Allow it in this site’s settings, and try again.",
    "浏览器无权使用相机。请在网站设置中允许后重试。",
  ],
  "camera.NotFoundError": ["This device has no camera.", "此设备没有相机。"],
  "camera.failed": [
    "The camera did not start. Check the connection, close other apps that use it, and try again.",
    "相机未能启动。请检查网络，关闭其他占用相机的应用后重试。",
  ],

  used: ["Already used: admitted {time}.", "此票已使用：已于 {time} 入场。"],
  "refusal.unknown_ticket": [
    "No ticket has this code. It may have been replaced.",
    "没有这个票码，它可能已被更换。",
  ],
  "refusal.ticket_refunded": [
    "This ticket was refunded or cancelled, or has been exchanged or passed on.",
    "此票已退票或已取消，或已改签、转让。",
  ],
  "refusal.wrong_showing": ["This ticket is for another showing.", "此票属于其他场次。"],
  "refusal.too_early": [
    "Too early: entry opens in {wait}. The ticket stays unused.",
    "还未开始入场，请在{wait}后再来。此票仍未使用。",
  ],
  "refusal.too_late": ["This ticket’s showing has ended.", "此票的场次已结束。"],
  "refusal.forbidden": [
    "Your token may not scan this ticket. It may be for another venue.",
    "您的令牌无权验此票，它可能属于其他场馆。",
  ],
  notInside: ["This ticket does not count as inside.", "此票当前不在场内。"],
});
