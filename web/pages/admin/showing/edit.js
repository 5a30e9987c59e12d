// A form that changes a showing. Its fields follow the showing until the user edits them, and it sends
// only what was edited, so that a colleague's change to the rest stays.

import { path, refused } from "../../lib/api.js";
import { explain } from "../../lib/refusals.js";
import { withLabels } from "../../staff/policy/editor.js";
import { showingLabel } from "../../staff/showings.js";
import { Action } from "../../ui/action.js";
import { html, when } from "../../ui/draw.js";
import { button } from "../../ui/widgets.js";
import { t } from "./messages.js";
import { isChangeable, readShowing } from "./reading.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { News } from "../../ui/action.js" */
/** @import { Content } from "../../ui/draw.js" */
/** @import { Managed } from "./reading.js" */

/**
 * @template Source, Draft
 */
export class Edit {
  /** @type {Source} what the draft was made from */
  before = /** @type {any} */ (null);
  /** @type {Draft} */
  draft = /** @type {any} */ (null);
  #madeAs = "";
  #cleanAs = "null";

  /** @param {(source: Source) => Draft} make */
  constructor(make) {
    this.make = make;
  }

  get isEdited() {
    return JSON.stringify(this.draft) !== this.#cleanAs;
  }

  /** @param {Source} source as it stands now */
  follow(source) {
    const fresh = this.make(source);
    if (!this.isEdited && JSON.stringify(fresh) !== this.#madeAs) {
      [this.before, this.draft] = [source, fresh];
      this.#madeAs = this.#cleanAs = JSON.stringify(fresh);
    }
    return this.draft;
  }

  /** The draft stays as it was typed until the source has taken the change. */
  saved() {
    this.#cleanAs = JSON.stringify(this.draft);
  }

  discard() {
    this.saved();
    this.#madeAs = "";
  }
}

/**
 * Names the showing that is in the way of a change.
 * @param {Operator} operator
 * @param {unknown} error
 * @returns {Promise<never>}
 */
export async function nameClash(operator, error) {
  if (refused(error, "hall_clash")) {
    const other = await readShowing(operator, error.facts.showing);
    error.message = other ? showingLabel(other) : error.facts.showing;
  }
  throw error;
}

/**
 * @template Draft
 * @param {Operator} operator
 * @param {object} form
 * @param {(showing: Managed) => Draft} form.draft
 * @param {(draft: Draft, showing: Managed) => Content} form.fields
 * @param {(before: Managed, draft: Draft) => Record<string, unknown>} form.changes those of a PATCH
 * @param {(showing: Managed, changes: Record<string, unknown>) => Promise<boolean>} [form.confirm]
 */
export function showingForm(operator, form) {
  const edit = new Edit(form.draft);
  const action = new Action({
    about: () => edit.draft,
    explain: (error) => withLabels(explain(error, { t })),
  });

  /**
   * @param {Managed} showing
   * @returns {Promise<News>}
   */
  async function save(showing) {
    const changes = form.changes(edit.before, edit.draft);
    const isEmpty = Object.values(changes).every((part) =>
      /^(\[]|\{})$/.test(JSON.stringify(part)),
    );
    if (isEmpty || !edit.isEdited) return { tone: "info", content: t("noChanges") };
    if (form.confirm && !(await form.confirm(showing, changes))) return;
    const { warnings } = await operator.api
      .post(path`/v1/showings/${showing.name}`, { zone: showing.zone, ...changes }, "PATCH")
      .catch((error) => nameClash(operator, error));
    edit.saved();
    if (warnings.length === 0) return t("saved");
    return { tone: "warn", content: [t("savedBut"), ...warnings.map(withLabels)].join("\n") };
  }

  /** @param {Managed} showing */
  return (showing) => {
    const mayChange = operator.may("admin") && isChangeable(showing);
    if (!mayChange && edit.isEdited) edit.discard();
    const fields = html`<fieldset class="stack bare" ?disabled=${!mayChange}>
      ${form.fields(edit.follow(showing), showing)}
    </fieldset>`;
    if (!mayChange) return html`<div class="card showing-form">${fields}</div>`;
    return action.form(fields, t("save"), () => save(showing), {
      classes: "card stack showing-form",
      beside: when(edit.isEdited, () => button(t("discard"), () => edit.discard(), "quiet")),
    });
  };
}

/**
 * The members of a draft that differ from those of another.
 * @param {Record<string, string>} before
 * @param {Record<string, string>} now
 */
export const changedIn = (before, now) =>
  Object.entries(now).filter(([key, value]) => value !== (before[key] ?? ""));
