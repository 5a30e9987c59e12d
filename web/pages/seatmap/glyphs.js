// How one seat looks. Every state has a shape or mark of its own, so colour is never the only sign.

import { BLOCKED, FREE, LOCKED, SOLD } from "./feed.js";

/**
 * Paths are on a grid of 24.
 * @typedef {object} Look
 * @property {string} ink the colour of the outline and the mark
 * @property {string} [fill]
 * @property {boolean} [outlined]
 * @property {boolean} [round]
 * @property {string} [mark]
 * @property {string} dot the colour from afar
 * @property {boolean} [faint] drawn smaller from afar
 */

const SERIES = 6;
const SQUARE = "M8.5 2.5h7a6 6 0 0 1 6 6v7a6 6 0 0 1-6 6h-7a6 6 0 0 1-6-6v-7a6 6 0 0 1 6-6z";
const CIRCLE = "M12 .6a11.4 11.4 0 1 0 0 22.8 11.4 11.4 0 0 0 0-22.8z";
const HANDS = "M12 7.5V12l3 2";
const CROSS = "M9 9l6 6M15 9l-6 6";
const SLASH = "M7 17 17 7";
const TICK = "M7 12.5l3.5 3.5L17 8.5";
/** @type {Record<string, string>} */
const KIND_MARKS = {
  accessible: "M11 6v.4M11 9v4h4l1.7 4M11 10.5h3M8.7 11.3a3.6 3.6 0 1 0 4.8 4.6",
  couple: "M12 16.5c-7-4.3-3.5-10.3 0-6.7 3.5-3.6 7 2.4 0 6.7z",
};

/**
 * The stylesheet's colours as they now are.
 * @param {"price" | "state"} colours whether the free seats stand out, by price, or the sold ones
 */
export function readTheme(colours) {
  const style = getComputedStyle(document.documentElement);
  /** @param {string} name */
  const token = (name) => style.getPropertyValue(`--${name}`).trim();
  const [paper, taken, mark, accent] = ["surface", "seat-taken", "seat-mark", "accent"].map(token);
  const picked = colours === "price" ? accent : token("info");

  /** @type {Record<number, Look>} */
  const states =
    colours === "price"
      ? {
          [LOCKED]: { ink: mark, outlined: true, mark: HANDS, dot: mark, faint: true },
          [SOLD]: { ink: mark, fill: taken, mark: CROSS, dot: taken, faint: true },
          [BLOCKED]: { ink: mark, mark: SLASH, dot: taken, faint: true },
        }
      : {
          [LOCKED]: { ink: token("series-1"), outlined: true, mark: HANDS, dot: token("series-1") },
          [SOLD]: { ink: paper, fill: accent, mark: CROSS, dot: accent },
          [BLOCKED]: { ink: token("text"), mark: SLASH, dot: token("text"), faint: true },
        };
  return {
    token,
    /** @type {Look} */
    selected: { ink: paper, fill: picked, round: true, mark: TICK, dot: picked },
    /**
     * @param {number} state
     * @param {number} rank of the seat's category by price; -1 for none
     * @param {string} kind
     * @returns {Look}
     */
    look(state, rank, kind) {
      if (state !== FREE) return states[state];
      const [ink, fill] =
        colours === "state"
          ? [token("muted"), taken]
          : [paper, token(rank < 0 ? "muted" : `series-${(rank % SERIES) + 1}`)];
      return { ink, fill, mark: KIND_MARKS[kind], dot: fill };
    },
  };
}

/** @typedef {ReturnType<typeof readTheme>} Theme */

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * Draws a seat once, to be copied many times.
 * @param {Look} look
 * @param {number} size in device pixels
 */
export function sprite({ ink, fill, outlined, round, mark }, size) {
  const canvas = newCanvas(size);
  const pen = penOf(canvas);
  const shape = new Path2D(round ? CIRCLE : SQUARE);
  pen.scale(size / 24, size / 24);
  Object.assign(pen, {
    fillStyle: fill ?? "transparent",
    strokeStyle: ink,
    lineCap: "round",
    lineJoin: "round",
  });
  pen.fill(shape);
  pen.lineWidth = 1.2;
  if (outlined) pen.stroke(shape);
  pen.lineWidth = round ? 2.5 : 1.6;
  if (mark) pen.stroke(new Path2D(mark));
  return canvas;
}

/**
 * Any CSS colour, as the word that ImageData holds for it.
 * @param {string} colour
 */
export function pixelOf(colour) {
  const pen = penOf(newCanvas(1));
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  return new Uint32Array(pen.getImageData(0, 0, 1, 1).data.buffer)[0];
}

/** @param {number} [size] of each side, in device pixels */
export const newCanvas = (size = 1) =>
  Object.assign(document.createElement("canvas"), { width: size, height: size });
