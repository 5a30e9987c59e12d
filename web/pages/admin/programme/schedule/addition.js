// Adds many showings, all or none. Until they are saved, it says what they would be and what is in
// their way.

import { refused } from "../../../lib/api.js";
import { formatDay, localTime } from "../../../lib/calendar.js";
import { hallName, titleOf } from "../../../lib/showings.js";
import { Action } from "../../../ui/action.js";
import { html, when } from "../../../ui/draw.js";
import { button, loaded, notice } from "../../../ui/widgets.js";
import { dryRuns } from "../dry-run.js";
import { t } from "./messages.js";
import {
  explainPlainly,
  plainly,
  refusalNotice,
  shortList,
  warningsNotice,
} from "../server-words.js";

/** @import { Content } from "../../../ui/draw.js" */
/** @import { Verdict } from "../dry-run.js" */
/** @import { Production } from "../production-form.js" */
/**
 * The schedule's screen, as its forms see it.
 * @typedef {object} Desk
 * @property {import("../../../staff/operator.js").Operator} operator
 * @property {ReturnType<typeof import("./listings.js").listings>} all
 * @property {string} venue the one that is shown
 * @property {string} from the first day that is shown
 * @property {(date: string) => void} show turns to a week that has the day
 * @property {(news?: string) => void} close ends the form
 */
/**
 * @typedef {object} Fault
 * @property {string} code
 * @property {string} detail
 * @property {number} [line]
 * @property {string} [venue]
 * @property {string} [hall]
 * @property {string} [zone]
 * @property {string} [starts_at]
 * @property {string} [other] the showing in the way
 */
/** @typedef {{venue: string, hall: string, start: string, title: string, fault?: Fault}} Planned */
/**
 * Where the showings come from.
 * @typedef {object} Source
 * @property {string} title
 * @property {() => Content} fields
 * @property {() => {venue: string, zone: string}} place
 * @property {() => object | null} request null until the fields are filled in
 * @property {(request: any, dryRun: boolean) => Promise<any>} send
 * @property {() => Planned[]} expected what is asked for, as far as the page itself can tell
 */

/**
 * For views: the productions that can take showings.
 * @param {Desk} desk
 * @returns {Production[]}
 */
export const productionsAt = ({ all }) =>
  ["showing", "coming"].flatMap((state) => all("productions", { state }).value ?? []);

/**
 * @param {Desk} desk
 * @param {Source} source
 */
export function additionForm(desk, source) {
  const check = dryRuns((/** @type {object} */ request) => source.send(request, true), {
    everyMs: 60_000,
  });
  let turnedTo = "";
  const saving = new Action({
    about: source.request,
    explain: (error) => (refused(error, "hall_clash") ? t("notAdded") : explainPlainly(error)),
  });

  /** @type {(showing: any) => Planned} from a showing of the reply, or a fault */
  function plannedFrom(showing) {
    const { venue, zone, hall, starts_at: start } = { ...source.place(), ...showing };
    return { venue, hall, start: localTime(start, zone), title: "" };
  }

  /** @param {Verdict<any>} verdict */
  function plannedBy({ result, refusal }) {
    if (result) {
      const titles = new Map(productionsAt(desk).map((one) => [one.production, titleOf(one)]));
      return /** @type {any[]} */ (result.showings)
        .filter(({ added }) => added)
        .map((one) => ({ ...plannedFrom(one), title: titles.get(one.production) ?? "" }));
    }
    /** @type {Fault[]} */
    const faults = refusal?.facts.faults ?? [];
    const expected = faults.length > 0 ? source.expected() : [];
    const faulty = faults
      .filter(({ hall, starts_at: start }) => hall && start)
      .map((fault) => ({ ...plannedFrom(fault), title: expected[0]?.title ?? "", fault }));
    const starts = new Set(faulty.map(({ start }) => start));
    return [...faulty, ...expected.filter(({ start }) => !starts.has(start))];
  }

  /** @type {WeakMap<object, Planned[]>} 50,000 are too many to go through at each draw */
  const plans = new WeakMap();
  /** @returns {Planned[]} */
  function planned() {
    const request = source.request();
    const verdict = request && check(request).value;
    if (!verdict) return [];
    if (!plans.has(verdict)) plans.set(verdict, plannedBy(verdict));
    return plans.get(verdict) ?? [];
  }

  /** The venue that the grid shows. A file may have several. */
  function venue() {
    const venues = new Set(planned().map((one) => one.venue));
    const own = source.place().venue;
    return [turnedTo, own, ...venues].find((one) => venues.has(one)) ?? own;
  }

  /** @param {Planned | undefined} showing */
  function turnTo(showing) {
    if (!showing) return;
    desk.venue = turnedTo = showing.venue;
    desk.show(showing.start.slice(0, 10));
  }

  async function save() {
    const request = source.request();
    if (!request) return;
    const reply = await source.send(request, false);
    turnTo(reply.showings.slice(0, 1).map(plannedFrom)[0]);
    // After a lost reply the resend finds them all there, so `added` alone would be untrue.
    desk.close(t("added", { count: reply.added + reply.existing }));
  }

  /** @param {Planned} at */
  function linkInGrid(at) {
    const words = `${formatDay(at.start.slice(0, 10))} ${at.start.slice(11)} · ${hallName(at.hall)}`;
    return html`<button type="button" class="as-link" @click=${() => turnTo(at)}>${words}</button>`;
  }

  /** @param {Fault} fault */
  function faultLine(fault) {
    const clash = fault.other ? "clash.existing" : "clash.new";
    const why = fault.code === "hall_clash" ? t(clash) : plainly(fault.detail);
    const line = when(fault.line, (number) => t("line", { number: String(number) }));
    if (!fault.starts_at || !fault.hall) return html`${line} ${why}`;
    return html`${line} ${linkInGrid(plannedFrom(fault))} ${why}`;
  }

  /** @param {Verdict<any>} verdict */
  function findings({ result, refusal }) {
    /** @type {Fault[]} */
    const faults = refusal?.facts.faults ?? [];
    if (faults.length > 0) return notice("bad", shortList(t("faults"), faults.map(faultLine)));
    if (!result) return refusalNotice(refusal);
    const there = when(result.existing, (count) => t("existing", { count }));
    const first = when(planned()[0], (one) => html`${t("firstNew")} ${linkInGrid(one)}`);
    return [
      notice("info", html`${t("toAdd", { count: result.added })} ${there} ${first}`),
      warningsNotice(result.warnings),
    ];
  }

  function view() {
    const fields = html`<h2>${source.title}</h2>
      ${source.fields()} ${when(source.request(), (request) => loaded(check(request), findings, t))}`;
    const beside = button(t("cancel"), desk.close, "quiet");
    return saving.form(fields, t("saveShowings"), save, { classes: "card stack addition", beside });
  }
  return { view, planned, venue };
}
