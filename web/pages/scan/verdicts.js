// What the engine said of a ticket: large for the latest, and as a line for those before.

import { path, Problem } from "../lib/api.js";
import { formatDateTime, formatTime } from "../lib/i18n.js";
import { placeLabel } from "../lib/places.js";
import { explain } from "../lib/refusals.js";
import { labelOf } from "../seatmap/prices.js";
import { showingLabel } from "../staff/showings.js";
import { zoneOf } from "../staff/venues.js";
import { html, keyed, when } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { badge } from "../ui/widgets.js";
import { t } from "./messages.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { Operator } from "../staff/operator.js" */
/** @import { Content } from "../ui/draw.js" */
/** @import { IconName } from "../ui/icons.js" */
/** @import { Tone } from "../ui/widgets.js" */
/** @import { Scan, Verdict } from "./scans.js" */

/** @type {Record<Verdict | "ready", [IconName, Tone | ""]>} */
const LOOKS = {
  ready: ["ticket", ""],
  checking: ["clock", ""],
  admitted: ["check", "good"],
  left: ["arrow", "info"],
  refused: ["close", "bad"],
  unknown: ["alert", "warn"],
  undone: ["minus", ""],
};

/** @type {(facts: Scan["facts"], showing?: Showing) => string} */
export const placeIn = ({ place, seat, seats, area }, showing) =>
  area ? labelOf(area, showing) : placeLabel({ place, seat: seat ?? seats?.[0] });

/** @type {(scan: Scan, showing?: Showing) => string} */
function reasonFor({ verdict, facts, request }, showing) {
  if (verdict === "unknown") return t("unknown.how");
  if (verdict !== "refused") return "";
  if (facts.code === "already_scanned")
    return t("used", { time: formatDateTime(facts.scanned_at, showing?.zone) });
  if (facts.code === "wrong_state" && request.exit) return t("notInside");
  return explain(new Problem(facts.code, facts.status, facts), { t });
}

/** @type {(operator: Operator, scan: Scan) => Record<"word" | "ticket" | "reason" | "showing", string> & {zone?: string}} */
function describe(operator, scan) {
  const { verdict, facts, request } = scan;
  const showing = facts.showing && operator.watch(path`/v1/showings/${facts.showing}`).value;
  // A refusal has a `type` and a `title` too, which are not the ticket's.
  const type = facts.scan && (facts.type ? labelOf(facts.type, showing) : t("fullPrice"));
  return {
    word: t(verdict === "refused" && request.exit ? "verdict.refusedOut" : `verdict.${verdict}`),
    ticket: [placeIn(facts, showing), type].filter(Boolean).join(" · "),
    reason: reasonFor(scan, showing),
    zone: showing?.zone ?? zoneOf(operator),
    showing: showing ? showingLabel(showing) : facts.scan ? facts.title : "",
  };
}

/** @type {(operator: Operator, scan: Scan | undefined, isExit: boolean) => Content} */
export function verdictPanel(operator, scan, isExit) {
  const verdict = scan?.verdict ?? "ready";
  const ready = t(isExit ? "verdict.readyOut" : "verdict.ready");
  const { word, ticket, reason, showing } = scan
    ? describe(operator, scan)
    : { word: ready, ticket: "", reason: t("ready.how"), showing: "" };
  const words = html`${icon(LOOKS[verdict][0])}
    <p class="verdict-word">${word}</p>
    <p class="verdict-ticket">${ticket}</p>
    <p class="verdict-reason">${reason}</p>
    <p>${showing}</p>`;
  return html`<div class="verdict ${verdict}" role="status">${keyed(scan?.id, words)}</div>`;
}

/** @type {(operator: Operator, scan: Scan, action: Content) => Content} */
export function scanLine(operator, scan, action) {
  const { word, ticket, reason, zone } = describe(operator, scan);
  return html`<li>
    <div>
      <span class="number muted">${formatTime(scan.at, zone)}</span>
      ${badge(LOOKS[scan.verdict][1], scan.verdict === "admitted" ? t("count.admitted") : word)}
      <b>${ticket || t("codeEnd", { end: scan.request.code.slice(-6) })}</b>
      ${when(reason, () => html`<p class="muted">${reason}</p>`)}
    </div>
    ${action}
  </li>`;
}
