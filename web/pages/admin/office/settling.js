// Records that refunds have been paid back, after one question for all of them.

import { sumOf } from "../../lib/amounts.js";
import { path } from "../../lib/api.js";
import { formatDateTime } from "../../lib/i18n.js";
import { money } from "../../staff/money.js";
import { zoneOf } from "../../staff/venues.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, when } from "../../ui/draw.js";
import { t } from "./refund-messages.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { Action, News } from "../../ui/action.js" */
/**
 * @typedef {object} Refund
 * @property {string} refund
 * @property {string} payment
 * @property {string} order
 * @property {string} amount
 * @property {string} currency
 * @property {string} reason
 * @property {string} created_at
 * @property {string | null} settled_at
 * @property {string} settled_by
 * @property {string} [buyer]
 * @property {string} [venue]
 * @property {string} [for_showing]
 */

const MOST_NAMED = 5;

/** @param {{amount: string, currency: string}[]} refunds */
export function totalOf(refunds) {
  const totals = [...new Set(refunds.map(({ currency }) => currency))].sort().map((currency) => {
    const amounts = refunds.filter((one) => one.currency === currency).map((one) => one.amount);
    return money(sumOf(amounts), currency);
  });
  return totals.join(" + ");
}

/** @type {(lines: string[], count: number) => unknown} the first of so many */
const shortList = (lines, count) =>
  html`<ul class="short-list">
    ${lines.map((line) => html`<li>${line}</li>`)}
    ${when(count > lines.length, () => html`<li>${t("more", { count: count - lines.length })}</li>`)}
  </ul>`;

/** @param {Refund} refund */
const label = ({ amount, currency, buyer, payment }) =>
  [money(amount, currency), buyer, payment].filter(Boolean).join(" · ");

/** @type {(operator: Operator, refund: Refund, code: string, zone: string) => Promise<string>} */
async function whyNot({ api }, refund, code, zone) {
  /** @type {{refunds: Refund[]} | null} */
  const paid = await api.get(path`/v1/payments/${refund.payment}`).catch(() => null);
  const { settled_at: at, settled_by: by } =
    paid?.refunds.find((one) => one.refund === refund.refund) ?? {};
  const reason = t.or(`refusal.${code}`, code);
  const first = at && t("settle.already", { who: by || "–", when: formatDateTime(at, zone) });
  return `${label(refund)}: ${first || reason}`;
}

/**
 * @param {Operator} operator
 * @param {Action} action the one that runs this
 * @param {Refund[]} refunds
 * @returns {Promise<News>}
 */
export async function settle(operator, action, refunds) {
  const [count, zone] = [refunds.length, zoneOf(operator, refunds[0].venue)];
  const question = t("settle.question", { amount: totalOf(refunds) });
  const result = html`${shortList(refunds.slice(0, MOST_NAMED).map(label), count)}
    <p>${t("settle.result", { count })}</p>`;
  if (!(await confirmDialog(question, result, t("settle.yes", { count })))) return;

  const ids = refunds.map(({ refund }) => refund);
  // The id tells this operator from a colleague who has the same token.
  /** @type {{settled: string[], refused: {refund: string, code: string}[]}} */
  const { settled, refused } = await action.once(ids, (change) =>
    operator.api.post("/v1/refunds/settle", { refunds: ids, change }),
  );
  const done = refunds.filter(({ refund }) => settled.includes(refund));
  const news = t("settle.done", { count: done.length, amount: totalOf(done) });
  if (refused.length === 0) return news;
  const reasons = refused
    .slice(0, MOST_NAMED)
    .map(({ refund, code }) => whyNot(operator, refunds[ids.indexOf(refund)], code, zone));
  const content = html`${when(done.length > 0, () => news)}
    <b>${t("settle.refused", { count: refused.length })}</b>
    ${shortList(await Promise.all(reasons), refused.length)}`;
  return { tone: "bad", content };
}
