// The question that is asked before something that cannot be undone.

import { t } from "../lib/messages.js";
import { afterDraws, html, redraw, when } from "./draw.js";

/** @import { Content } from "./draw.js" */

/** @type {{title: string, body: Content, yes: string, answer: (yes: boolean) => void} | null} */
let question = null;

/**
 * @param {string} title
 * @param {Content} body says whom it affects
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
export function confirmDialog(title, body, yes) {
  question?.answer(false);
  redraw();
  return new Promise((answer) => (question = { title, body, yes, answer }));
}

/** @param {Event} event */
function close({ target }) {
  question?.answer(/** @type {HTMLDialogElement} */ (target).returnValue === "yes");
  question = null;
  redraw();
}

export const dialogView = () =>
  when(
    question,
    ({ title, body, yes }) =>
      html`<dialog class="card question" aria-label=${title} @close=${close}>
        <form class="stack" method="dialog">
          <h2>${title}</h2>
          <div class="stack tight">${body}</div>
          <div class="row">
            <button class="button" value="no">${t("back")}</button>
            <button class="button primary" value="yes">${yes}</button>
          </div>
        </form>
      </dialog>`,
  );

/** @type {Element | null} */
let opened = null;
afterDraws(() => {
  const dialog = document.querySelector("dialog.question");
  if (dialog instanceof HTMLDialogElement && dialog !== opened) dialog.showModal();
  opened = dialog;
});
