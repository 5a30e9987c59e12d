// A day as a grid of seats by slots. It is one tab stop, walked with the arrow keys.

import { render } from "/vendor/lit-html/lit-html.js";

import { html, when } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { t } from "./messages.js";
import { clockOf, isOnSale } from "./rooms.js";

/** @import { Scene } from "./planner.js" */

const LOOKS = ["free", "chosen", "mine", "taken", "closed"];

/** @type {Record<string, [number, number]>} seats down, and slots across */
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

const element = Object.assign(document.createElement("div"), { className: "matrix" });
/** @type {unknown[]} */
let drawnFrom = [];
let stop = [0, 0];

/**
 * Scrolls to the nearest cell, which becomes the tab stop.
 * @type {(row: number, column: number) => HTMLElement}
 */
export function moveTo(row, column) {
  const { rows } = /** @type {HTMLTableSectionElement} */ (element.querySelector("tbody"));
  const ends = [rows.length - 1, rows[0].cells.length - 2];
  stop = [row, column].map((at, axis) => Math.max(0, Math.min(at, ends[axis])));
  const cell = rows[stop[0]].cells[stop[1] + 1];
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  return cell;
}

/** @param {boolean} hasAccessible */
export const matrixLegend = (hasAccessible) =>
  html`<ul class="matrix-legend row small">
    ${LOOKS.map((look) => html`<li><span class="cell ${look}"></span>${t(`look.${look}`)}</li>`)}
    ${when(hasAccessible, () => html`<li>${icon("accessible")}${t("accessible")}</li>`)}
  </ul>`;

/** @type {(scene: Scene, onPress: (seat: string, at: number) => void, onEscape: () => void) => unknown} */
function grid(
  { room: { zone }, seats, slots, seat: chosen, run, mine, accessible },
  onPress,
  onEscape,
) {
  stop = [Math.min(stop[0], seats.length - 1), Math.min(stop[1], slots.length - 1)];
  const times = slots.map((slot) => clockOf(slot.starts_at, zone));
  const words = Object.fromEntries(LOOKS.map((look) => [look, t(`look.${look}`)]));
  /** @type {(seat: string, row: number) => unknown} */
  function line(seat, row) {
    const looks = slots.map((slot) => {
      const state = slot.seats.get(seat);
      if (mine.includes(`${slot.showing} ${seat}`)) return "mine";
      if (!isOnSale(slot) || !state || state === "blocked") return "closed";
      return state !== "free" ? "taken" : seat === chosen && run.includes(slot) ? "chosen" : "free";
    });
    const kind = accessible.includes(seat) ? ` ${t("accessible")}` : "";
    const cells = looks.map((look, at) => {
      /** @type {(side: string, other: number) => string} */
      const joins = (side, other) => (look !== "free" && looks[other] === look ? side : "");
      return html`<td
        class="cell ${look} ${joins("left", at - 1)} ${joins("right", at + 1)}"
        tabindex=${row === stop[0] && at === stop[1] ? 0 : -1}
        aria-label="${seat} ${times[at]} ${words[look]}${kind}"
        aria-selected=${look === "chosen"}
      ></td>`;
    });
    return html`<tr>
      <th scope="row">${seat} ${when(kind, () => icon("accessible"))}</th>
      ${cells}
    </tr>`;
  }
  /** @param {Event} event */
  function click({ target }) {
    if (!(target instanceof HTMLTableCellElement) || target.tagName !== "TD") return;
    const row = /** @type {HTMLTableRowElement} */ (target.parentElement).sectionRowIndex;
    moveTo(row, target.cellIndex - 1).focus();
    onPress(seats[stop[0]], stop[1]);
  }
  /** @param {KeyboardEvent} event */
  function key(event) {
    const cell = /** @type {HTMLTableCellElement} */ (event.target);
    const row = /** @type {HTMLTableRowElement} */ (cell.parentElement).sectionRowIndex;
    const move = MOVES[event.key];
    if (move && !event.altKey) moveTo(row + move[0], cell.cellIndex - 1 + move[1]).focus();
    else if (event.key === " " || event.key === "Enter") click(event);
    else if (event.key === "Escape") onEscape();
    else return;
    event.preventDefault();
  }
  const heads = slots.map((slot, at) => {
    const free = isOnSale(slot) ? t("freeCount", { count: slot.free }) : "–";
    return html`<th scope="col">${times[at]}<small>${free}</small></th>`;
  });
  return html`<table
    role="grid"
    aria-label=${t("matrix")}
    aria-multiselectable="true"
    @click=${click}
    @keydown=${key}
  >
    <thead>
      <tr>
        <th scope="col">${t("seat")}</th>
        ${heads}
      </tr>
    </thead>
    <tbody>
      ${seats.map(line)}
    </tbody>
  </table>`;
}

/** @type {typeof grid} thousands of cells are too many to go through at every tick of the clock */
export function matrix(scene, onPress, onEscape) {
  const { slots, seat, run, mine, accessible } = scene;
  const inputs = [
    slots[0],
    slots.length,
    run[0],
    run.length,
    seat,
    String([mine, accessible, stop]),
  ];
  if (inputs.some((input, at) => input !== drawnFrom[at]))
    render(grid(scene, onPress, onEscape), element);
  drawnFrom = inputs;
  return element;
}
