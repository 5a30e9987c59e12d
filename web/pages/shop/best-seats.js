// The form that lets the engine choose.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { actionButton, field } from "../lib/widgets.js";
import { categoryName, formatPrice } from "../seatmap/prices.js";
import { hasFees, wishFor } from "./placing.js";
import { t } from "./words.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { SeatMap } from "../seatmap/seat-map.js" */
/** @import { Wish } from "./placing.js" */

const MOST_OFFERED = 20;

/**
 * @param {Showing} showing
 * @param {SeatMap} map
 * @param {number} limit of seats in one order
 * @param {(wish: Wish, trouble: HTMLElement) => Promise<void>} submit
 */
export function bestSeatsForm(showing, { layout, prices }, limit, submit) {
  const counts = Array.from({ length: Math.min(limit, MOST_OFFERED) }, (_, at) => at + 1);
  const count = h(
    "select",
    counts.map((one) => h("option", { selected: one === 2 }, one)),
  );
  const category = h(
    "select",
    h("option", { value: "" }, t("best.anyPrice")),
    prices.ranked.map((name) =>
      h(
        "option",
        { value: name },
        `${categoryName(name)} ${formatPrice(prices.ofCategory(name), prices.currency)}`,
      ),
    ),
  );
  const [split, accessible] = [0, 1].map(() => h("input", { type: "checkbox" }));
  const hasAccessible = layout.seats.kind.includes(layout.kinds.indexOf("accessible"));
  const trouble = h("div.slot");

  function wish() {
    const candidates = category.value ? [category.value] : prices.ranked;
    const free =
      !showing.priced_seats &&
      !hasFees(showing) &&
      candidates.every((name) => Number(prices.ofCategory(name)) === 0);
    const fields = {
      best: Number(count.value),
      ...(category.value && { category: category.value }),
      ...(accessible.checked && { accessible: 1 }),
      ...(split.checked && { allow_split: true }),
    };
    return wishFor(fields, free);
  }

  return h(
    "section.card.stack.best",
    h("h2", t("best.title")),
    h(
      "div.best-fields",
      field(t("best.count"), count),
      prices.ranked.length > 1 && field(t("best.price"), category),
    ),
    h(
      "div.stack.tight",
      h("label.check", split, t("best.split")),
      hasAccessible && h("label.check", accessible, t("best.accessible")),
    ),
    trouble,
    actionButton([icon("star"), t("best.button")], () => submit(wish(), trouble), "wide"),
  );
}
