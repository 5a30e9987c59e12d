// The server words its refusals and warnings for the command line. Here they are read for the choices
// that they offer, and worded for someone who has fields in place of flags.

import { refused } from "../../lib/api.js";
import { explain } from "../../lib/refusals.js";
import { html, when } from "../../ui/draw.js";
import { notice } from "../../ui/widgets.js";
import { t } from "./file-messages.js";

/** @import { Content } from "../../ui/draw.js" */

const MOST_LISTED = 8;
const SHEETS = /has the (?:sheets|plans) '(.*)': .* with --pick/;
const NO_HEADER = /line \d+ has '(.*)'\. Add a header/;
const IGNORED = /the columns '(.*)' are ignored/;

/** @type {[RegExp, string][]} the first group is the text's {name} */
const WORDINGS = [
  [SHEETS, "ask.pick"],
  [NO_HEADER, "ask.columns"],
  [IGNORED, "ask.ignored"],
  [/the column '(.*)' is ignored, but it parts/, "ask.parts"],
  [/--encoding/, "ask.encoding"],
  [/the date '(.*)' could be .*--date-order/, "ask.dateOrder"],
  [/names no plan:/, "ask.plan"],
  [/category (.*) has no price/, "fault.noPrice"],
  [/ runs only until /, "fault.lastDay"],
  [/no production has the id or title '(.*)'/, "fault.noProduction"],
  [/the sale must open before it closes/, "fault.opens"],
  [/left out, since they are in the past/, "warning.past"],
  [/the start is in the past/, "fault.past"],
  [/these were cancelled, and stay off sale/, "warning.cancelled"],
  [/exist with other settings/, "warning.exist"],
];

/** @param {string} text */
export const sheetsIn = (text) => SHEETS.exec(text)?.[1].split("', '") ?? [];

/** @param {string} text */
export const headersIn = (text) =>
  (NO_HEADER.exec(text) ?? IGNORED.exec(text))?.[1].split("', '") ?? [];

/** @param {string} text a refusal's detail, or a warning */
export function plainly(text) {
  for (const [pattern, key] of WORDINGS) {
    const found = pattern.exec(text);
    if (found) return t(key, { name: found[1]?.replaceAll("', '", ", ") });
  }
  return t("asWorded", { text: text.replace(/[:;.] [^:;.]*--[a-z].*$/gm, "") });
}

/** @param {unknown} error */
export const explainPlainly = (error) =>
  refused(error, "invalid_request", "invalid_plan", "limit_exceeded", "unknown_production")
    ? plainly(error.message)
    : explain(error, { t });

/**
 * A question is no fault of the user's.
 * @param {unknown} error
 */
export const refusalNotice = (error) =>
  when(error, () =>
    notice(/--(pick|column|encoding)/.test(String(error)) ? "warn" : "bad", explainPlainly(error)),
  );

/** @type {(title: string, lines: Content[]) => Content} */
export const shortList = (title, lines) =>
  html`<b>${title}</b>
    <ul class="findings">
      ${lines.slice(0, MOST_LISTED).map((line) => html`<li>${line}</li>`)}
    </ul>
    ${when(lines.length > MOST_LISTED, () => t("more", { count: lines.length - MOST_LISTED }))}`;

/** @param {string[]} warnings */
export const warningsNotice = (warnings) =>
  when(warnings.length > 0, () => notice("warn", shortList(t("warnings"), warnings.map(plainly))));
