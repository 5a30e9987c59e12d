// Where the doorkeeper stands: the gate, the showing and the direction; and the counts there.

import { path, serverNow } from "../lib/api.js";
import { formatNumber } from "../lib/i18n.js";
import { tabStore } from "../lib/store.js";
import { showingLabel } from "../staff/showings.js";
import { venueField } from "../staff/venues.js";
import { afterDraws, html, when } from "../ui/draw.js";
import { selectField, textField } from "../ui/fields.js";
import { loaded } from "../ui/widgets.js";
import { t } from "./messages.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { Operator } from "../staff/operator.js" */

const HOUR_MS = 3_600_000;

/** @type {{gate: string, venue: string, showing: string, exit: boolean}} */
export const post = { gate: "", venue: "", showing: "", exit: false, ...tabStore.get("post") };
afterDraws(() => tabStore.set("post", post));

/**
 * For views: those under way or within a day, and the chosen one whenever it is.
 * @param {Operator} operator
 * @returns {Showing[]}
 */
export function showingsAtHand(operator) {
  const hour = Math.floor(serverNow() / HOUR_MS);
  const [from, to] = [-12, 24].map((hours) => new Date((hour + hours) * HOUR_MS).toISOString());
  const query = { venue: post.venue, from, to, no_slots: true, limit: 200 };
  /** @type {Showing[]} */
  const listed = operator.watch("/v1/showings", query).value?.showings ?? [];
  const open = listed.filter(
    ({ state, ends_at: end }) => state !== "cancelled" && Date.parse(end) > serverNow(),
  );
  if (!post.showing || open.some(({ name }) => name === post.showing)) return open;
  return [operator.watch(path`/v1/showings/${post.showing}`).value ?? [], open].flat();
}

/** @type {(operator: Operator, showings: Showing[]) => unknown} */
export function postFields(operator, showings) {
  /** @type {[string, string][]} */
  const choices = showings.map((showing) => [showing.name, showingLabel(showing)]);
  return html`${textField(t("gate"), post, "gate")} ${venueField(operator, post)}
  ${selectField(t("showing"), post, "showing", [["", t("anyShowing")], ...choices])}`;
}

/** @param {Showing[]} showings */
export function directionSwitch(showings) {
  const served = showings.filter(({ name }) => !post.showing || name === post.showing);
  /** @param {boolean} exit */
  const choice = (exit) =>
    html`<button
      type="button"
      aria-pressed=${post.exit === exit}
      @click=${() => (post.exit = exit)}
    >
      ${t(exit ? "direction.out" : "direction.in")}
    </button>`;
  return when(
    post.exit || served.some(({ policy }) => policy.re_entry === "allow"),
    () =>
      html`<div class="tabs" role="group" aria-label=${t("direction")}>
        ${[false, true].map(choice)}
      </div>`,
  );
}

/** @type {(operator: Operator, name: string) => unknown} */
export function countsCard(operator, name) {
  const showing = operator.watch(path`/v1/showings/${name}`).value;
  /** @param {Record<string, any> & {gates: {gate: string, entries: number}[]}} report */
  function figures(report) {
    const here = report.gates.find(({ gate }) => gate === post.gate.trim())?.entries ?? 0;
    const counts = ["admitted", "inside", "to_come"].map((key) => [key, report[key]]);
    if (post.gate.trim()) counts.push(["gate", here]);
    return html`<dl class="counts">
      ${counts.map(
        ([key, count]) =>
          html`<div>
            <dt class="small muted">${t(`count.${key}`)}</dt>
            <dd class="figure">${formatNumber(count)}</dd>
          </div>`,
      )}
    </dl>`;
  }
  return html`<section class="card stack tight">
    <h2 class="small">${showing ? showingLabel(showing) : name}</h2>
    ${loaded(operator.watch("/v1/reports/attendance", { showing: name }), figures, t)}
  </section>`;
}
