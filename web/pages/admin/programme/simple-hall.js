// A hall of equal rows, for someone who has no file. It is written as a text grid.

import { language } from "../../lib/i18n.js";
import { html } from "../../ui/draw.js";
import { selectField, textField } from "../../ui/fields.js";
import { t } from "./messages.js";

const MOST = 100;

/** A to Z, and then AA, AB and so on. @type {(row: number) => string} */
const letters = (row) =>
  (row < 26 ? "" : letters(Math.floor(row / 26) - 1)) + String.fromCharCode(65 + (row % 26));

export function simpleHall() {
  const names = language === "zh" ? "numbers" : "letters";
  const draft = { rows: "8", seats: "12", aisles: "", premium: "0", accessible: "0", names };

  const ranges = () => ({
    rows: [1, MOST],
    seats: [1, MOST],
    premium: [0, Number(draft.rows) - 1],
    accessible: [0, Number(draft.seats)],
  });
  /** @typedef {keyof ReturnType<typeof ranges>} Count */

  /** @param {Count} key */
  function count(key) {
    const [[least, most], value] = [ranges()[key], Number(draft[key])];
    return Number.isInteger(value) && value >= least && value <= most ? value : NaN;
  }

  /** @param {Count} key */
  function countField(key) {
    const [min, max] = ranges()[key];
    return textField(t(`simple.${key}`), draft, key, { type: "number", required: true, min, max });
  }

  return {
    /** @returns {string} "" while a field is out of its range */
    text() {
      const counts = [count("rows"), count("seats"), count("premium"), count("accessible")];
      if (counts.some(Number.isNaN)) return "";
      const [rows, seats, premium, accessible] = counts;
      const aisles = (draft.aisles.match(/\d+/g) ?? []).map(Number);
      const lines = Array.from({ length: rows }, (_, row) => {
        const places = Array.from({ length: seats }, (_, seat) => {
          const mark = row >= rows - premium ? "p" : row === 0 && seat < accessible ? "a" : "o";
          return aisles.includes(seat + 1) ? `${mark} ` : mark;
        });
        const name = draft.names === "letters" ? letters(row) : String(row + 1);
        return `${name.padStart(3)}: ${places.join("")}`;
      });
      return ["mark p = premium", "-- screen --", ...lines].join("\n");
    },
    view: () =>
      html`<div class="grid short-fields">
        ${countField("rows")} ${countField("seats")}
        ${selectField(t("simple.names"), draft, "names", [
          ["letters", "A, B, C…"],
          ["numbers", "1, 2, 3…"],
        ])}
        ${textField(t("simple.aisles"), draft, "aisles", { placeholder: "3, 9", pattern: "[\\d\\s,，、]*" })}
        ${countField("premium")} ${countField("accessible")}
      </div>`,
  };
}
