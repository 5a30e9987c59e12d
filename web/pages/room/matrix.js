// A day as a grid of seats by slots. It is one tab stop, walked with the arrow keys. The table is
// built once for a day's shape and then only patched, so focus and scrolling survive each refresh.

import { fill, h } from "../lib/dom.js";
import { formatTime } from "../lib/i18n.js";
import { t } from "./messages.js";
import { isOpen } from "./rooms.js";

/** @import { Run } from "./choice.js" */
/** @import { Day } from "./rooms.js" */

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

export const matrixLegend = () =>
  h(
    "ul.matrix-legend.row.small",
    LOOKS.map((look) => h("li", h("span", { class: `cell ${look}` }), t(`look.${look}`))),
  );

export class Matrix {
  element = h("div.matrix");
  #shape = "";
  /** @type {HTMLTableCellElement[][]} by seat, then by slot */
  #cells = [];
  /** @type {HTMLElement[]} */
  #freeCounts = [];
  #at = { seat: 0, slot: 0 };

  /** @param {{onPress: (seat: number, slot: number) => void, onEscape: () => void}} handlers */
  constructor({ onPress, onEscape }) {
    this.element.addEventListener("click", ({ target }) => {
      const cell = /** @type {Element} */ (target).closest("td");
      if (!cell) return;
      const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
      this.#moveTo(row.sectionRowIndex, cell.cellIndex - 1).focus();
      onPress(this.#at.seat, this.#at.slot);
    });
    this.element.addEventListener("keydown", (event) => {
      const { seat, slot } = this.#at;
      const move = MOVES[event.key];
      if (move && !event.altKey) this.#moveTo(seat + move[0], slot + move[1]).focus();
      else if (event.key === " " || event.key === "Enter") onPress(seat, slot);
      else if (event.key === "Escape") onEscape();
      else return;
      event.preventDefault();
    });
  }

  /**
   * @param {Day} day with at least one seat and slot
   * @param {Run | null} run
   * @param {Map<string, string[]>} mine the visitor's own seats, by slot name
   */
  show(day, run, mine) {
    const shape = JSON.stringify([day.seats, day.slots.map((slot) => slot.showing)]);
    if (shape !== this.#shape) this.#build(day);
    this.#shape = shape;
    day.slots.forEach((slot, at) => {
      this.#freeCounts[at].textContent = isOpen(slot) ? t("freeCount", { count: slot.free }) : "–";
    });
    day.seats.forEach((id, seat) => {
      const looks = day.slots.map((slot, at) => {
        if (run?.seat === seat && at >= run.first && at <= run.last) return "chosen";
        if (mine.get(slot.showing)?.includes(id)) return "mine";
        if (!isOpen(slot) || slot.states[seat] === "blocked") return "closed";
        return slot.states[seat] === "free" ? "free" : "taken";
      });
      looks.forEach((look, at) => {
        /** @type {(side: string, other: number) => string} */
        const joins = (side, other) => (look !== "free" && looks[other] === look ? side : "");
        const classes = `cell ${look}${joins(" left", at - 1)}${joins(" right", at + 1)}`;
        const cell = this.#cells[seat][at];
        if (cell.className === classes) return;
        cell.className = classes;
        cell.ariaLabel = `${id} ${day.slots[at].time} ${t(`look.${look}`)}`;
        cell.ariaSelected = String(look === "chosen");
      });
    });
  }

  /** @param {Run} run is scrolled to, and is where the keyboard enters */
  reveal({ seat, first }) {
    this.#moveTo(seat, first).scrollIntoView({ block: "nearest", inline: "center" });
  }

  /** @param {Day} day */
  #build(day) {
    const hadFocus = this.element.contains(document.activeElement);
    this.#freeCounts = day.slots.map(() => h("small"));
    this.#cells = day.seats.map(() => day.slots.map(() => h("td", { tabindex: -1 })));
    const heads = day.slots.map((slot, at) =>
      h("th", { scope: "col" }, formatTime(slot.starts_at, day.zone), this.#freeCounts[at]),
    );
    const rows = day.seats.map((id, seat) =>
      h("tr", h("th", { scope: "row" }, id), this.#cells[seat]),
    );
    fill(
      this.element,
      h(
        "table",
        { role: "grid", "aria-label": t("matrix"), "aria-multiselectable": true },
        h("thead", h("tr", h("th", { scope: "col" }, t("seat")), heads)),
        h("tbody", rows),
      ),
    );
    const entry = this.#moveTo(this.#at.seat, 0);
    if (hadFocus) entry.focus();
  }

  /**
   * Makes the nearest cell the tab stop, and returns it.
   * @param {number} seat
   * @param {number} slot
   */
  #moveTo(seat, slot) {
    this.#cells[this.#at.seat]?.[this.#at.slot]?.setAttribute("tabindex", "-1");
    this.#at = {
      seat: Math.max(0, Math.min(seat, this.#cells.length - 1)),
      slot: Math.max(0, Math.min(slot, this.#cells[0].length - 1)),
    };
    const cell = this.#cells[this.#at.seat][this.#at.slot];
    cell.tabIndex = 0;
    return cell;
  }
}
