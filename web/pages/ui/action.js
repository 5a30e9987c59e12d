// Something that the user does, and the notice of how it went.

import { isTransient, newId, sleep } from "../lib/api.js";
import { explain } from "../lib/refusals.js";
import { html, nothing, redraw } from "./draw.js";
import { refresh } from "./remote.js";
import { notice } from "./widgets.js";

/** @import { Translator } from "../lib/i18n.js" */
/** @import { Content } from "./draw.js" */
/** @import { Tone } from "./widgets.js" */
/** @typedef {string | {tone: Tone, content: Content} | void} News text is good news */
/** @typedef {() => Promise<News>} Task */

const LONGEST_IDLE_WAIT_MS = 3000;

export class Action {
  /** @type {unknown} the task's name while one runs, and otherwise null */
  running = null;
  /** @type {{about: string, tone: Tone, content: Content} | null} */
  #outcome = null;
  /** @type {Map<string, string>} the ids of requests that may or may not be done */
  #unanswered = new Map();
  #about;
  #explain;

  /**
   * @param {object} [options]
   * @param {() => unknown} [options.about] the state that the notice describes, as JSON. The notice
   *   goes for good once that differs from what it was after the action.
   * @param {Translator} [options.t] may word refusals its own way, as `explain` says
   * @param {(error: unknown) => Content} [options.explain] words them altogether
   */
  constructor({ about = () => null, t, explain: own } = {}) {
    this.#about = () => JSON.stringify(about() ?? null);
    this.#explain = own ?? ((/** @type {unknown} */ error) => explain(error, { t }));
  }

  /**
   * Runs `task` unless one is running, reads the page's data afresh, and only then tells the news.
   * @param {Task} task
   * @param {unknown} [name] tells the buttons of one action apart
   */
  async run(task, name = true) {
    if (this.running !== null) return;
    [this.running, this.#outcome] = [name, null];
    redraw();
    /** @type {News} */
    let news;
    try {
      news = await task();
      // A question that was declined must not leave its button busy while requests hang.
      await (news ? refresh() : Promise.race([refresh(), sleep(LONGEST_IDLE_WAIT_MS)]));
    } catch (error) {
      news = { tone: "bad", content: this.#explain(error) };
      // Without an answer, the user should not have to wait for a second silence.
      if (isTransient(error)) refresh();
      else await refresh();
    }
    // The view takes in the fresh data before `about` is asked.
    redraw();
    await Promise.resolve();
    this.running = null;
    if (typeof news === "string") this.say("good", news);
    else if (news) this.say(news.tone, news.content);
    redraw();
  }

  /**
   * Sends a change under an id. The id is used again only for the very same request, and only while
   * that has had no answer.
   * @template T
   * @param {unknown} request all that the change depends on, as JSON
   * @param {(id: string) => Promise<T>} send
   */
  async once(request, send) {
    const key = JSON.stringify(request);
    const id = this.#unanswered.get(key) ?? newId();
    this.#unanswered.delete(key);
    try {
      return await send(id);
    } catch (error) {
      if (isTransient(error)) this.#unanswered.set(key, id);
      throw error;
    }
  }

  /**
   * @param {Tone} tone
   * @param {Content} content
   */
  say(tone, content) {
    this.#outcome = { about: this.#about(), tone, content };
    redraw();
  }

  notice() {
    if (this.#outcome && this.#outcome.about !== this.#about()) this.#outcome = null;
    return this.#outcome ? notice(this.#outcome.tone, this.#outcome.content) : nothing;
  }

  /**
   * While its task runs it is marked busy and not disabled, which would throw the focus away. It
   * ignores the second half of a double click, which may have been meant for the button before it.
   * @param {Content} label
   * @param {Task} task
   * @param {{classes?: string, disabled?: boolean, name?: unknown}} [options] `classes` such as
   *   "primary wide"; `name` is needed if the label is no text, or not the only one
   */
  button(label, task, { classes = "", disabled = false, name = label } = {}) {
    return html`<button
      type="button"
      class="button ${classes}"
      aria-busy=${this.running === name ? "true" : nothing}
      ?disabled=${disabled}
      @click=${(/** @type {MouseEvent} */ event) => event.detail > 1 || this.run(task, name)}
    >
      ${label}
    </button>`;
  }

  /**
   * A form that runs `task` once the browser finds its fields valid.
   * @param {Content} fields
   * @param {string} label of its button
   * @param {Task} task
   * @param {{classes?: string, beside?: Content}} [options] `beside` goes after the button
   */
  form(fields, label, task, { classes = "stack", beside = nothing } = {}) {
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.run(task, label);
    };
    return html`<form class=${classes} @submit=${submit}>
      ${fields} ${this.notice()}
      <div class="row">
        <button class="button primary" aria-busy=${this.running === label ? "true" : nothing}>
          ${label}
        </button>
        ${beside}
      </div>
    </form>`;
  }
}
