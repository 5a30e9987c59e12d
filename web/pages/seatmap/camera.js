// Which part of the plan is in view. Screen positions are CSS pixels from the canvas's corner.

import { clamp } from "./grid.js";

/** @import { Box } from "./grid.js" */

const LARGEST_SCALE = 64;
const LARGEST_FITTED_SCALE = 46;
const MARGIN_PX = 10;
const GLIDE_MS = 220;

export class Camera {
  /** The point of the plan in the middle of the view. */
  x = 0;
  y = 0;
  /** Pixels from one seat to the next. */
  scale = 0;
  width = 0;
  height = 0;
  #fittedScale = 0;
  #glide = 0;
  #extent;
  #onMove;

  /**
   * @param {Box} extent
   * @param {() => void} onMove
   */
  constructor(extent, onMove) {
    this.#extent = extent;
    this.#onMove = onMove;
  }

  /** Whether the whole plan is in view. */
  get fitted() {
    return this.scale <= this.#fittedScale * 1.001;
  }

  /** @type {(x: number) => number} */
  screenX = (x) => (x - this.x) * this.scale + this.width / 2;
  /** @type {(y: number) => number} */
  screenY = (y) => (y - this.y) * this.scale + this.height / 2;
  /** @type {(x: number) => number} */
  planX = (x) => (x - this.width / 2) / this.scale + this.x;
  /** @type {(y: number) => number} */
  planY = (y) => (y - this.height / 2) / this.scale + this.y;

  /**
   * @param {number} margin in seats; below zero it narrows the view
   * @returns {Box}
   */
  view(margin) {
    return {
      left: this.planX(0) - margin,
      top: this.planY(0) - margin,
      right: this.planX(this.width) + margin,
      bottom: this.planY(this.height) + margin,
    };
  }

  /** @param {Box} box */
  #scaleFor({ left, top, right, bottom }) {
    const room = [
      (this.width - 2 * MARGIN_PX) / (right - left),
      (this.height - 2 * MARGIN_PX) / (bottom - top),
    ];
    return clamp(Math.min(...room), 1e-6, LARGEST_FITTED_SCALE);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    const scale = this.fitted ? 0 : this.scale;
    [this.width, this.height] = [width, height];
    this.#fittedScale = this.#scaleFor(this.#extent);
    this.#place(this.x, this.y, scale);
  }

  /**
   * Moves as near to there as keeps the plan in view.
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  #place(x, y, scale) {
    this.scale = clamp(scale, this.#fittedScale, LARGEST_SCALE);
    /** @type {(at: number, from: number, to: number, pixels: number) => number} */
    const within = (at, from, to, pixels) => {
      const half = Math.min((pixels / 2 - MARGIN_PX) / this.scale, (to - from) / 2);
      return clamp(at, from + half, to - half);
    };
    this.x = within(x, this.#extent.left, this.#extent.right, this.width);
    this.y = within(y, this.#extent.top, this.#extent.bottom, this.height);
    this.#onMove();
  }

  /**
   * Zooms about a point of the screen, and drags that point along.
   * @param {{x: number, y: number}} from
   * @param {{x: number, y: number}} to
   * @param {number} factor
   */
  drag(from, to, factor) {
    cancelAnimationFrame(this.#glide);
    const scale = clamp(this.scale * factor, this.#fittedScale, LARGEST_SCALE);
    this.#place(
      this.planX(from.x) - (to.x - this.width / 2) / scale,
      this.planY(from.y) - (to.y - this.height / 2) / scale,
      scale,
    );
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} scale 0 fits the plan
   */
  glide(x, y, scale) {
    cancelAnimationFrame(this.#glide);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.#place(x, y, scale);
    const [x0, y0, reach0, began] = [this.x, this.y, 1 / this.scale, performance.now()];
    // Easing the reach, not the scale, keeps the target on a straight path across the screen.
    const reach = 1 / clamp(scale, this.#fittedScale, LARGEST_SCALE);
    const step = () => {
      const done = 1 - (1 - Math.min(1, (performance.now() - began) / GLIDE_MS)) ** 3;
      this.#place(
        x0 + (x - x0) * done,
        y0 + (y - y0) * done,
        1 / (reach0 + (reach - reach0) * done),
      );
      if (done < 1) this.#glide = requestAnimationFrame(step);
    };
    step();
  }

  /** @param {number} factor 0 fits the plan */
  zoom(factor) {
    this.glide(this.x, this.y, this.scale * factor);
  }

  /**
   * @param {Box} box
   * @param {number} margin in seats
   */
  show({ left, top, right, bottom }, margin) {
    const scale = this.#scaleFor({
      left,
      top,
      right: right + 2 * margin,
      bottom: bottom + 2 * margin,
    });
    if (this.width > 0) this.glide((left + right) / 2, (top + bottom) / 2, scale);
  }
}
