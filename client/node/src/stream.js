import { aborted } from "./call.js";

/**
 * Items that are fetched a page at a time, and only when they are asked for. Unlike a generator, it
 * can be asked again after an error or a `break`.
 * @template T
 */
export class Stream {
  /** @type {T[]} */
  #items = [];
  #given = 0;
  #hasMore = true;
  /** @type {Promise<void> | undefined} */
  #fetching;
  #fetch;
  #signal;

  /**
   * @param {() => Promise<{ items: T[], hasMore: boolean }>} fetch
   * @param {AbortSignal} [signal]
   */
  constructor(fetch, signal) {
    this.#fetch = fetch;
    this.#signal = signal;
  }

  /** The last item given, while its page has more. */
  get midPage() {
    return this.#given < this.#items.length ? this.#items[this.#given - 1] : undefined;
  }

  [Symbol.asyncIterator]() {
    return this;
  }

  /** @returns {Promise<IteratorResult<T>>} */
  async next() {
    if (this.#signal?.aborted) throw aborted(this.#signal);
    while (this.#given === this.#items.length) {
      if (!this.#hasMore) return { done: true, value: undefined };
      await (this.#fetching ??= this.#turnPage().finally(() => (this.#fetching = undefined)));
    }
    return { done: false, value: this.#items[this.#given++] };
  }

  async #turnPage() {
    ({ items: this.#items, hasMore: this.#hasMore } = await this.#fetch());
    this.#given = 0;
  }
}
