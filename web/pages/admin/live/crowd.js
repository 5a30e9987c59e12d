// The button of `usher demo` that sets a simulated crowd on the stadium.

import { orNull } from "../../lib/api.js";
import { Action } from "../../ui/action.js";
import { html, when } from "../../ui/draw.js";
import { remote } from "../../ui/remote.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";

/** @import { Api } from "../../lib/api.js" */
/** @typedef {{running: boolean, showing: string, sold_out: boolean, joined: number, paid: number}} Crowd */

const ROUTE = "/v1/demo/crowd";

/** @type {(api: Api) => Promise<Crowd | null>} null if this is no demo */
export const readCrowd = (api) => orNull(api.get(ROUTE), "not_found", "forbidden");

/**
 * @param {Api} api
 * @param {() => string} watched the name of the showing on the screen
 */
export function crowdControl(api, watched) {
  const crowdOf = remote(() => readCrowd(api), { everyMs: (crowd) => (crowd ? 1000 : Infinity) });
  const action = new Action({ t });

  /** @param {boolean} running */
  async function toggle(running) {
    const { showing } = await api.post(ROUTE, {}, running ? "DELETE" : "POST");
    if (!running && showing !== watched()) location.hash = linkTo("live", { showing });
  }

  /** @param {Crowd} crowd */
  function view({ running, sold_out: soldOut, joined, paid }) {
    const progress = joined > 0 ? "crowd.progress" : "crowd.ready";
    return html`<div class="crowd ${running ? "running" : ""}">
      ${action.button(t(running ? "crowd.stop" : "crowd.send"), () => toggle(running))}
      <p class="muted small number">${t(soldOut ? "crowd.done" : progress, { joined, paid })}</p>
      ${action.notice()}
    </div>`;
  }
  return () => when(crowdOf().value, view);
}
