// One page of a listing at a time, so that a list of 100,000 is as quick as one of 50.

import { html, when } from "../ui/draw.js";
import { button } from "../ui/widgets.js";
import { t } from "./messages.js";

export class Pager {
  /** @type {string[]} the cursor of each page after the first, up to the one shown */
  #cursors = [];
  #query = "";

  /**
   * The query of the page that is shown. Another query starts at its first page.
   * @template {object} Query
   * @param {Query} query
   */
  at(query) {
    if (JSON.stringify(query) !== this.#query) this.#cursors = [];
    this.#query = JSON.stringify(query);
    return { ...query, after: this.#cursors.at(-1) };
  }

  /** @param {string | null | undefined} next as the page gave it */
  view(next) {
    const number = this.#cursors.length + 1;
    return when(
      next || number > 1,
      () =>
        html`<div class="row pager">
          ${when(number > 1, () => button(t("pager.back"), () => this.#cursors.pop(), "small"))}
          <span class="small muted">${t("pager.page", { number })}</span>
          ${when(next, (at) => button(t("pager.next"), () => this.#cursors.push(at), "small"))}
        </div>`,
    );
  }
}
