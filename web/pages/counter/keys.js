// The counter's keys. Each presses the control that names it in `aria-keyshortcuts`, so a key works
// only while its control is on the screen, and never does anything else.

import { html } from "../ui/draw.js";

addEventListener("keydown", (event) => {
  const { key, target, repeat, ctrlKey, altKey, metaKey } = event;
  if (repeat || event.isComposing || ctrlKey || altKey || metaKey) return;
  const isTyping = target instanceof Element && target.matches("input:not([type=radio]), select");
  if (key.length === 1 && isTyping) return;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (!(control instanceof HTMLElement) || control.closest("[inert]")) return;
  event.preventDefault();
  control.click();
});

/**
 * @param {string} key
 * @param {string} label
 * @param {() => unknown} onClick is not called for the second half of a double click
 * @param {string} [classes]
 */
export const keyButton = (key, label, onClick, classes = "") =>
  html`<button
    type="button"
    class="button ${classes}"
    aria-keyshortcuts=${key}
    @click=${(/** @type {MouseEvent} */ event) => event.detail > 1 || onClick()}
  >
    ${label}${keyCap(key)}
  </button>`;

/** @param {string} key */
export const keyCap = (key) => html`<kbd aria-hidden="true">${key.replace("Escape", "Esc")}</kbd>`;
