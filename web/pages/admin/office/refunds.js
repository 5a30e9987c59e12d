// The refunds that are due, oldest first, each to be settled once its money has been paid back.

import { formatDateTime } from "../../lib/i18n.js";
import { refundReason } from "../../order/history.js";
import { money } from "../../staff/money.js";
import { Pager } from "../../staff/pager.js";
import { showingCell } from "../../staff/showings.js";
import { table, twoLines } from "../../staff/table.js";
import { venueField, zoneOf } from "../../staff/venues.js";
import { Action } from "../../ui/action.js";
import { html, when } from "../../ui/draw.js";
import { checkField, textField } from "../../ui/fields.js";
import { remote } from "../../ui/remote.js";
import { badge, emptyCard, loaded } from "../../ui/widgets.js";
import { t as menu } from "../messages.js";
import { linkTo } from "../screens.js";
import { alertsView } from "./alerts.js";
import { choiceBox, orderLink } from "./parts.js";
import { t } from "./refund-messages.js";
import { settle, totalOf } from "./settling.js";

/** @import { ShowingBrief } from "../../lib/types.js" */
/** @import { Refund } from "./settling.js" */
/** @typedef {{refunds: Refund[], showings: ShowingBrief[], next: string}} Page */
/** @typedef {{currency: string, count: number, amount: string}} Total */

const PAGE = 50;
/** As many as one request can settle. */
const MOST_AT_ONCE = 1000;

/** @param {Total[]} totals */
const countIn = (totals) => totals.reduce((sum, { count }) => sum + count, 0);

/** @param {Total} total */
const totalCard = ({ count, amount, currency }) =>
  html`<div class="card">
    <p class="figure">${money(amount, currency)}</p>
    <p class="small muted">${t("countDue", { count })}</p>
  </div>`;

/** @type {import("../screens.js").Screen} */
export function open(operator, address) {
  const [showing, maySettle] = [address.get("showing") ?? "", operator.may("sales")];
  let search = address.get("search") ?? "";
  const draft = { search, venue: "", settled: address.has("settled") };
  const filter = () => ({ search, venue: draft.venue, for_showing: showing });
  const [pager, alerts] = [new Pager(), alertsView(operator)];
  const settling = new Action({ t, about: filter });
  /** @type {Set<string>} only those count that are shown, and still due */
  const chosen = new Set();
  // To add them up, the server reads them all.
  const totalsOf = remote(
    /** @type {(query: object) => Promise<Total[]>} */
    async (query) =>
      (await operator.api.get("/v1/refunds", { ...query, limit: 1, totals: true })).totals,
    { everyMs: (totals) => (countIn(totals) > MOST_AT_ONCE ? 30_000 : 5000) },
  );

  /** @param {Page} page */
  function rows({ refunds, showings }) {
    /** @param {Refund} refund */
    const showingOf = (refund) => showings.find(({ name }) => name === refund.for_showing);
    /** @type {(refund: Refund, moment: string) => string} */
    const timeOf = (refund, moment) =>
      formatDateTime(moment, showingOf(refund)?.zone ?? zoneOf(operator, refund.venue));
    /** @param {Refund} refund */
    const box = ({ refund, payment, settled_at: settled }) =>
      when(!settled, () => choiceBox(chosen, [refund], t("choose", { payment })));
    /** @param {Refund} refund */
    const whose = ({ order, buyer, payment }) =>
      twoLines(buyer ? orderLink(order, buyer) : t("noBuyer"), html`<code>${payment}</code>`);
    /** @param {Refund} one */
    const standing = (one) =>
      one.settled_at
        ? twoLines(badge("good", t("settled")), `${timeOf(one, one.settled_at)} ${one.settled_by}`)
        : badge("warn", t("due"));
    return table(refunds, ({ refund }) => refund, [
      ...(maySettle ? [{ label: t("choice"), unlabelled: true, cell: box }] : []),
      { label: t("buyer"), cell: whose },
      { label: t("showing"), cell: (one) => showingCell(showingOf(one)) },
      {
        label: t("reason"),
        cell: (one) => twoLines(refundReason(one.reason), timeOf(one, one.created_at)),
      },
      ...(draft.settled ? [{ label: t("state"), cell: standing }] : []),
      {
        label: t("amount"),
        number: true,
        cell: ({ amount, currency }) => html`<b>${money(amount, currency)}</b>`,
      },
    ]);
  }

  /** @param {Page} page */
  function list(page) {
    const none = search || showing || draft.venue ? "noMatch" : "noRefunds";
    return [
      page.refunds.length > 0 ? rows(page) : when(!page.next, () => emptyCard("check", t(none))),
      pager.view(page.next),
    ];
  }

  async function settleAll() {
    const { refunds } = await operator.api.get("/v1/refunds", { ...filter(), limit: MOST_AT_ONCE });
    if (refunds.length > 0) return settle(operator, settling, refunds);
  }

  /** @type {(due: Refund[], count: number) => unknown} those on this page, and how many in all */
  function tools(due, count) {
    const picked = due.filter(({ refund }) => chosen.has(refund));
    const ids = due.map(({ refund }) => refund);
    const some = t("settleChosen", { count: picked.length, amount: totalOf(picked) });
    const all = t(count > MOST_AT_ONCE ? "settleOldest" : "settleAll", {
      count: Math.min(count, MOST_AT_ONCE),
    });
    return html`<div class="row spread">
      <label class="check">${choiceBox(chosen, ids)}${t("choosePage")}</label>
      ${
        picked.length > 0
          ? settling.button(some, () => settle(operator, settling, picked), { classes: "primary" })
          : when(count > 0, () => settling.button(all, settleAll))
      }
    </div>`;
  }

  /** @param {Event} event */
  function find(event) {
    event.preventDefault();
    search = draft.search.trim();
  }

  return () => {
    const query = pager.at({ ...filter(), include_settled: draft.settled, limit: PAGE });
    const page = operator.watch("/v1/refunds", query);
    const totals = totalsOf(filter()).value ?? [];
    /** @type {Refund[]} */
    const due = page.value?.refunds.filter((/** @type {Refund} */ one) => !one.settled_at) ?? [];
    return html`<h1>${menu("screen.refunds")}</h1>
      <p class="small muted office-help">${t("help")}</p>
      ${alerts()}
      <form class="row filters office-search" role="search" @submit=${find}>
        ${textField(t("search"), draft, "search", { type: "search" })}
        <button class="button primary">${t("find")}</button>
        ${venueField(operator, draft)} ${checkField(t("withSettled"), draft, "settled")}
      </form>
      ${when(
        showing,
        () => html`<p>${t("onlyShowing")} <a href=${linkTo("refunds")}>${t("showAll")}</a></p>`,
      )}
      ${when(totals.length > 0, () => html`<div class="row due-totals">${totals.map(totalCard)}</div>`)}
      ${loaded(page, list, t)}
      <div class="card stack tight settle-bar">
        ${settling.notice()} ${when(maySettle && due.length > 0, () => tools(due, countIn(totals)))}
      </div>`;
  };
}
