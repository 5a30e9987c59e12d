// Mouse, wheel and fingers on the map: drag, pinch, tap and hover.

/** @import { Camera } from "./camera.js" */
/** @typedef {{x: number, y: number}} Point */

const TAP_SLACK_PX = 7;

/**
 * The middle of the pointers, and how far the first two are apart.
 * @param {Map<number, Point>} pointers
 */
function grip(pointers) {
  const [a, b = a] = pointers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
}

/**
 * @param {HTMLElement} surface
 * @param {Camera} camera
 * @param {{onTap: (point: Point, event: PointerEvent) => void, onHover: (point: Point | null) => void}} handlers
 */
export function listenForGestures(surface, camera, { onTap, onHover }) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let dragging = false;
  /** @param {MouseEvent} event */
  const pointOf = (event) => {
    const { left, top } = surface.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    dragging = pointers.size > 1;
  });

  surface.addEventListener("pointermove", (event) => {
    const [was, point] = [pointers.get(event.pointerId), pointOf(event)];
    if (!was) return onHover(point);
    dragging ||= Math.hypot(point.x - was.x, point.y - was.y) > TAP_SLACK_PX;
    if (!dragging) return;
    const before = grip(pointers);
    pointers.set(event.pointerId, point);
    const after = grip(pointers);
    onHover(null);
    camera.drag(before, after, after.spread / before.spread);
  });

  surface.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && !dragging) onTap(pointOf(event), event);
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("pointerleave", () => onHover(null));

  surface.addEventListener(
    "wheel",
    (event) => {
      // With nothing more to show, the wheel scrolls the page.
      if (event.deltaY >= 0 && camera.fitted && !event.ctrlKey) return;
      event.preventDefault();
      // A pinch on a touchpad comes as small steps with the control key.
      const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 30) * (event.ctrlKey ? 4 : 1);
      onHover(null);
      camera.drag(pointOf(event), pointOf(event), 2 ** Math.max(-1, Math.min(1, -pixels / 250)));
    },
    { passive: false },
  );
}
