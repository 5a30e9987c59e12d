// The scans of this tab. Each has its own id and its own answer, so that none can stand for another.

import { isInDoubt, newId, Problem } from "../lib/api.js";
import { tabStore } from "../lib/store.js";
import { redraw } from "../ui/draw.js";
import { refresh } from "../ui/remote.js";
import { sound } from "./sounds.js";

/** @import { Api } from "../lib/api.js" */
/** @typedef {{code: string, showing?: string, gate?: string, exit: boolean}} Request */
/** @typedef {"checking" | "admitted" | "left" | "refused" | "unknown" | "undone"} Verdict */
/**
 * @typedef {object} Scan
 * @property {string} id
 * @property {Request} request
 * @property {Verdict} verdict
 * @property {Record<string, any>} facts the engine's answer, or its refusal
 * @property {number} at when the verdict came
 * @property {boolean} [wasCovered] another code came before its verdict could be read
 */

const MOST_KEPT = 8;
const TIME_TO_READ_MS = 1500;
/** A yes must be gone before the next person, whose code may fail to be read at all. */
const YES_LASTS_MS = 5000;
const WARNING_LASTS_MS = 10_000;
/** After this, whoever shows an unanswered code may be another person, with a copy. */
const RESEND_WITHIN_MS = 300_000;

/** @param {Scan} scan */
const isOpen = ({ verdict, at }) =>
  verdict === "checking" || (verdict === "unknown" && Date.now() - at < RESEND_WITHIN_MS);
/** @param {Scan} scan */
export const hasPassed = ({ verdict }) => verdict === "admitted" || verdict === "left";

export class Scans {
  /** @type {Scan[]} newest first */
  all = tabStore.get("scans") ?? [];
  /** @type {Scan | undefined} */
  #latest;
  #api;

  /** @param {Api} api */
  constructor(api) {
    this.#api = api;
    for (const scan of this.all.filter(isOpen)) scan.verdict = "unknown";
    if (this.all[0]?.verdict === "unknown") this.#latest = this.all[0];
  }

  /** The one whose verdict is to be shown large. */
  get current() {
    const scan = this.#latest;
    return scan && hasPassed(scan) && Date.now() - scan.at > YES_LASTS_MS ? undefined : scan;
  }

  /** Whether a ticket has just failed behind a later one. */
  get hasMissed() {
    return this.all.some(
      ({ wasCovered, verdict, at }) =>
        wasCovered &&
        ["refused", "unknown"].includes(verdict) &&
        Date.now() - at < WARNING_LASTS_MS,
    );
  }

  /** Takes the large verdict away, as when the next code begins to arrive. */
  clear() {
    const scan = this.#latest;
    if (scan)
      scan.wasCovered = scan.verdict === "checking" || Date.now() - scan.at < TIME_TO_READ_MS;
    this.#latest = undefined;
  }

  /**
   * A code that has had no answer goes under its old id, or its own entry would make it "already used".
   * @param {Request} request
   */
  async check(request) {
    /** @param {Request} other */
    const isAlike = ({ code, showing, exit }) =>
      code === request.code && showing === request.showing && exit === request.exit;
    const earlier = this.all.find((one) => isOpen(one) && isAlike(one.request));
    const scan = earlier ?? { id: newId(), request, verdict: "unknown", facts: {}, at: 0 };
    const others = this.all.filter((one) => one !== scan);
    this.clear();
    this.all = [scan, ...others].filter((one, at) => at < MOST_KEPT || isOpen(one));
    [this.#latest, scan.wasCovered] = [scan, false];
    if (scan.verdict === "checking") return redraw();
    this.#record(scan, "checking", {});
    try {
      const answer = await this.#api.post("/v1/scans", { ...scan.request, scan: scan.id });
      // A network's own sign-in page answers anything with a 200.
      if (answer.scan !== scan.id) throw new Problem("unreachable");
      this.#record(scan, answer.exit ? "left" : "admitted", answer);
      refresh();
    } catch (error) {
      if (!(error instanceof Problem) || isInDoubt(error)) this.#record(scan, "unknown", {});
      else this.#record(scan, "refused", { ...error.facts, code: error.status });
    }
    if (scan === this.#latest || !hasPassed(scan)) sound(scan.verdict);
  }

  /**
   * The engine undoes a ticket's last scan, so only its newest line offers that.
   * @param {Scan} scan
   */
  canUndo(scan) {
    const isUsed = hasPassed(scan) || scan.facts.code === "already_scanned";
    return isUsed && scan === this.all.find(({ request }) => request.code === scan.request.code);
  }

  /**
   * It goes under the scan's own id, so a second try is a resend, also after a reload.
   * @param {Scan} scan
   */
  async undo({ id, request: { code } }) {
    this.#latest = undefined;
    const answer = await this.#api.post("/v1/scans/undo", { code, unscan: id });
    for (const one of this.all) {
      if (one.id === id || one.id === answer.scan) this.#record(one, "undone", answer);
    }
    return answer;
  }

  /** @type {(scan: Scan, verdict: Verdict, facts: Scan["facts"]) => void} */
  #record(scan, verdict, facts) {
    Object.assign(scan, { verdict, facts, at: Date.now() });
    tabStore.set("scans", this.all);
    redraw();
  }
}
