// Adds a hall's plan, from a file or from its rows, and draws it before it is stored.

import { path, withQuery } from "../../lib/api.js";
import { Layout } from "../../seatmap/layout.js";
import { Action } from "../../ui/action.js";
import { html, when } from "../../ui/draw.js";
import { textField } from "../../ui/fields.js";
import { loaded } from "../../ui/widgets.js";
import { dryRuns } from "./dry-run.js";
import { FileChoice } from "./file-choice.js";
import { t } from "./messages.js";
import { backLink, heading, NAME, replaceGuard, showSaved } from "./parts.js";
import { planPicture } from "./plan-picture.js";
import { explainPlainly, refusalNotice, warningsNotice } from "./server-words.js";
import { simpleHall } from "./simple-hall.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @typedef {{text?: string, file?: number, query?: object}} Source */

const COLUMNS = ["row", "seat", "section", "category", "kind", "floor", "id", "ignore"];

/**
 * @param {Operator} operator
 * @param {string | null} name of the plan to replace
 */
export function planForm(operator, name) {
  const draft = { name: name ?? "", from: "rows" };
  const [rows, file] = [simpleHall(), new FileChoice(COLUMNS)];
  /** @returns {Source | null} */
  const source = () =>
    draft.from === "file" ? file.source() : rows.text() ? { text: rows.text() } : null;
  const saving = new Action({ explain: explainPlainly, about: () => [draft, source()] });
  const mayReplace = replaceGuard("halls", null);

  /** @type {(plan: string, source: Source, more?: object) => Promise<any>} */
  const send = (plan, { text, query }, more) =>
    operator.api.post(
      withQuery(path`/v1/plans/${plan}`, { ...query, ...more }),
      text ? new Blob([text]) : file.bytes,
      "PUT",
    );

  const preview = dryRuns(
    async (/** @type {Source} */ from) => {
      const asked = send("preview", from, { dry_run: true, preview: true });
      const summary = await (from.text ? asked : file.learnFrom(asked));
      return { ...planPicture(new Layout(summary.layout), summary), warnings: summary.warnings };
    },
    { everyMs: Infinity, dispose: ({ result }) => result?.close() },
  );

  async function save() {
    const [plan, from] = [draft.name.trim(), source()];
    if (!from || !(await mayReplace(plan, operator.api.get(path`/v1/plans/${plan}`)))) return;
    await send(plan, from);
    showSaved("halls", plan);
  }

  /** @param {string} from */
  const tab = (from) =>
    html`<button
      type="button"
      aria-pressed=${draft.from === from}
      @click=${() => (draft.from = from)}
    >
      ${t(`from.${from}`)}
    </button>`;

  /** @param {Source} from */
  const picture = (from) =>
    loaded(
      preview(from),
      ({ result, refusal }) =>
        result ? [warningsNotice(result.warnings), result.view()] : refusalNotice(refusal),
      t,
    );

  return () => {
    const fields = html`${textField(t("halls.name"), draft, "name", {
        ...NAME,
        hint: t("halls.name.help"),
      })}
      <div class="tabs">${tab("rows")}${tab("file")}</div>
      ${draft.from === "file" ? file.view(t("halls.formats")) : rows.view()}
      ${when(source(), (from) => html`<div class="stack plan-preview">${picture(from)}</div>`)}`;
    return [
      heading(t(name ? "halls.change" : "halls.add")),
      saving.form(fields, t("save"), save, {
        classes: "card stack setup",
        beside: backLink("halls"),
      }),
    ];
  };
}
