// Asks the server what a form would do, while it is being filled in.

import { Problem, sleep } from "../../lib/api.js";
import { remote } from "../../ui/remote.js";

/** @import { Reading } from "../../ui/remote.js" */
/**
 * A refusal is an answer too, and asking again would not change it.
 * @template T
 * @typedef {{result?: T, refusal?: Problem}} Verdict
 */

const TYPING_MS = 200;

/**
 * Returns the function by which a view asks. A request is sent once the typing pauses.
 * @template Request, T
 * @param {(request: Request) => Promise<T>} send
 * @param {{everyMs: number, dispose?: (verdict: Verdict<T>) => void}} options
 * @returns {(request: Request) => Reading<Verdict<T>>}
 */
export function dryRuns(send, options) {
  let latest = "";
  /** @type {(request: Request) => Promise<Verdict<T>>} */
  async function load(request) {
    await sleep(TYPING_MS);
    if (JSON.stringify(request) !== latest) return {};
    try {
      return { result: await send(request) };
    } catch (error) {
      if (error instanceof Problem && !error.transient && error.http !== 429)
        return { refusal: error };
      throw error;
    }
  }
  const read = remote(load, options);
  return (request) => {
    latest = JSON.stringify(request);
    return read(request);
  };
}
