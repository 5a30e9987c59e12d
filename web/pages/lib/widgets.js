// The small parts that pages are made of.

import { serverNow } from "./api.js";
import { fill, h } from "./dom.js";
import { formatClock } from "./i18n.js";
import { icon } from "./icons.js";
import { t } from "./messages.js";
import { explain } from "./refusals.js";

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
/** @typedef {"good" | "warn" | "bad" | "info"} Tone */

/**
 * @param {Tone} tone
 * @param {Child[]} children
 */
export function notice(tone, ...children) {
  const symbol = /** @type {const} */ ({
    good: "check",
    warn: "alert",
    bad: "alert",
    info: "info",
  });
  return h(
    "div",
    { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" },
    icon(symbol[tone]),
    h("div", ...children),
  );
}

/** @param {unknown} error */
export const refusalNotice = (error) => notice("bad", explain(error));

/**
 * Empties `slot`, and explains there what `action` throws.
 * @param {HTMLElement} slot
 * @param {() => Promise<unknown>} action
 */
export function reportIn(slot, action) {
  fill(slot);
  return action().catch((error) => fill(slot, refusalNotice(error)));
}

/**
 * @param {Tone | ""} tone
 * @param {string} text
 */
export const badge = (tone, text) => h("span", { class: `badge ${tone}` }, text);

/** @type {Record<string, Tone>} */
const ORDER_TONES = {
  locked: "warn",
  awaiting_payment: "warn",
  sold: "good",
  checked_in: "good",
  away: "warn",
  no_show: "bad",
  refunded: "info",
  exchanged: "info",
  transferred: "info",
};

/** @param {string} state */
export const orderBadge = (state) => badge(ORDER_TONES[state] ?? "", t(`state.${state}`));

export const loading = () =>
  h("p.empty.muted", { role: "status" }, h("span.spinner"), t("loading"));

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h("label.field", label, control);

/**
 * A button that ignores clicks while its action runs. It is marked busy and not disabled, which
 * would throw the keyboard's focus away.
 * @param {Child} label
 * @param {() => unknown} action shows its own refusals
 * @param {string} [classes] such as "primary wide"
 */
export function actionButton(label, action, classes = "") {
  const button = h("button", { type: "button", class: `button ${classes}` }, label);
  button.addEventListener("click", async () => {
    if (button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", "true");
    try {
      await action();
    } finally {
      button.removeAttribute("aria-busy");
    }
  });
  return button;
}

/**
 * @param {IconName} symbol
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} [classes]
 */
export function iconButton(symbol, label, onclick, classes = "") {
  const attributes = { type: "button", class: classes, "aria-label": label, title: label, onclick };
  return h("button.button.square", attributes, icon(symbol));
}

/**
 * Asks before something that cannot be undone.
 * @param {string} title
 * @param {Child} body
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
export function confirmDialog(title, body, yes) {
  const dialog = h(
    "dialog.card",
    { "aria-label": title },
    h(
      "form.stack",
      { method: "dialog" },
      h("h2", title),
      h("div", body),
      h(
        "div.row",
        h("button.button", { value: "" }, t("back")),
        h("button.button.primary", { value: "yes" }, yes),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/**
 * Counts down by the server's clock. It stops once it is out of the document.
 * @param {string | (() => string)} deadline a function, if the deadline can move
 * @param {() => void} [onZero] called once
 */
export function countdown(deadline, onZero) {
  const face = h("span.number", { role: "timer" });
  const show = () => {
    const left = Date.parse(typeof deadline === "string" ? deadline : deadline()) - serverNow();
    const text = formatClock(left);
    if (face.textContent !== text) face.textContent = text;
    return left;
  };
  show();
  const timer = setInterval(() => {
    if (face.isConnected && (show() > 0 || !onZero)) return;
    clearInterval(timer);
    if (face.isConnected) onZero?.();
  }, 250);
  return face;
}
