// Draws the seats in view. From afar they are dots, written straight into pixels, which takes a few
// milliseconds for a stadium. Close up they are copies of sprites, and only a few thousand fit. When
// seats change and the camera has not moved, only those seats are drawn again.

import { FREE, STATE_NAMES } from "./feed.js";
import { newCanvas, penOf, pixelOf, sprite } from "./glyphs.js";
import { around, contains } from "./grid.js";

/** @import { Look } from "./glyphs.js" */
/** @import { MapScene } from "./viewport.js" */
/** @typedef {{look: Look, pixel: number, faint: boolean, sprite?: HTMLCanvasElement}} Brush */

const NUMBER_SCALE = 24;
const MOST_PATCHES = 200;
const SMALL_HALL_SEATS = 3000;

/**
 * Whether seats are drawn with their shapes. A small hall can afford that from further away.
 * @param {MapScene} scene
 */
export const isClose = ({ layout, camera }) =>
  camera.scale >= (layout.count > SMALL_HALL_SEATS ? 12 : 7);

export class SeatLayer {
  canvas = newCanvas();
  #pen = penOf(this.canvas);
  #image = new ImageData(1, 1);
  /** @type {Brush[]} */
  #brushes = [];
  /** Each seat's place in #brushes while it is free. A taken seat's place is its state. */
  #freeKeys;
  #ranks;
  #scene;

  /** @param {MapScene} scene */
  constructor(scene) {
    const { seats, kinds, categories } = scene.layout;
    this.#scene = scene;
    this.#freeKeys = new Uint32Array(seats.category).map(
      (category, seat) => STATE_NAMES.length + category * kinds.length + seats.kind[seat],
    );
    this.#ranks = categories.map((category) => scene.ranked.indexOf(category));
  }

  /** For when the scene has a new theme. */
  forgetBrushes() {
    this.#brushes = [];
  }

  /** @param {number} seat */
  #brush(seat) {
    const { layout, states, theme } = this.#scene;
    const state = states[seat];
    const key = state === FREE ? this.#freeKeys[seat] : state;
    if (!this.#brushes[key]) {
      const look = theme.look(state, this.#ranks[layout.seats.category[seat]], layout.kindOf(seat));
      this.#brushes[key] = { look, pixel: pixelOf(look.dot) | 0, faint: Boolean(look.faint) };
    }
    return this.#brushes[key];
  }

  /** The camera in device pixels: a seat's corner is at x * step + left. */
  #projection() {
    const ratio = this.canvas.width / this.#scene.camera.width;
    const step = this.#scene.camera.scale * ratio;
    // Tiny dots touch, since gaps of uneven width would shimmer.
    const dot = step < 3 ? Math.ceil(step * 1.25) : Math.floor(step * 0.82);
    const size = isClose(this.#scene) ? Math.round(step) : dot;
    const left = this.#scene.camera.screenX(0) * ratio - size / 2;
    const top = this.#scene.camera.screenY(0) * ratio - size / 2;
    return { step, size, left, top };
  }

  /** @returns {(seat: number) => void} writes a seat's dot into #image */
  #dotter() {
    const { step, size, left, top } = this.#projection();
    const { width, height, data } = this.#image;
    const pixels = new Int32Array(data.buffer);
    const { x: xs, y: ys } = this.#scene.layout;
    const [states, freeKeys, brushes] = [this.#scene.states, this.#freeKeys, this.#brushes];
    const faintRim = size >= 5 ? size >> 2 : 0;
    /** @type {(x: number, y: number, side: number, pixel: number) => void} */
    const square = (x, y, side, pixel) => {
      const first = x < 0 ? 0 : x;
      const last = x + side > width ? width : x + side;
      const end = (y + side > height ? height : y + side) * width;
      for (let line = (y < 0 ? 0 : y) * width; line < end; line += width) {
        for (let column = first; column < last; column += 1) pixels[line + column] = pixel;
      }
    };
    return (seat) => {
      const brush = brushes[states[seat] || freeKeys[seat]] ?? this.#brush(seat);
      const x = Math.floor(xs[seat] * step + left + 0.5) | 0;
      const y = Math.floor(ys[seat] * step + top + 0.5) | 0;
      const rim = brush.faint ? faintRim : 0;
      if (rim > 0) square(x, y, size, 0);
      square(x + rim, y + rim, size - 2 * rim, brush.pixel);
    };
  }

  /** @returns {(seat: number) => void} copies a seat's sprite to the canvas */
  #stamper() {
    const { step, size, left, top } = this.#projection();
    const { x: xs, y: ys, seats } = this.#scene.layout;
    const pen = this.#pen;
    const numbered = this.#scene.camera.scale >= NUMBER_SCALE;
    const font = `600 ${Math.round(size * 0.37)}px ${this.#scene.theme.token("font-text")}`;
    Object.assign(pen, { font, textAlign: "center", textBaseline: "middle" });
    return (seat) => {
      const brush = this.#brush(seat);
      if (brush.sprite?.width !== size) brush.sprite = sprite(brush.look, size);
      const x = Math.round(xs[seat] * step + left);
      const y = Math.round(ys[seat] * step + top);
      pen.drawImage(brush.sprite, x, y);
      if (!numbered || brush.look.mark) return;
      pen.fillStyle = brush.look.ink;
      pen.fillText(seats.number[seat], x + size / 2, y + size * 0.52, size * 0.68);
    };
  }

  drawAll() {
    const { width, height } = this.canvas;
    const view = this.#scene.camera.view(0.5);
    if (isClose(this.#scene)) {
      this.#pen.clearRect(0, 0, width, height);
      this.#scene.layout.grid.each(view, this.#stamper());
      return;
    }
    if (this.#image.width === width && this.#image.height === height) this.#image.data.fill(0);
    else this.#image = new ImageData(width, height);
    this.#scene.layout.grid.each(view, this.#dotter());
    this.#pen.putImageData(this.#image, 0, 0);
  }

  /** @param {number[]} changed since the last drawing, for which the camera stood as it does now */
  drawChanged(changed) {
    const { x, y, grid } = this.#scene.layout;
    const view = this.#scene.camera.view(0.5);
    const seen = changed.filter((seat) => contains(view, x[seat], y[seat]));
    if (seen.length === 0) return;
    const { step, size, left, top } = this.#projection();
    if (!isClose(this.#scene)) {
      seen.forEach(this.#dotter());
      const box = this.#scene.layout.boundsOf(seen);
      const [fromX, fromY] = [box.left * step + left - 1, box.top * step + top - 1];
      const [width, height] = [box.right - box.left, box.bottom - box.top].map(
        (side) => side * step + size + 3,
      );
      this.#pen.putImageData(this.#image, 0, 0, fromX, fromY, width, height);
      return;
    }
    if (seen.length > MOST_PATCHES) return this.drawAll();
    const stamp = this.#stamper();
    for (const seat of seen) {
      // In a slanting row the neighbours reach into a seat's square.
      const [cornerX, cornerY] = [x[seat] * step + left, y[seat] * step + top].map(Math.round);
      this.#pen.save();
      this.#pen.beginPath();
      this.#pen.rect(cornerX, cornerY, size, size);
      this.#pen.clip();
      this.#pen.clearRect(cornerX, cornerY, size, size);
      grid.each(around(x[seat], y[seat], 1), stamp);
      this.#pen.restore();
    }
  }
}
