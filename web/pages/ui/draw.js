// Draws a page from its state. A view is a function that returns a template and changes nothing. It
// is run again after every event, answer and tick of the clock, and lit-html changes what differs.
// Values only ever become text, so a title that holds markup stays text.

import { nothing, render } from "/vendor/lit-html/lit-html.js";

export { html, nothing, svg } from "/vendor/lit-html/lit-html.js";
export { keyed } from "/vendor/lit-html/directives/keyed.js";
export { live } from "/vendor/lit-html/directives/live.js";
export { repeat } from "/vendor/lit-html/directives/repeat.js";

/** @typedef {unknown} Content a template, text, a node, `nothing`, or a list of them */

const TICK_MS = 500;

/** @type {(() => Content) | undefined} */
let pageView;
let queued = false;
/** @type {Set<() => void>} */
const afterEachDraw = new Set();
/** @type {string | null} */
let wantsFocus = null;

/**
 * `content`, or nothing if `condition` is falsy, which lit-html would write out.
 * @template T
 * @param {T} condition
 * @param {(value: Exclude<NonNullable<T>, false>) => Content} content
 */
export const when = (condition, content) =>
  condition ? content(/** @type {any} */ (condition)) : nothing;

/** Call it after a change of state that no click, key, action or reading brought. */
export function redraw() {
  if (queued) return;
  queued = true;
  queueMicrotask(draw);
}

/** @param {() => void} listener */
export const afterDraws = (listener) => afterEachDraw.add(listener);

/** @param {string} selector what gets the keyboard's focus, as soon as it is drawn */
export function focusOn(selector) {
  wantsFocus = selector;
  redraw();
}

/** @param {Element | null} element */
const withAncestors = (element) => {
  const all = [];
  for (; element && element !== document.body; element = element.parentElement) all.push(element);
  return all;
};

/** @param {Element | null | undefined} element */
function focus(element) {
  if (!(element instanceof HTMLElement)) return;
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

function draw() {
  queued = false;
  if (!pageView) return;
  const focused = withAncestors(document.activeElement);
  render(pageView(), document.body);
  for (const listener of afterEachDraw) listener();
  const wanted = wantsFocus && document.querySelector(wantsFocus);
  if (wanted) {
    wantsFocus = null;
    focus(wanted);
  } else if (focused[0]?.isConnected === false && document.activeElement === document.body) {
    // A button that has done its work is gone. The keyboard stays where it was.
    focus(focused.find((element) => element.isConnected));
  }
}

/** @param {() => Content} view */
export function mount(view) {
  pageView = view;
  // These reach the window after the page's own listeners have changed the state.
  for (const type of ["click", "input", "change", "keydown", "submit", "hashchange"]) {
    addEventListener(type, redraw);
  }
  setInterval(redraw, TICK_MS);
  redraw();
}
