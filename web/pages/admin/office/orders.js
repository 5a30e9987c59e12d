// Finding orders: by one text, or by showing and seats. The address holds the search, so that the
// browser's back button leads from an order to the list.

import { path } from "../../lib/api.js";
import { formatDateTime } from "../../lib/i18n.js";
import { t as common } from "../../lib/messages.js";
import { itemsOf, placeList, ticketsIn } from "../../lib/places.js";
import { money } from "../../staff/money.js";
import { Pager } from "../../staff/pager.js";
import { showingChooser } from "../../staff/showing-chooser.js";
import { showingCell, showingLabel } from "../../staff/showings.js";
import { table } from "../../staff/table.js";
import { Action } from "../../ui/action.js";
import { focusOn, html, when } from "../../ui/draw.js";
import { selectField, textField } from "../../ui/fields.js";
import { remote } from "../../ui/remote.js";
import { badge, emptyCard, loaded, notice, orderBadge } from "../../ui/widgets.js";
import { t as menu } from "../messages.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";
import { orderCard } from "./order-card.js";
import { PAGE, searchOrders } from "./order-search.js";
import { orderLink } from "./parts.js";

/** @import { Order } from "../../lib/types.js" */
/** @import { Operator } from "../../staff/operator.js" */
/** @import { Found } from "./order-search.js" */

const TICKET_CODE = /^[0-9a-z]{52}$/i;
const STATES = Object.keys(common.catalogue).filter((key) => key.startsWith("state."));

/** @param {Record<string, string>} address what is empty is left out */
function goTo(address) {
  const given = Object.entries(address).filter(([, value]) => value);
  location.hash = linkTo("orders", Object.fromEntries(given));
  focusOn(".order-results, .order");
}

/** @param {Found} found */
function ordersTable({ orders, showings }) {
  /** @param {Order} order */
  const showingOf = (order) => showings.find(({ name }) => name === itemsOf(order)[0]?.showing);
  /** @param {Order} order */
  const state = (order) =>
    html`<div>
      ${orderBadge(order.state)} ${when(order.refund_due, () => badge("warn", t("refundDue")))}
    </div>`;
  return table(orders, ({ order }) => order, [
    { label: t("buyer"), cell: ({ order, buyer }) => orderLink(order, buyer) },
    { label: t("showing"), cell: (order) => showingCell(showingOf(order)) },
    { label: t("places"), cell: (order) => placeList(ticketsIn(order, itemsOf(order))) },
    { label: t("made"), cell: (order) => formatDateTime(order.created_at, showingOf(order)?.zone) },
    { label: t("state"), cell: state },
    { label: t("total"), number: true, cell: ({ total, currency }) => money(total, currency) },
  ]);
}

/** @type {(payment: NonNullable<Found["payment"]>, search: string) => unknown} */
const paymentNotice = ({ accepted, amount, currency }, search) =>
  notice(
    "info",
    html`${t(accepted ? "payment.archived" : "payment.unmatched", { amount: money(amount, currency) })}
      <a href=${linkTo("refunds", { search, settled: "1" })}>${t("payment.refunds")}</a>`,
  );

/** @param {string} search */
function nothingFound(search) {
  if (!search) return emptyCard("ticket", t("noOrders"));
  const hint = t(TICKET_CODE.test(search) ? "nothingFound.code" : "nothingFound.help");
  return emptyCard("ticket", t("nothingFound", { search }), html`<p class="muted">${hint}</p>`);
}

/**
 * @param {Operator} operator
 * @param {{search: string, showing: string, seats: string, state: string}} asked
 */
function results(operator, { search, showing, seats, state }) {
  const pager = new Pager();
  const found = remote((/** @type {{search: string}} */ at) => searchOrders(operator.api, at));
  const filter = { showing, seats: seats.split(/\s*[,，]\s*/), state, limit: PAGE };
  /** @param {Found} page */
  const list = ({ payment, ...page }) => [
    when(payment && (!payment.accepted || page.orders.length === 0) && payment, (one) =>
      paymentNotice(one, search),
    ),
    when(page.orders.length > 0, () => ordersTable(page)),
    when(page.orders.length === 0 && !page.next && !payment, () => nothingFound(search)),
    pager.view(page.next),
  ];
  const read = () =>
    search ? found(pager.at({ search })) : operator.watch("/v1/orders", pager.at(filter));
  return () => html`<div class="stack order-results">${loaded(read(), list, t)}</div>`;
}

/**
 * @param {Operator} operator
 * @param {{showing: string, seats: string, state: string}} asked
 */
function filters(operator, { showing, seats, state }) {
  const draft = { seats, state };
  const chooser = showingChooser(operator, { no_slots: false });
  const filtering = new Action({ t });
  let isChoosing = false;
  /** @type {[string, string][]} */
  const states = STATES.map((key) => [key.slice("state.".length), common(key)]);
  function summary() {
    if (!showing) return t("byShowing");
    const { value } = operator.watch(path`/v1/showings/${showing}`);
    return t("ofShowing", { showing: value ? showingLabel(value) : showing });
  }
  const fields = () => [
    when(showing, () => textField(t("seats"), draft, "seats", { placeholder: "A-1, A-2" })),
    selectField(t("state"), draft, "state", [["", t("anyState")], ...states]),
  ];
  const beside = when(showing, () => html`<a href=${linkTo("orders")}>${t("allShowings")}</a>`);
  /** @param {{target: HTMLDetailsElement}} event */
  const toggle = ({ target }) => (isChoosing = target.open);
  return () =>
    html`<div class="card stack order-filters">
      <details @toggle=${toggle}>
        <summary>${summary()}</summary>
        ${when(isChoosing, () => chooser([showing], ({ name }) => goTo({ showing: name, state })))}
      </details>
      ${when(showing || state || isChoosing, () =>
        filtering.form(fields(), t("filter"), async () => goTo({ showing, ...draft }), {
          classes: "row filters",
          beside,
        }),
      )}
    </div>`;
}

/** @type {import("../screens.js").Screen} */
export function open(operator, address) {
  const [order, search, showing, seats, state] = [
    "order",
    "search",
    "showing",
    "seats",
    "state",
  ].map((name) => address.get(name) ?? "");
  const asked = { search, showing, seats, state };
  const draft = { search };
  const finding = new Action({ t, about: () => draft.search });
  const parts = order
    ? [orderCard(operator, order)]
    : [...(search ? [] : [filters(operator, asked)]), results(operator, asked)];

  async function find() {
    const search = draft.search.trim();
    if (!search) return goTo({});
    const { orders, next } = await searchOrders(operator.api, { search });
    goTo(orders.length === 1 && !next ? { order: orders[0].order } : { search });
  }

  return () =>
    html`<h1>${menu("screen.orders")}</h1>
      <div role="search">
        ${finding.form(
          textField(t("search"), draft, "search", { type: "search" }),
          t("find"),
          find,
          {
            classes: "row filters office-search",
          },
        )}
      </div>
      ${parts.map((view) => view())}`;
}
