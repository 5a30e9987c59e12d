// Pausing a sale, and the rate at which its waiting room admits buyers.

import { path } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { ignoreSecondClicks, outcomeLine } from "../../lib/outcome.js";
import { actionButton } from "../../lib/widgets.js";
import { t } from "../messages.js";

/** @import { Api } from "../../lib/api.js" */
/** @typedef {import("../../lib/types.js").Showing & {paused: boolean}} Sale */

/**
 * @param {Api} api
 * @param {() => Promise<unknown>} refresh leads to a call of `show`
 */
export function saleControls(api, refresh) {
  /** @type {Sale | undefined} */
  let sale;
  const outcome = outcomeLine(t);

  /**
   * @param {object} change
   * @param {string} news
   */
  const update = (change, news) =>
    outcome.attempt(async () => {
      await api.post(path`/v1/showings/${sale?.name ?? ""}`, change, "PATCH");
      await refresh();
      return news;
    });

  const pause = actionButton(
    t("pause"),
    () => update({ paused: !sale?.paused }, t(sale?.paused ? "resumed" : "paused")),
    "small",
  );
  const rate = h("input", { type: "number", min: 1, step: 1, placeholder: t("off") });

  function setRate() {
    const count = rate.valueAsNumber;
    const settings = { admit_per_second: String(count || "none") };
    update({ settings }, count ? t("rateSet", { count }) : t("rateOff"));
  }

  const element = h(
    "section.card.stack.tight.sale-controls",
    { "aria-label": t("sale"), hidden: true },
    h(
      "div.row.spread",
      ignoreSecondClicks(h("div", pause)),
      h(
        "form.row",
        { onsubmit: setRate },
        h("label.row.small", t("rate"), rate),
        h("button.button.small", t("set")),
      ),
    ),
    outcome.element,
  );

  /** @param {Sale} fresh */
  function show(fresh) {
    const other = fresh.name !== sale?.name;
    if (other) outcome.report(null);
    // What is being typed stays until the rate itself changes.
    if (other || fresh.policy.admit_per_second !== sale?.policy.admit_per_second) {
      rate.value = String(Number(fresh.policy.admit_per_second) || "");
    }
    sale = fresh;
    pause.textContent = t(fresh.paused ? "resume" : "pause");
    element.hidden = false;
  }

  return { element, show };
}
