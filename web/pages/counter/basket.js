// The tickets of the sale under way, with their types, and the voucher.

import { typePrices } from "../lib/tariff.js";
import { labelOf } from "../seatmap/prices.js";
import { focusOn, html, live, when } from "../ui/draw.js";
import { selectField, textField } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { badge, button, iconButton } from "../ui/widgets.js";
import { chooseBest, draft, isBest } from "./draft.js";
import { t } from "./messages.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { SeatMap } from "../seatmap/seat-map.js" */
/** @import { Pick } from "./draft.js" */

const BEST_COUNTS = [1, 2, 3, 4, 5, 6, 7, 8];

/** @type {(map: SeatMap, pick: Pick) => string[]} those that its place may be of */
function categoriesOf({ layout, ranked }, { seat, area }) {
  if (seat) return [layout.categories[layout.seats.category[layout.indexOf(seat)]]];
  if (area) return layout.areas.filter(({ name }) => name === area).map((one) => one.category);
  return draft.category ? [draft.category] : ranked;
}

/** @type {(showing: Showing, map: SeatMap, pick: Pick, at: number) => unknown} */
function ticketLine(showing, map, pick, at) {
  const { seat, area } = pick;
  const { layout } = map;
  const name =
    (seat && layout.nameOf(seat)) ||
    (area && labelOf(area, showing)) ||
    t("best.line", { number: at + 1 });
  const sold = categoriesOf(map, pick).flatMap((one) => [...typePrices(showing, one, true).keys()]);
  const types = [...new Set(["", ...sold, pick.type])];
  const typeSelect = () =>
    html`<select
      aria-label=${t("typeOf", { name })}
      @input=${(/** @type {{target: HTMLSelectElement}} */ { target }) => (pick.type = target.value)}
    >
      ${types.map(
        (type) =>
          html`<option value=${type} .selected=${live(type === pick.type)}>
            ${type ? labelOf(type, showing) : t("fullPrice")}
          </option>`,
      )}
    </select>`;
  function remove() {
    const pair = seat
      ? layout.soldWith(layout.indexOf(seat)).map((one) => layout.seats.id[one])
      : [];
    draft.picks = draft.picks.filter((one) => one !== pick && !pair.includes(one.seat ?? ""));
    focusOn(".picks");
  }
  return html`<li>
    <span>
      ${name} <small class="muted">${seat && map.kindName(seat)}</small>
      ${when(seat && map.stateOf(seat) !== "free", () => badge("bad", t("taken")))}
    </span>
    ${when(types.length > 1, typeSelect)}
    ${iconButton("close", t("remove", { name }), remove, { classes: "quiet" })}
  </li>`;
}

/** @type {(showing: Showing, map: SeatMap) => unknown} */
function bestSeats(showing, { ranked }) {
  const chosen = draft.picks.filter(isBest).length;
  /** @type {[string, string][]} */
  const categories = ranked.map((name) => [name, labelOf(name, showing)]);
  /** @param {number} count */
  const choice = (count) =>
    html`<button
      type="button"
      class="button"
      aria-label=${t("best.count", { count })}
      aria-keyshortcuts=${count}
      aria-pressed=${count === chosen}
      @click=${() => chooseBest(count)}
    >
      ${count}
    </button>`;
  return html`<div class="field" role="group" aria-label=${t("best")}>
      <span>${t("best")}</span>
      <div class="best-counts">${BEST_COUNTS.map(choice)}</div>
    </div>
    ${when(chosen > 0 && ranked.length > 1, () =>
      selectField(t("best.category"), draft, "category", [["", t("best.any")], ...categories]),
    )}`;
}

/** @param {Event} event */
function applyVoucher(event) {
  event.preventDefault();
  draft.voucher = draft.typedVoucher.trim();
}

/** @type {(showing: Showing, map: SeatMap) => unknown} */
export function basketView(showing, map) {
  /** @param {{name: string}} area */
  const addPlace = ({ name: area }) =>
    button(
      html`${icon("plus")}${t("addPlace", { name: labelOf(area, showing), count: map.freeIn(area) })}`,
      () => draft.picks.push({ area, type: "" }),
    );
  const hint = () => html`<li class="small muted">${t("sale.empty")}</li>`;
  return html`${when(map.layout.count > 0, () => bestSeats(showing, map))}
    ${map.layout.areas.map(addPlace)}
    <ul class="picks">
      ${draft.picks.map((pick, at) => ticketLine(showing, map, pick, at))}
      ${when(draft.picks.length === 0 && map.layout.count > 0, hint)}
    </ul>
    <form class="field-row" @submit=${applyVoucher} @change=${applyVoucher}>
      ${textField(t("voucher"), draft, "typedVoucher")}
      <button class="button">${t("apply")}</button>
    </form>`;
}
