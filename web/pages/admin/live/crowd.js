// The button of `usher demo` that sets a simulated crowd on the stadium.

import { orNull } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { ignoreSecondClicks, outcomeLine } from "../../lib/outcome.js";
import { actionButton } from "../../lib/widgets.js";
import { t } from "../messages.js";

/** @import { Api } from "../../lib/api.js" */
/** @typedef {{running: boolean, showing: string, sold_out: boolean, joined: number, paid: number}} Crowd */

const ROUTE = "/v1/demo/crowd";

/**
 * @param {Api} api
 * @param {(showing: string) => unknown} onSent
 */
export function crowdControl(api, onSent) {
  /** @type {Crowd | null | undefined} null once it is known that this is no demo */
  let crowd;
  let presses = 0;
  const outcome = outcomeLine(t);
  const caption = h("p.muted.small.number");
  const button = actionButton(t("crowd.send"), () => outcome.attempt(toggle));
  const element = ignoreSecondClicks(
    h("div.crowd", { hidden: true }, button, caption, outcome.element),
  );

  /** @param {Crowd} fresh */
  function show(fresh) {
    crowd = fresh;
    const { running, sold_out: soldOut, joined, paid } = fresh;
    const progress = joined > 0 ? "crowd.progress" : "crowd.ready";
    element.hidden = false;
    element.classList.toggle("running", running);
    button.textContent = t(running ? "crowd.stop" : "crowd.send");
    caption.textContent = t(soldOut ? "crowd.done" : progress, { joined, paid });
  }

  async function toggle() {
    const fresh = await api.post(ROUTE, {}, crowd?.running ? "DELETE" : "POST");
    presses += 1;
    show(fresh);
    if (fresh.running) onSent(fresh.showing);
  }

  /** @returns {Promise<string | undefined>} the crowd's showing, if this is the demo */
  async function refresh() {
    if (crowd === null) return undefined;
    const asOf = presses;
    const fresh = await orNull(api.get(ROUTE), "not_found", "forbidden");
    if (!fresh) crowd = null;
    else if (asOf === presses) show(fresh);
    return crowd?.showing;
  }

  return { element, refresh };
}
