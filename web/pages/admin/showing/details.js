// A showing's times, title and description.

import { localTime } from "../../lib/calendar.js";
import { timeField } from "../../staff/fields.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, when } from "../../ui/draw.js";
import { textArea, textField } from "../../ui/fields.js";
import { changedIn, showingForm } from "./edit.js";
import { t } from "./messages.js";
import { readShowing } from "./reading.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { Managed } from "./reading.js" */

const TIMES = /** @type {const} */ (["starts_at", "ends_at", "opens_at", "closes_at"]);
const SHORT_DETAILS = ["format", "rating", "poster", "payment_url"];
const LONG_DETAILS = ["synopsis", "synopsis_zh"];
const NAMED_DETAILS = ["title_zh", ...SHORT_DETAILS, ...LONG_DETAILS];

/** @param {Managed} showing */
function draftOf(showing) {
  const { title, zone, details, stages } = showing;
  /** @type {(pairs: string[][]) => Record<string, string>} */
  const local = (pairs) => Object.fromEntries(pairs.map(([key, at]) => [key, localTime(at, zone)]));
  return {
    own: { title, ...local(TIMES.map((key) => [key, showing[key]])) },
    stages: local(stages.map(({ category, opens_at: at }) => [category, at])),
    details: { ...details },
  };
}

/** @typedef {ReturnType<typeof draftOf>} Draft */

/** @type {(before: Managed, draft: Draft) => Record<string, unknown>} */
function changes(before, draft) {
  const old = draftOf(before);
  const stages = changedIn(old.stages, draft.stages);
  return {
    ...Object.fromEntries(changedIn(old.own, draft.own)),
    stages: stages.map(([category, at]) => ({ category, opens_at: at || null })),
    details: Object.fromEntries(changedIn(old.details, draft.details)),
  };
}

/** @type {(draft: Draft, showing: Managed) => unknown} */
function fields({ own, stages, details }, { zone, prices }) {
  const hint = undefined;
  const others = Object.keys(details).filter((key) => !NAMED_DETAILS.includes(key));
  const stageFields = () =>
    html`<details>
      <summary>${t("stages")}</summary>
      <div class="grid">
        ${prices.map(({ category }) => timeField(category, stages, category, zone, { hint }))}
      </div>
    </details>`;
  return html`<h2>${t("times")}</h2>
    <p class="small muted">${t("times.help", { zone })}</p>
    <div class="grid">
      ${TIMES.map((key) => timeField(t(key), own, key, zone, { required: true, hint }))}
    </div>
    ${when(prices.length > 1, stageFields)}
    <h2>${t("description")}</h2>
    <div class="grid">
      ${textField(t("title"), own, "title", { required: true, pattern: ".*\\S.*" })}
      ${textField(t("title_zh"), details, "title_zh")}
    </div>
    <div class="grid">${LONG_DETAILS.map((key) => textArea(t(key), details, key))}</div>
    <div class="grid">
      ${SHORT_DETAILS.map((key) => textField(t(key), details, key, { hint: t(`${key}.help`) }))}
      ${others.map((key) => textField(key, details, key))}
    </div>`;
}

/** @param {Operator} operator */
export function detailsTab(operator) {
  /** @type {(showing: Managed, changes: Record<string, unknown>) => Promise<boolean>} */
  async function confirm(shown, { starts_at: start, ends_at: end }) {
    if (!start && !end) return true;
    const { sold, locked } = (await readShowing(operator, shown.name)) ?? shown;
    if (sold + locked === 0) return true;
    const body = html`<p>${t("affected", { sold, locked })}</p>
      <p>${t("retime.body")}</p>`;
    return confirmDialog(t("retime.title"), body, t("retime.yes"));
  }
  return showingForm(operator, { draft: draftOf, fields, changes, confirm });
}
