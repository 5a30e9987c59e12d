// Cancelling a showing, and opening again a sale that has closed or a room's slot.

import { path, serverNow } from "../../lib/api.js";
import { localTime } from "../../lib/calendar.js";
import { formatDateTime } from "../../lib/i18n.js";
import { money } from "../../staff/money.js";
import { showingLabel } from "../../staff/showings.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, when } from "../../ui/draw.js";
import { linkTo } from "../screens.js";
import { nameClash } from "./edit.js";
import { t } from "./messages.js";
import { readShowing } from "./reading.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { Managed } from "./reading.js" */

/** @param {Managed} showing */
const roomOf = ({ name }) => /^([^/]+)\/\d{4}-\d\d-\d\d\/[^/]+$/.exec(name)?.[1];

/** @param {Operator} operator */
export function cancelTab(operator) {
  const { api } = operator;
  let state = "";
  const action = new Action({ t, about: () => state });

  /** @param {Managed} shown */
  async function cancel(shown) {
    const [now, { totals }, { waiting }] = await Promise.all([
      readShowing(operator, shown.name),
      api.get("/v1/reports/sales", { showing: shown.name }),
      api.get(path`/v1/showings/${shown.name}/waitlist`, { limit: 1 }),
    ]);
    const { sold, locked } = now ?? shown;
    const lines = [
      html`<b>${showingLabel(shown)}</b>`,
      t("affected", { sold, locked }),
      t("cancel.money", { amount: money(totals[0]?.takings ?? "0", shown.currency) }),
      waiting > 0 && t("cancel.waiting", { count: waiting }),
      t(roomOf(shown) ? "cancel.slot" : "cancel.final"),
    ];
    const body = lines.map((line) => when(line, () => html`<p>${line}</p>`));
    if (!(await confirmDialog(t("cancel.title"), body, t("cancel.yes")))) return;
    const reply = await api.post(path`/v1/showings/${shown.name}/cancel`);
    const amount = money(reply.refund_total, reply.currency);
    return t(reply.refund_count ? "cancel.done" : "cancel.doneFree", { amount });
  }

  /** @param {Managed} showing */
  async function reopenSlot(showing) {
    if (!(await confirmDialog(t("reopen.title"), t("reopen.slot"), t("reopen.yes")))) return;
    const { plan, zone, venue, hall, starts_at: start, ends_at: end } = showing;
    const [from, opens] = localTime(start, zone).split("T");
    const closes = localTime(end, zone).slice(11).replace("00:00", "24:00");
    const every = `${Date.parse(end) - Date.parse(start)}ms`;
    const slot = { from, days: 1, hours: [`${opens}-${closes}`], every, reopen: true };
    await api
      .post(path`/v1/rooms/${roomOf(showing) ?? ""}/slots`, { plan, zone, venue, hall, ...slot })
      .catch((error) => nameClash(operator, error));
    return t("reopened");
  }

  /** @param {Managed} showing */
  async function reopenSale({ name, free, ends_at: end }) {
    const body = t("reopen.sale", { count: free });
    if (!(await confirmDialog(t("reopen.title"), body, t("reopen.yes")))) return;
    await api.post(path`/v1/showings/${name}`, { closes_at: end }, "PATCH");
    return t("reopened");
  }

  /** @param {Managed} showing */
  function cancelled(showing) {
    const time = formatDateTime(showing.cancelled_at ?? 0, showing.zone);
    const mayReopen = roomOf(showing) && Date.parse(showing.ends_at) > serverNow();
    const again = html`<a class="button" href=${linkTo("schedule", { add: "1" })}
      >${t("scheduleAgain")}</a
    >`;
    return html`<h2>${t("cancelledAt", { time })}</h2>
      <p>${t("cancelled.help")} ${when(!roomOf(showing), () => t("cancel.final"))}</p>
      <div class="row">
        <a class="button primary" href=${linkTo("refunds", { showing: showing.name })}
          >${t("refundsDue")}</a
        >
        ${when(mayReopen, () => action.button(t("reopen"), () => reopenSlot(showing)))}
        ${when(!roomOf(showing), () => again)}
      </div>`;
  }

  /** @param {Managed} showing */
  const standing = (showing) =>
    html`${when(
        showing.state === "closed",
        () =>
          html`<h2>${t("saleClosed")}</h2>
            <p>${action.button(t("reopen"), () => reopenSale(showing))}</p>`,
      )}
      <h2>${t("cancel")}</h2>
      <p>${t("affected", { sold: showing.sold, locked: showing.locked })} ${t("cancel.help")}</p>
      <p>${action.button(t("cancel.start"), () => cancel(showing), { classes: "danger" })}</p>`;

  return (/** @type {Managed} */ showing) => {
    state = showing.state;
    return html`<section class="card stack showing-form">
      ${action.notice()} ${state === "cancelled" ? cancelled(showing) : standing(showing)}
    </section>`;
  };
}
