// What Live shows unless its address names a showing: the likeliest one, or the way to a first.

import { serverNow } from "../../lib/api.js";
import { html, when } from "../../ui/draw.js";
import { emptyCard } from "../../ui/widgets.js";
import { setupCard, setupSteps } from "../programme/parts.js";
import { linkTo } from "../screens.js";
import { isChangeable } from "../showing/reading.js";
import { readCrowd } from "./crowd.js";
import { t } from "./messages.js";

/** @import { Api } from "../../lib/api.js" */
/** @import { Showing } from "../../lib/types.js" */
/** @import { Operator } from "../../staff/operator.js" */

const HOURS_BACK = [4, 7 * 24];

/**
 * The demo's stadium, or else the next to end, or else the last of the past week.
 * @param {Api} api
 * @returns {Promise<string>} "" if there is none
 */
export async function likeliestShowing(api) {
  const stadium = (await readCrowd(api))?.showing;
  if (stadium) return stadium;
  for (const hours of HOURS_BACK) {
    const from = new Date(serverNow() - hours * 3_600_000).toISOString();
    /** @type {{showings: Showing[]}} */
    const { showings } = await api.get("/v1/showings", { no_slots: true, from, limit: 100 });
    const standing = showings.filter(isChangeable);
    const found = standing.find(({ ends_at: end }) => Date.parse(end) > serverNow());
    if (standing.length > 0) return (found ?? standing[standing.length - 1]).name;
  }
  return "";
}

/** @param {Operator} operator */
export function firstSteps(operator) {
  if (!operator.may("admin")) return emptyCard("calendar", t("noShowings"));
  const steps = setupSteps(operator);
  const add = html`<a class="button primary" href=${linkTo("schedule", { add: "1" })}
    >${t("addShowings")}</a
  >`;
  const setup = () =>
    html`<h1>${t("welcome")}</h1>
      <p class="muted">${t("welcome.help")}</p>
      ${setupCard(steps)}`;
  const isSetUp = steps.every(({ done }) => done);
  return html`${when(!isSetUp, setup)}
    ${when(isSetUp, () => emptyCard("calendar", t("noShowings"), add))}
    <p><a href=${linkTo("terms")}>${t("roomInstead")}</a></p>`;
}
