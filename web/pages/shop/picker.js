// The map, the basket and best seats, up to the moment at which an order exists.

import { Problem } from "../lib/api.js";
import { explain } from "../lib/refusals.js";
import { typePrices } from "../lib/tariff.js";
import { seatMaps } from "../seatmap/seat-map.js";
import { html, when } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { refresh } from "../ui/remote.js";
import { loaded, notice } from "../ui/widgets.js";
import { basketView, namesOf } from "./basket-view.js";
import { basketOf, canChoose, lookUp, requestFor } from "./basket.js";
import { bestRequest, bestSeatsForm } from "./best-seats.js";
import { checkoutBar, ordering, outcomeOf, refusedSeats } from "./checkout.js";
import { choice, voucher } from "./choice.js";
import { confirmExchange } from "./exchange.js";
import { ownOrders } from "./held.js";
import { t } from "./messages.js";
import { inDoubt, place } from "./placing.js";
import { isUpcoming, orderLimit } from "./sale.js";
import { waitlistForm } from "./waitlist.js";
import { saleCountdown } from "./waiting-room.js";

/** @import { SeatMap } from "../seatmap/seat-map.js" */
/** @import { Basket } from "./basket.js" */
/** @import { Pick } from "./choice.js" */
/** @import { Exchange } from "./exchange.js" */
/** @import { Sale } from "./sale.js" */

/** @type {Basket} as it was last drawn, which is what the buyer acts on */
export let shown;

/** @param {Pick[]} wanted */
function choose(wanted) {
  if (ordering.running !== null) return;
  const { sale, map, lines } = shown;
  const picks = wanted.map((pick) => lookUp(sale, map, pick));
  const early = picks.filter(({ category }) => !canChoose(sale, category));
  if (early.length > 0) return ordering.say("warn", t("lost.early", { places: namesOf(early) }));
  if (picks.length > Math.max(lines.length, orderLimit(sale))) {
    const facts = { limit: "seats_per_order", allowed: orderLimit(sale) };
    return ordering.say("warn", explain(new Problem("limit_exceeded", 409, facts)));
  }
  choice.planId = sale.plan_id;
  choice.picks = picks.map(({ seat, area, type = "", category, plain }) => {
    return { seat, area, type, amount: typePrices(sale, category).get(type) ?? plain };
  });
}

const mapOf = seatMaps({
  onSelect(ids) {
    const kept = shown.lines.filter(({ seat }) => !seat || ids.includes(seat));
    const added = ids.filter((id) => !kept.some(({ seat }) => seat === id));
    choose([...kept, ...added.map((seat) => ({ seat }))]);
  },
});

/**
 * The places that this choice may have taken itself, while no answer has said so.
 * @param {Sale} sale
 */
function ownPlaces(sale) {
  const pending = inDoubt();
  if (!pending) return [];
  const { value: orders } = ownOrders(sale, [pending.id, ordering.running]);
  if (!orders || ordering.running !== null) return choice.picks;
  return orders.find(({ order }) => order === pending.id)?.tickets ?? [];
}

/** @type {(exchange: Exchange | undefined, isBest: boolean) => ReturnType<typeof outcomeOf>} */
async function order(exchange, isBest) {
  // Its price cannot be questioned afterwards, so it must be today's.
  if (exchange) await refresh();
  const { sale, map, lines, total } = shown;
  const { items, types, mayBeFree } = isBest
    ? bestRequest(shown)
    : { ...requestFor(sale, lines), mayBeFree: Number(total) === 0 };
  const expected = isBest ? undefined : total;
  if (items.length === 0 || (exchange && !(await confirmExchange(exchange, expected)))) return;
  const fields = {
    items,
    ...(exchange && { give_items: exchange.items }),
    ...(types.length > 0 && { types }),
    ...(voucher() && { voucher: voucher() }),
  };
  const wish = { fields, expected, mayBeFree: mayBeFree || Boolean(voucher()) };
  return outcomeOf(place(wish), (id) => map.layout.nameOf(id));
}

/** @type {(sale: Sale, map: SeatMap, exchange: Exchange | undefined, isPresale: boolean) => unknown} */
function pickerView(sale, map, exchange, isPresale) {
  const facts = { ours: ownPlaces(sale), refused: refusedSeats(), given: exchange?.given ?? [] };
  shown = basketOf(sale, map, facts);
  const { lines, total } = shown;
  const isEarly = isUpcoming(sale) && !voucher();
  const isFree = lines.length > 0 && Number(total) === 0 && !exchange;
  const goOn = ordering.button(t(isFree ? "bookNow" : "continue"), () => order(exchange, false), {
    classes: "primary",
    disabled: isEarly || lines.length === 0,
  });
  const findBest = ordering.button([icon("star"), t("best.button")], () => order(exchange, true), {
    classes: "wide",
    disabled: isEarly,
    name: "best",
  });
  const hasSeats = map.layout.count > 0;
  const seats = lines.flatMap(({ seat }) => seat ?? []);
  const isFull = map.counts.free === 0;
  return html`<div class="picker ${hasSeats ? "" : "narrow no-map"}">
    ${when(hasSeats, () => html`<section class="card">${map.view(sale, seats)}</section>`)}
    <div class="side">
      ${saleCountdown(sale)}
      ${when(isFull, () => notice("warn", t(map.counts.locked ? "soldOutForNow" : "sale.sold_out")))}
      ${when(isFull, () => waitlistForm(sale, true))} ${basketView(shown, choose, isPresale)}
      ${checkoutBar(shown, exchange, goOn)}
      ${when(hasSeats && (!isFull || voucher()), () => bestSeatsForm(shown, findBest))}
      ${when(!isFull && map.counts.free < map.counts.capacity, () => waitlistForm(sale, false))}
    </div>
  </div>`;
}

/** @type {(sale: Sale, exchange: Exchange | undefined, isPresale: boolean) => unknown} */
export const picker = (sale, exchange, isPresale) =>
  loaded(mapOf(sale, sale.parts?.slice(1)), (map) => pickerView(sale, map, exchange, isPresale));
