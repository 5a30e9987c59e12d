// What the reports are made of, beside their charts.

import { Pager } from "../../staff/pager.js";
import { table } from "../../staff/table.js";
import { html } from "../../ui/draw.js";
import { emptyCard } from "../../ui/widgets.js";
import { t } from "./messages.js";

/** @import { Column } from "../../staff/table.js" */
/** @import { Content } from "../../ui/draw.js" */

/** The server reads every order or showing of the range to add them up. */
export const SLOWLY = { everyMs: 60_000 };
const PAGE = 50;

/**
 * Buttons that choose the draft's member. Their words are under KEY and KEY.CHOICE.
 * @type {(draft: Record<string, string>, key: string, choices: string[]) => Content}
 */
export const tabs = (draft, key, choices) =>
  html`<div class="tabs report-tabs ${key}" role="group" aria-label=${t(key)}>
    ${choices.map(
      (choice) =>
        html`<button
          type="button"
          aria-pressed=${draft[key] === choice}
          @click=${() => (draft[key] = choice)}
        >
          ${t(`${key}.${choice}`)}
        </button>`,
    )}
  </div>`;

/** @param {[label: string, value: string][]} figures */
export const headline = (figures) =>
  html`<dl class="report-figures">
    ${figures.map(
      ([label, value]) =>
        html`<div class="card">
          <dt class="small muted">${label}</dt>
          <dd class="figure">${value}</dd>
        </div>`,
    )}
  </dl>`;

/** @param {string} title */
export const emptyReport = (title) =>
  emptyCard("calendar", title, html`<p class="muted">${t("tryOther")}</p>`);

/** A report comes whole, and may have 100,000 lines. `of` tells one report from another. */
export function pagedTable() {
  const pager = new Pager();
  /** @type {<Row>(of: object, rows: Row[], columns: Column<Row>[]) => Content} */
  return (of, rows, columns) => {
    const first = Number(pager.at(of).after ?? 0);
    const shown = rows.slice(first, first + PAGE);
    const next = first + PAGE < rows.length ? String(first + PAGE) : "";
    return [table(shown, (row) => shown.indexOf(row), columns), pager.view(next)];
  };
}
