// Pointing at seats and choosing them, by mouse, finger or keyboard.

import { listenForGestures } from "./gestures.js";
import { contains } from "./grid.js";
import { seatAfterKey } from "./keys.js";
import { isClose } from "./seat-layer.js";

/** @import { Point } from "./gestures.js" */
/** @import { Viewport } from "./viewport.js" */

/** Below these scales a tap zooms in, since it could as well have meant the next seat. */
const LEAST_SCALE = { mouse: 8, finger: 15 };
const COMFORTABLE_SCALE = 28;
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 2, "=": 2, "-": 0.5, 0: 0 };

/**
 * @param {Viewport} viewport
 * @param {object} map
 * @param {(seat: number) => string} map.describe
 * @param {(seat: number, extend: boolean) => void} map.toggle
 * @param {(text: string) => void} map.announce
 * @returns {() => void} to be called when states or the selection have changed
 */
export function listenForPicks(viewport, { describe, toggle, announce }) {
  const { element, scene } = viewport;
  const { camera, layout, states } = scene;
  let [cursor, hovered, byKeyboard] = [-1, -1, false];

  function refresh() {
    const seat = byKeyboard ? cursor : hovered;
    const text = seat < 0 ? "" : describe(seat);
    viewport.point(seat, text);
    element.classList.toggle("on-seat", hovered >= 0);
    if (byKeyboard) announce(text);
  }

  /** @param {Point} point */
  const seatAt = ({ x, y }) => layout.grid.nearest(camera.planX(x), camera.planY(y), 0.6);

  listenForGestures(element, camera, {
    onHover(point) {
      hovered = point && camera.scale >= LEAST_SCALE.mouse ? seatAt(point) : -1;
      if (hovered >= 0) byKeyboard = false;
      refresh();
    },
    onTap(point, { pointerType, shiftKey }) {
      byKeyboard = false;
      if (camera.scale < LEAST_SCALE[pointerType === "touch" ? "finger" : "mouse"]) {
        const scale = Math.min(COMFORTABLE_SCALE, Math.max(camera.scale * 6, 6));
        camera.glide(camera.planX(point.x), camera.planY(point.y), scale);
      } else if (seatAt(point) >= 0) {
        cursor = seatAt(point);
        toggle(cursor, shiftKey);
      }
      refresh();
    },
  });

  /** @param {number} seat */
  function moveCursor(seat) {
    [cursor, byKeyboard] = [seat, true];
    const [x, y] = [layout.x[seat], layout.y[seat]];
    if (!isClose(scene)) camera.glide(x, y, COMFORTABLE_SCALE);
    else if (!contains(camera.view(-1), x, y)) camera.glide(x, y, camera.scale);
    refresh();
  }

  const start = () =>
    cursor >= 0 ? cursor : layout.grid.nearest(layout.focus.x, layout.focus.y, Infinity);

  element.addEventListener("focus", () => {
    if (!element.matches(":focus-visible")) return;
    [cursor, byKeyboard] = [start(), true];
    refresh();
  });
  element.addEventListener("blur", () => {
    byKeyboard = false;
    refresh();
  });
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ZOOM_KEYS) {
      camera.glide(layout.x[start()], layout.y[start()], camera.scale * ZOOM_KEYS[event.key]);
    } else if (event.key === "Enter" || event.key === " ") {
      moveCursor(start());
      toggle(cursor, event.shiftKey);
    } else {
      const seat = seatAfterKey(event, layout, states, start());
      if (seat < 0) return;
      moveCursor(seat);
    }
    event.preventDefault();
  });
  return refresh;
}
