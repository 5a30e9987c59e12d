// What staff can do to an order as it stands, or else why they cannot.

import { path } from "../../lib/api.js";
import { ticketNames } from "../../order/history.js";
import { hasTickets, isHeld, needsPaying } from "../../order/rules.js";
import { amountOf, moneyField } from "../../staff/fields.js";
import { money } from "../../staff/money.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, nothing, when } from "../../ui/draw.js";
import { notice } from "../../ui/widgets.js";
import { t } from "./messages.js";
import { moneyLeft, Refunder } from "./refunding.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { Card, KeyedTicket } from "./order-card.js" */

export class OrderChanges {
  #operator;
  #action;
  #refunder;
  #typed = { about: "", chosen: /** @type {Set<string>} */ (new Set()), amount: "" };

  /**
   * @param {Operator} operator
   * @param {() => Card | undefined} current
   */
  constructor(operator, current) {
    this.#operator = operator;
    const about = () => [current()?.version, current()?.history.length];
    this.#action = new Action({ t, about });
    this.#refunder = new Refunder(operator.api, this.#action, current);
  }

  /** @param {Card} order a choice and an amount end with the tickets and money that they were for */
  #draft({ version, refunded }) {
    const about = `${version} ${refunded}`;
    if (this.#typed.about !== about) this.#typed = { about, chosen: new Set(), amount: "" };
    return this.#typed;
  }

  /** @param {Card} order */
  chosenIn(order) {
    return this.#draft(order).chosen;
  }

  /** @param {Card} order */
  canRefund({ state, archived, tickets }) {
    return this.#operator.may("sales") && state === "sold" && !archived && tickets.length > 0;
  }

  /** @param {Card} order */
  view(order) {
    const [said, made] = [this.#action.notice(), this.#refunder.madeUnanswered()];
    const outcome = said === nothing && made ? notice("good", made) : said;
    const why = this.#hindrance(order);
    const mayChange = this.#operator.may("door") && !order.archived;
    return html`${when(why, () => html`<p class="small muted">${t(`why.${why}`)}</p>`)}
    ${when(mayChange, () => [this.#visit(order), this.#payment(order), this.#refunds(order)])}
    ${outcome}`;
  }

  /** @param {Card} order */
  #hindrance(order) {
    if (order.archived) return "archived";
    if (!this.#operator.may("sales")) return "role";
    if (isHeld(order)) return "held";
    return hasTickets(order) && order.state !== "sold" ? "visiting" : "";
  }

  /** @param {Card} order */
  #visit(order) {
    const { order: id, buyer, version, state } = order;
    const { api, may, watch } = this.#operator;
    const checkIn = async () => {
      const send = (/** @type {string} */ change) =>
        api.post(path`/v1/orders/${id}/check-in`, { buyer, version, change });
      await this.#action.once(["check-in", version], send);
      return t("checkedIn");
    };
    async function leave() {
      const result = t("leave.result", {
        buyer,
        places: ticketNames(order.tickets, order.showings),
      });
      if (!(await confirmDialog(t("leave.question"), result, t("leave.yes")))) return;
      await api.post(path`/v1/orders/${id}/leave`, { buyer });
    }
    const isAwaited = state === "away" || (state === "sold" && order.check_in_closes_at);
    const rules = () => watch(path`/v1/showings/${order.items[0].showing}`).value?.policy;
    // A shop has the role sales too, so the engine does not take that for someone at the door.
    const isBarred = isAwaited && may("sales") && !may("admin") && rules()?.check_in_by === "door";
    const isVisiting = state === "away" || state === "checked_in";
    return html`<div class="row order-actions">
      ${when(isBarred, () => html`<p class="small muted">${t("refusal.door_only")}</p>`)}
      ${when(isAwaited && !isBarred, () => this.#action.button(t("checkIn"), checkIn, { classes: "primary" }))}
      ${when(isVisiting, () => this.#action.button(t("leave"), leave))}
    </div>`;
  }

  /** @param {Card} order */
  #payment(order) {
    const { order: id, buyer, to_pay: amount, currency } = order;
    /** @param {string} method */
    const record = async (method) => {
      const values = { buyer, amount: money(amount, currency) };
      const result = t(`pay.${method}.result`, values);
      if (!(await confirmDialog(t("pay.question", values), result, t("pay.yes")))) return;
      // With one reference for the order, neither a resend nor a colleague records it twice.
      const payment = { payment: `counter-${id}`, amount, currency, method };
      await this.#operator.api.post(path`/v1/orders/${id}/payments`, payment);
      return t("pay.done", values);
    };
    const button = (/** @type {string} */ method) =>
      this.#action.button(t(`pay.${method}`), () => record(method));
    return when(
      this.#operator.may("sales") && needsPaying(order),
      () => html`<div class="row">${["cash", "card"].map(button)}</div>`,
    );
  }

  /** @type {(order: Card, tickets: KeyedTicket[]) => Promise<string | undefined>} */
  #reissue = async (order, tickets) => {
    // A season's seat has one code for all its showings.
    const codes = [...new Set(tickets.map(({ code }) => code))];
    const values = { buyer: order.buyer, places: ticketNames(tickets, order.showings) };
    const question = t("reissue.question", { count: codes.length });
    if (!(await confirmDialog(question, t("reissue.result", values), t("reissue.yes")))) return;
    const route = path`/v1/orders/${order.order}/tickets/reissue`;
    for (const code of codes) await this.#operator.api.post(route, { code });
    return t("reissue.done", values);
  };

  /** @param {Card} order */
  #refunds(order) {
    const draft = this.#draft(order);
    const left = moneyLeft(order);
    const holdsNone = !isHeld(order) && (!hasTickets(order) || order.state === "sold");
    const canRefund = this.canRefund(order);
    if (!canRefund && !(this.#operator.may("sales") && holdsNone && Number(left) > 0)) return [];

    const chosen = order.tickets.filter(({ key }) => draft.chosen.has(key));
    const tickets = canRefund && chosen.length === 0 ? order.tickets : chosen;
    const label = !canRefund ? "refundMoney" : chosen.length > 0 ? "refundSome" : "refundAll";
    const hint = t(canRefund ? "amount.usual" : "amount.kept", {
      left: money(left, order.currency),
    });
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#action.run(() => this.#refunder.refund(order, tickets, amountOf(draft.amount)), label);
    };
    return html`<form class="stack" @submit=${submit}>
      ${when(Number(left) > 0, () =>
        moneyField(t("amount.field"), draft, "amount", order.currency, {
          required: !canRefund,
          hint,
        }),
      )}
      <div class="row">
        <button class="button danger" aria-busy=${this.#action.running === label}>
          ${t(label)}
        </button>
        ${when(canRefund, () =>
          this.#action.button(t(chosen.length > 0 ? "reissueSome" : "reissueAll"), () =>
            this.#reissue(order, tickets),
          ),
        )}
      </div>
    </form>`;
  }
}
