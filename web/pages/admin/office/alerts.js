// The payment matters that need a person, and clearing them.

import { orNull, path } from "../../lib/api.js";
import { formatDateTime } from "../../lib/i18n.js";
import { Pager } from "../../staff/pager.js";
import { twoLines } from "../../staff/table.js";
import { zoneOf } from "../../staff/venues.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, repeat, when } from "../../ui/draw.js";
import { loaded } from "../../ui/widgets.js";
import { linkTo } from "../screens.js";
import { t } from "./refund-messages.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @typedef {Record<"alert" | "raised_at" | "venue" | "provider" | "payment" | "message", string>} Alert */

/** An alert has no kind but in its English message, which also gives the provider's own words. */
const KINDS = Object.entries({
  held: /^The refund of .* is held\./,
  unpaid: /^The refund of .* is listed as settled/,
  outside: /^The refunds of this payment .* are held/,
  foreign: /of which nothing is known here/,
  unrecorded: /and cannot be recorded\./,
  unclosed: /^The attempt .* cannot be closed\./,
  account: /^The account keeps failing/,
});

/** @param {Alert} alert */
function advice({ message }) {
  const kind = KINDS.find(([, pattern]) => pattern.test(message))?.[0] ?? "other";
  return twoLines(t(`alert.${kind}`), html`<span lang="en">${message}</span>`);
}

/** @param {Operator} operator */
export function alertsView(operator) {
  const pager = new Pager();
  const read = () => operator.watch("/v1/alerts", pager.at({ limit: 10 }));
  const clearing = new Action({ t, about: () => read().value });

  /** @param {Alert} alert */
  async function clear(alert) {
    const result = [advice(alert), html`<p>${t("alert.result")}</p>`];
    if (!(await confirmDialog(t("alert.question"), result, t("alert.yes")))) return;
    // A colleague, or a request whose answer was lost, may have done it.
    await orNull(operator.api.post(path`/v1/alerts/${alert.alert}/clear`), "unknown_alert");
  }

  /** @param {Alert} alert */
  function line(alert) {
    const { raised_at: raised, venue, provider, payment } = alert;
    return html`<div class="notice warn alert">
      <div class="stack tight">
        ${advice(alert)}
        <p class="small">
          ${formatDateTime(raised, zoneOf(operator, venue))} · ${provider}
          ${when(payment, () => html`· <a href=${linkTo("orders", { search: payment })}>${payment}</a>`)}
        </p>
      </div>
      ${when(operator.may("sales"), () =>
        clearing.button(t("alert.clear"), () => clear(alert), {
          classes: "small",
          name: alert.alert,
        }),
      )}
    </div>`;
  }

  /** @param {{alerts: Alert[], next: string}} page */
  const list = ({ alerts, next }) => [
    when(
      alerts.length > 0,
      () =>
        html`<section class="stack tight">
          <h2>${t("alerts", { number: `${alerts.length}${next ? "+" : ""}` })}</h2>
          ${repeat(alerts, ({ alert }) => alert, line)} ${clearing.notice()}
        </section>`,
    ),
    pager.view(next),
  ];
  return () => when(read().value || read().error, () => loaded(read(), list, t));
}
