// Pausing a sale, and the rate at which its waiting room admits buyers.

import { path } from "../../lib/api.js";
import { Action } from "../../ui/action.js";
import { html, when } from "../../ui/draw.js";
import { textField } from "../../ui/fields.js";
import { Edit } from "../showing/edit.js";
import { t } from "./messages.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { Managed } from "../showing/reading.js" */
/** @typedef {{waiting: number, admit_per_second: number, group: string}} Queue */

/** @param {Managed} showing */
export const rateOf = ({ policy }) => Number(policy.admit_per_second) || 0;

/** @param {Managed} showing */
export const hasSale = ({ state }) => ["upcoming", "selling", "sold_out", "paused"].includes(state);

/** @type {(showing: Managed, queue: Queue | null) => string} */
function status(showing, queue) {
  if (!hasSale(showing)) return t(showing.state === "cancelled" ? "cancelled" : "saleOver");
  if (showing.paused) return t("paused");
  if (!queue) return t("rateOff");
  const { admit_per_second: count, group } = queue;
  return t(count === rateOf(showing) ? "rateSet" : "rateShared", { count, group });
}

/** @param {Operator} operator */
export function saleControls(operator) {
  const rate = new Edit((/** @type {Managed} */ showing) => ({ rate: `${rateOf(showing) || ""}` }));
  let state = "";
  const action = new Action({ t, about: () => [state, rate.draft] });

  /** @type {(showing: Managed, change: object) => Promise<void>} */
  async function update({ name }, change) {
    await operator.api.post(path`/v1/showings/${name}`, change, "PATCH");
  }

  /** @param {Managed} showing */
  function controls(showing) {
    const [draft, paused] = [rate.follow(showing), !showing.paused];
    async function setRate() {
      await update(showing, { settings: { admit_per_second: `${Number(draft.rate) || "none"}` } });
      rate.saved();
    }
    const options = { type: "number", min: 1, placeholder: t("off") };
    const beside = action.button(t(paused ? "pause" : "resume"), () => update(showing, { paused }));
    return action.form(textField(t("rate"), draft, "rate", options), t("set"), setRate, {
      classes: "row",
      beside,
    });
  }

  /** @type {(showing: Managed, queue: Queue | null) => unknown} */
  const view = (showing, queue) => {
    state = showing.state;
    return html`<section class="card stack tight sale-controls" aria-label=${t("sale")}>
      <p class="small" role="status">${status(showing, queue)}</p>
      ${when(operator.may("admin") && hasSale(showing), () => controls(showing))}
    </section>`;
  };
  return view;
}
