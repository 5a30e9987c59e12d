// The old tickets that an exchange gives, and the credit that they bring.

import { sumOf } from "../lib/amounts.js";
import { path } from "../lib/api.js";
import { formatDateTime, formatMoney } from "../lib/i18n.js";
import { asItems, placeList } from "../lib/places.js";
import { ownerApi } from "../lib/session.js";
import { titleOf } from "../lib/showings.js";
import { confirmDialog } from "../ui/dialog.js";
import { html, when } from "../ui/draw.js";
import { remote } from "../ui/remote.js";
import { emptyCard, notice } from "../ui/widgets.js";
import { t } from "./messages.js";
import { asked, host } from "./sale.js";

/** @import { Order, ShowingBrief } from "../lib/types.js" */
/** @import { Sale } from "./sale.js" */

/**
 * The address names them as seat ids with commas, or as the JSON of `give_items`. None means all.
 * @param {Order} order
 * @returns {Partial<Order["items"][0]>[]}
 */
function itemsToGive({ items }) {
  if (!asked.give) return items;
  try {
    if (asked.give.startsWith("[")) return JSON.parse(asked.give);
  } catch {
    // A seat's id may begin so too.
  }
  return [{ seats: asked.give.split(",") }];
}

async function loadExchange() {
  /** @type {Order & {showings?: ShowingBrief[]}} */
  const order = await ownerApi.get(path`/v1/orders/${asked.exchange}`);
  const left = order.state === "sold" ? order.tickets.filter((one) => !one.scanned_at) : [];
  const found = itemsToGive(order).flatMap(({ showing, seats = [], area, quantity = 0 }) => {
    const there = left.filter((one) => !showing || one.showing === showing);
    const places = there.filter((one) => one.area === area);
    return [
      ...seats.map((seat) => there.find((one) => one.seat === seat)),
      ...Array.from({ length: Math.min(quantity, left.length + 1) }, (_, at) => places[at]),
    ];
  });
  const given = found.includes(undefined) ? [] : /** @type {Order["tickets"]} */ (found);
  return {
    given,
    items: asItems(given),
    from: order.showings?.find(({ name }) => name === given[0]?.showing),
    currency: order.currency,
    // A booking that was never paid for brings nothing.
    credit: sumOf(Number(order.paid) > 0 ? given.map(({ share }) => share) : []),
  };
}

/** @typedef {Awaited<ReturnType<typeof loadExchange>>} Exchange */

export const exchangeOf = remote(loadExchange, { everyMs: 30_000 });

const wayBack = (classes = "") =>
  html`<a class=${classes} href=${host.orderLink(asked.exchange)}>${t("exchange.back")}</a>`;

/**
 * A card that says why the exchange cannot be made, or null if it can.
 * @param {Exchange} exchange
 * @param {Sale} sale
 */
export function exchangeObstacle({ given, from, currency }, sale) {
  const isElsewhere = currency !== sale.currency || (from && from.venue !== sale.venue);
  const why = given.length === 0 ? "exchange.gone" : isElsewhere && "exchange.elsewhere";
  return why
    ? html`<div class="narrow">${emptyCard("ticket", t(why), wayBack("button"))}</div>`
    : null;
}

/** @param {Exchange} exchange */
function giving({ given, from, credit, currency }) {
  const occasion = from ? ` (${titleOf(from)}, ${formatDateTime(from.starts_at, from.zone)})` : "";
  const places = placeList(given) + occasion;
  return t("exchange.giving", { places, credit: formatMoney(credit, currency) });
}

/** @param {Exchange} exchange */
export const exchangeNotice = (exchange) => notice("info", html`${giving(exchange)} ${wayBack()}`);

/**
 * What is left to pay, or comes back.
 * @param {Exchange} exchange
 * @param {string} total
 */
export function balanceOf({ credit, currency }, total) {
  const owes = Number(total) >= Number(credit);
  const amount = owes ? sumOf([total], [credit]) : sumOf([credit], [total]);
  return t(owes ? "exchange.toPay" : "exchange.surplus", { amount: formatMoney(amount, currency) });
}

/**
 * An exchange that the credit covers is final at once.
 * @param {Exchange} exchange
 * @param {string} [total] unknown for best seats
 */
export function confirmExchange(exchange, total) {
  if (Number(total) > Number(exchange.credit)) return true;
  const body = html`<p>${giving(exchange)}</p>
    ${when(total, (known) => html`<p><b>${balanceOf(exchange, known)}</b></p>`)}
    <p>${t(total ? "exchange.final" : "exchange.finalIfCovered")}</p>`;
  return confirmDialog(t("exchange.question"), body, t("exchange.yes"));
}
