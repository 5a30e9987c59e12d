// The two canvases and their camera. It gathers what has changed, and draws at most once a frame.

import { Camera } from "./camera.js";
import { newCanvas } from "./glyphs.js";
import { placeLandmarks } from "./landmarks.js";
import { drawOverlay } from "./overlay.js";
import { SeatLayer } from "./seat-layer.js";

/** @import { Theme } from "./glyphs.js" */
/** @import { Landmarks } from "./landmarks.js" */
/** @import { Layout } from "./layout.js" */
/**
 * What the layers draw. The map changes `states` and `selected`, and the viewport the rest.
 * @typedef {object} MapScene
 * @property {Layout} layout
 * @property {Uint8Array} states
 * @property {Set<number>} selected
 * @property {string[]} ranked the categories, from dear to cheap
 * @property {Theme} theme
 * @property {string} stageName
 * @property {Camera} camera
 * @property {Landmarks} landmarks
 * @property {number} cursor -1 for none
 */

/** More device pixels than this to a CSS pixel cost time, and nobody sees them. */
const HIGHEST_RATIO = 2;

export class Viewport {
  #overlay = newCanvas();
  #tip = Object.assign(document.createElement("div"), { className: "map-tip", hidden: true });
  #observer = new ResizeObserver(() => this.resize());
  #frame = 0;
  /** @type {number[] | "all"} */
  #staleSeats = "all";
  #staleOverlay = true;
  #seats;

  /** @param {Omit<MapScene, "camera" | "landmarks" | "cursor">} parts */
  constructor(parts) {
    const landmarks = placeLandmarks(parts.layout);
    const { left, top, right, bottom } = landmarks.extent;
    this.camera = new Camera(landmarks.extent, () => this.redraw("all"));
    this.scene = { ...parts, camera: this.camera, landmarks, cursor: -1 };
    this.#seats = new SeatLayer(this.scene);
    this.element = Object.assign(document.createElement("div"), { className: "map-view" });
    this.element.style.setProperty("--aspect", String((right - left) / (bottom - top)));
    this.element.append(this.#seats.canvas, this.#overlay, this.#tip);
    this.#observer.observe(this.element);
  }

  /** @param {Theme} theme */
  setTheme(theme) {
    this.scene.theme = theme;
    this.#seats.forgetBrushes();
    this.redraw("all");
  }

  /**
   * Rings a seat, and says `text` above it.
   * @param {number} seat -1 for none
   * @param {string} text
   */
  point(seat, text) {
    if (seat === this.scene.cursor && text === this.#tip.textContent) return;
    this.scene.cursor = seat;
    this.#tip.textContent = text;
    this.redraw("overlay");
  }

  /** @param {number[] | "overlay" | "all"} what */
  redraw(what) {
    if (typeof what === "string") this.#staleOverlay = true;
    if (what === "all") this.#staleSeats = "all";
    if (Array.isArray(what) && this.#staleSeats !== "all") {
      const tooMany = this.#staleSeats.length + what.length > this.scene.layout.count;
      this.#staleSeats = tooMany ? "all" : this.#staleSeats.concat(what);
    }
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  resize() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width === 0 || height === 0) return;
    const ratio = Math.min(HIGHEST_RATIO, devicePixelRatio);
    for (const canvas of [this.#seats.canvas, this.#overlay]) {
      canvas.width = Math.ceil(width * ratio);
      canvas.height = Math.ceil(height * ratio);
    }
    this.camera.resize(width, height);
    // Resizing wiped the canvases, and the next frame would be one too late.
    this.#draw();
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    if (this.camera.width === 0) return;
    if (this.#staleSeats === "all") this.#seats.drawAll();
    else this.#seats.drawChanged(this.#staleSeats);
    this.#staleSeats = [];
    if (!this.#staleOverlay) return;
    this.#staleOverlay = false;
    drawOverlay(this.#overlay, this.scene);
    this.element.classList.toggle("zoomed", !this.camera.fitted);
    this.#placeTip();
  }

  #placeTip() {
    const { camera, layout, cursor } = this.scene;
    this.#tip.hidden = cursor < 0;
    if (cursor < 0) return;
    const { offsetWidth: width, offsetHeight: height } = this.#tip;
    const [x, y] = [camera.screenX(layout.x[cursor]), camera.screenY(layout.y[cursor])];
    const gap = camera.scale / 2 + 6;
    const left = Math.max(0, Math.min(camera.width - width, x - width / 2));
    this.#tip.style.translate = `${left}px ${y - gap < height ? y + gap : y - gap - height}px`;
  }

  destroy() {
    this.#observer.disconnect();
    cancelAnimationFrame(this.#frame);
  }
}
