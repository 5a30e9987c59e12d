// A place on the page that says how the last action went.

import { Problem } from "./api.js";
import { fill, h } from "./dom.js";
import { formatWait } from "./i18n.js";
import { explain } from "./refusals.js";
import { notice } from "./widgets.js";

/** @import { Translator } from "./i18n.js" */

/**
 * @param {Translator} t may word a refusal for its own readers, under the key
 *   `refusal.STATUS` or `refusal.STATUS.LIMIT`, with {wait}, {seats} and the server's {detail}
 */
export function outcomeLine(t) {
  const element = h("div.outcome");

  /** @param {unknown} error */
  function describe(error) {
    if (!(error instanceof Problem)) return explain(error);
    const { status, facts } = error;
    const keys = [`refusal.${status}.${facts.limit}`, `refusal.${status}`];
    const key = keys.find((own) => own in t.catalogue);
    if (!key) return explain(error);
    const seats = (facts.seats ?? []).slice(0, 10).join(", ");
    return t(key, { wait: formatWait(error.retryAfterMs), seats, detail: error.message });
  }

  /**
   * The same words are left standing, so that a screen reader does not repeat them at each poll.
   * @param {"good" | "warn" | "bad" | "info"} tone
   * @param {string} text empty clears the line
   */
  function say(tone, text) {
    if (element.textContent !== text) fill(element, text && notice(tone, text));
    element.hidden = !text;
  }

  /** @param {unknown} error null clears the line */
  const report = (error) => say("bad", error ? describe(error) : "");

  /**
   * Shows what `action` throws, or else the good news that it returns.
   * @param {() => Promise<string | void>} action
   */
  async function attempt(action) {
    report(null);
    try {
      say("good", (await action()) ?? "");
    } catch (error) {
      report(error);
    }
  }

  report(null);
  return { element, say, report, attempt };
}

/**
 * For a part whose buttons are replaced by others when they succeed: the second half of a double
 * click must not press the new one.
 * @param {HTMLElement} element
 */
export function ignoreSecondClicks(element) {
  /** @param {MouseEvent} event */
  const guard = (event) => event.detail > 1 && event.stopPropagation();
  element.addEventListener("click", guard, { capture: true });
  return element;
}
