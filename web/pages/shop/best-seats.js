// The form that lets the engine choose the seats.

import { typePrices } from "../lib/tariff.js";
import { categoryPrice, formatPrice, labelOf } from "../seatmap/prices.js";
import { html, when } from "../ui/draw.js";
import { checkField, selectField } from "../ui/fields.js";
import { canChoose, requestFor } from "./basket.js";
import { choice, hasTypes } from "./choice.js";
import { t } from "./messages.js";
import { orderLimit } from "./sale.js";

/** @import { Content } from "../ui/draw.js" */
/** @import { Basket } from "./basket.js" */

const MOST_OFFERED = 20;

/** @type {(from: number, to: number) => [string, string][]} */
const numbers = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, at) => [`${from + at}`, `${from + at}`]);

/**
 * The form's values, as far as the showing allows them now.
 * @param {Basket} basket
 */
function settle({ sale, map, lines }) {
  const places = lines.filter(({ area }) => area);
  const most = Math.max(1, Math.min(orderLimit(sale) - places.length, MOST_OFFERED));
  const open = map.ranked.filter((name) => canChoose(sale, name));
  const category = open.includes(choice.best.category) ? choice.best.category : "";
  const categories = category ? [category] : open;
  const sold = categories.map((name) => typePrices(sale, name));
  // Types go to the first tickets, and the best seats come after the standing places.
  const canType = hasTypes && places.every(({ type }) => type);
  const names = canType ? [...(sold[0]?.keys() ?? [])] : [];
  const count = Math.min(Number(choice.best.count), most);
  let untyped = count;
  const types = names
    .filter((type) => sold.every((prices) => prices.has(type)))
    .map((type) => {
      const [room, wanted] = [untyped, Number(choice.bestTypes[type]) || 0];
      untyped -= Math.min(room, wanted);
      return { type, room, count: room - untyped };
    });
  return { places, most, open, category, categories, count, types };
}

/**
 * The best seats, in one order with the standing places that are chosen.
 * @param {Basket} basket
 */
export function bestRequest(basket) {
  const { places, category, categories, count, types } = settle(basket);
  const { sale } = basket;
  const { items, types: first } = requestFor(sale, places);
  const best = {
    best: count,
    ...(category && { category }),
    ...(choice.best.accessible && { accessible: 1 }),
    ...(choice.best.split && { allow_split: true }),
  };
  const wanted = types.filter((one) => one.count > 0).map(({ type, count }) => ({ type, count }));
  return {
    items: [...items, best],
    types: [...first, ...wanted],
    mayBeFree: categories.some((name) => Number(categoryPrice(sale, name)) === 0),
  };
}

/**
 * Shows the value in force, and stores what the buyer changes it to.
 * @type {(draft: Record<string, any>, key: string, value: unknown) => Record<string, any>}
 */
const inForce = (draft, key, value) =>
  Object.defineProperty({}, key, {
    get: () => `${value}`,
    set(text) {
      draft[key] = text;
    },
  });

/**
 * @param {Basket} basket
 * @param {Content} button
 */
export function bestSeatsForm(basket, button) {
  const { sale, map } = basket;
  const { places, most, open, category, count, types } = settle(basket);
  /** @type {[string, string][]} */
  const prices = open.map((name) => [
    name,
    `${labelOf(name, sale)} ${formatPrice(categoryPrice(sale, name), sale.currency)}`,
  ]);
  const priceField = () =>
    selectField(t("best.price"), inForce(choice.best, "category", category), "category", [
      ["", t("best.anyPrice")],
      ...prices,
    ]);
  const typeFields = types.map(({ type, room, count }) => {
    const label = t("best.ofType", { type: labelOf(type, sale) });
    return selectField(label, inForce(choice.bestTypes, type, count), type, numbers(0, room));
  });
  const together = () => html`<p class="small muted">${t("best.withPlaces")}</p>`;
  return html`<section class="card stack">
    <h2>${t("best.title")}</h2>
    <div class="best-fields">
      ${selectField(t("best.count"), inForce(choice.best, "count", count), "count", numbers(1, most))}
      ${when(open.length > 1, priceField)}
    </div>
    <div class="grid best-types" ?hidden=${types.length === 0}>${typeFields}</div>
    <div class="stack tight">
      ${checkField(t("best.split"), choice.best, "split")}
      ${when(map.hasAccessible, () => checkField(t("best.accessible"), choice.best, "accessible"))}
      ${when(places.length > 0, together)}
    </div>
    ${button}
  </section>`;
}
