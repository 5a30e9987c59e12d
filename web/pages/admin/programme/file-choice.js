// A file to import, and the answers to what Usher asks about it: which sheet, column or encoding.

import { Problem } from "../../lib/api.js";
import { html, redraw, when } from "../../ui/draw.js";
import { field, selectField, textField } from "../../ui/fields.js";
import { notice } from "../../ui/widgets.js";
import { t } from "./file-messages.js";
import { headersIn, sheetsIn } from "./server-words.js";

/** @import { Edit } from "../../ui/fields.js" */

/** The most that the gateway takes. */
const MOST_BYTES = 64 * 2 ** 20;
const ENCODINGS = ["gbk", "big5", "windows-1252", "utf-16le"];

const unanswered = () => ({
  /** @type {Record<string, string>} */
  options: {},
  /** @type {Record<string, string>} the header that has each meaning */
  columns: {},
  /** @type {string[]} */
  sheets: [],
  /** @type {string[]} */
  headers: [],
  /** @type {Set<string>} the flags that a refusal or a warning has named */
  asked: new Set(),
});

export class FileChoice {
  /** A copy, since a browser cannot read a file again once it has changed on the disk. */
  bytes = new Blob();
  #name = "";
  #fault = "";
  #count = 0;
  #about = unanswered();
  #meanings;

  /** @param {string[]} meanings what a column can be */
  constructor(meanings) {
    this.#meanings = meanings;
  }

  /** All that its reading depends on; null without a file. */
  source() {
    if (!this.#name) return null;
    const named = Object.entries(this.#about.columns).filter(([, header]) => header);
    const columns = named.map((pair) => pair.join("="));
    return { file: this.#count, query: { file_name: this.#name, ...this.#about.options, columns } };
  }

  /**
   * Notes the questions and the choices in the server's answer, and passes that on.
   * @param {Promise<any>} request
   */
  async learnFrom(request) {
    const about = this.#about;
    /** @type {(text: string, headers?: string[]) => void} */
    const learn = (text, headers = headersIn(text)) => {
      for (const [, flag] of text.matchAll(/--([a-z-]+)/g)) about.asked.add(flag);
      if (sheetsIn(text).length > 0) about.sheets = sheetsIn(text);
      about.headers = [...new Set([...about.headers, ...headers])].filter(Boolean);
    };
    try {
      const reply = await request;
      learn("", [...Object.values(reply.columns ?? {}), ...(reply.ignored_columns ?? [])]);
      for (const warning of reply.warnings) learn(warning);
      return reply;
    } catch (error) {
      if (error instanceof Problem) learn(error.message);
      throw error;
    }
  }

  /** @param {HTMLInputElement} input */
  async #take(input) {
    const file = input.files?.[0];
    if (!file) return;
    const count = ++this.#count;
    [this.#name, this.#fault, this.#about] = ["", "", unanswered()];
    const content = file.size > MOST_BYTES ? null : await file.arrayBuffer().catch(() => null);
    if (count !== this.#count) return;
    if (content) [this.bytes, this.#name] = [new Blob([content]), file.name];
    else this.#fault = file.size > MOST_BYTES ? "file.tooLarge" : "file.unreadable";
    // Otherwise the same file, once corrected, could not be chosen again.
    input.value = "";
    redraw();
  }

  #questions() {
    const { options, columns, sheets, headers, asked } = this.#about;
    /** @type {(names: string[], word?: (name: string) => string) => [string, string][]} */
    const choices = (names, word = (name) => name) => [
      ["", t("automatic")],
      ...names.map((name) => /** @type {[string, string]} */ ([name, word(name)])),
    ];
    /** @type {(key: string, names: string[]) => unknown} */
    const option = (key, names) =>
      selectField(
        t(key),
        options,
        key,
        choices(names, (name) => t(`${key}.${name}`)),
      );
    /** @param {string} meaning */
    const column = (meaning) =>
      headers.length > 0
        ? selectField(t(`column.${meaning}`), columns, meaning, choices(headers))
        : textField(t(`column.${meaning}`), columns, meaning);
    return html`<div class="grid short-fields">
        ${when(sheets.length > 0, () => selectField(t("pick"), options, "pick", choices(sheets)))}
        ${when(asked.has("encoding"), () => option("encoding", ENCODINGS))}
        ${when(asked.has("date-order"), () => option("date_order", ["dmy", "mdy", "ymd"]))}
      </div>
      ${when(
        asked.has("column") || headers.length > 0,
        () =>
          html`<details class="file-columns" ?open=${asked.has("column")}>
            <summary>${t("columns")}</summary>
            <div class="grid short-fields">${this.#meanings.map(column)}</div>
          </details>`,
      )}`;
  }

  /** @param {string} hint which files it takes */
  view(hint) {
    const control = html`<input
        type="file"
        class="visually-hidden"
        ?required=${!this.#name}
        @change=${(/** @type {Edit} */ { target }) => this.#take(target)}
      /><span class="row"><span class="button">${t("file.choose")}</span>${this.#name}</span>`;
    return html`<div class="file-choice">${field(t("file"), control, hint)}</div>
      ${when(this.#fault, (fault) => notice("bad", t(fault)))}
      ${when(this.#name, () => this.#questions())}`;
  }
}
