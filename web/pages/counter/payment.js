// The total, the cash and its change, and the buttons that sell; or else a sale that is in doubt.

import { sumOf } from "../lib/amounts.js";
import { newId } from "../lib/api.js";
import { explain } from "../lib/refusals.js";
import { amountOf, moneyField } from "../staff/fields.js";
import { money } from "../staff/money.js";
import { focusOn, html, when } from "../ui/draw.js";
import { notice } from "../ui/widgets.js";
import { desk, draft, requestFor } from "./draft.js";
import { keyButton, keyCap } from "./keys.js";
import { t } from "./messages.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { SeatMap } from "../seatmap/seat-map.js" */
/** @import { Action } from "../ui/action.js" */
/** @import { Pending, Seller } from "./seller.js" */

const CASH_FIELD = "[name=received]";

/** @type {(seller: Seller, action: Action, showing: Showing, map: SeatMap) => unknown} */
export function paymentView(seller, action, showing, map) {
  const { currency } = showing;
  const request = requestFor(showing);
  const isReady = request && draft.voucher === draft.typedVoucher.trim();
  const quote = isReady ? seller.quote(request) : null;
  const [total, refusal] = [quote?.value?.total, quote?.value ? quote.value.refusal : quote?.error];
  const received = /^\d+(\.\d+|,\d{1,2})?$/.test(draft.received) ? amountOf(draft.received) : "";
  const isShort = total && received && Number(received) < Number(total);
  const lack = () => t("short", { amount: money(sumOf([total ?? ""], [received]), currency) });

  /** @param {string} method sells at the total that this very drawing shows */
  function sell(method) {
    const till = desk.till.trim();
    if (!total) return action.say("warn", t("noTotal"));
    if (!till) return action.say("warn", t("till.needsName"));
    if (method === "cash" && isShort) return action.say("warn", lack());
    const cash = { received: method === "cash" ? received : "" };
    const sale = { order: newId(), amount: total, currency, method, ...cash };
    action.run(() => seller.send({ ...sale, request: { ...request, till } }));
  }

  /** @param {Event} event */
  function sellForCash(event) {
    event.preventDefault();
    sell("cash");
  }

  const change = () =>
    isShort ? lack() : `${t("change")} ${money(sumOf([received], [total ?? ""]), currency)}`;
  const hasFees = showing.ticket_fees?.length || showing.order_fees?.length;
  return html`<div class="stack tight payment">
    ${when(!request, () => notice("warn", t("best.mixed")))}
    ${when(refusal, () => notice("bad", explain(refusal, { t, nameSeat: (id) => map.layout.nameOf(id) })))}
    ${when(!refusal, () => action.notice())}
    <p class="due" role="status">
      <span
        >${t("total")}
        ${when(hasFees, () => html`<small class="muted">${t("withFees")}</small>`)}</span
      >
      <b class="figure">${total ? money(total, currency) : "–"}</b>
    </p>
    <form class="stack tight" @submit=${sellForCash}>
      <div class="field-row">
        ${moneyField(t("received"), draft, "received", currency, { required: false })}
        <span class="key-hint" aria-keyshortcuts="F2" @click=${() => focusOn(CASH_FIELD)}
          >${keyCap("F2")}</span
        >
      </div>
      ${when(total && received, () => html`<p class="change number" role="status">${change()}</p>`)}
      <div class="pay-buttons">
        <button class="button primary">${t("method.cash")}${keyCap("↵")}</button>
        ${keyButton("F4", t("method.card"), () => sell("card"), "primary")}
      </div>
    </form>
  </div>`;
}

/** @type {(seller: Seller, action: Action, sale: Pending) => unknown} */
export function pendingView(seller, action, sale) {
  const amount = money(sale.amount, sale.currency);
  if (action.running === true)
    return html`<p class="empty" role="status">
      <span class="spinner"></span>${t("selling", { amount })}
    </p>`;
  seller.lookFor(sale);
  const drop = async () =>
    (await seller.drop(sale))
      ? { tone: /** @type {const} */ ("info"), content: t("dropped") }
      : undefined;
  return html`${notice("warn", t("doubt", { amount }))} ${action.notice()}
    <div class="pay-buttons">
      ${action.button(t("resend"), () => seller.send(sale), { classes: "primary" })}
      ${action.button(t("drop"), drop)}
    </div>`;
}
