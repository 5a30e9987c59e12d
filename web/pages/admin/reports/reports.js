// Takings, occupancy and attendance, for the showings of a venue in a range of dates.

import { addDays, daysBetween, isDate, todayIn } from "../../lib/calendar.js";
import { downloadCsv } from "../../staff/download.js";
import { venueField, venuesOf, zoneOf } from "../../staff/venues.js";
import { Action } from "../../ui/action.js";
import { html } from "../../ui/draw.js";
import { textField } from "../../ui/fields.js";
import { loaded, notice } from "../../ui/widgets.js";
import { t as menu } from "../messages.js";
import { t } from "./messages.js";
import { seatReports } from "./occupancy.js";
import { tabs } from "./parts.js";
import { takingsReport } from "./takings.js";

/** @import { Content } from "../../ui/draw.js" */
/** @typedef {{venue: string, from: string, to: string}} Selection */
/**
 * @typedef {object} Report
 * @property {(selection: Selection) => Content} view
 * @property {() => {route: string, name: string, query?: object}} file where its CSV comes from
 */

/** @type {Record<string, number[]>} the first and the last day, counted from today */
const PERIODS = { around: [-7, 7], today: [0, 0], week: [-6, 0], month: [-29, 0], ahead: [0, 29] };
const MOST_DAYS = 3660;

/** @param {Selection} selection a year that is half typed is a date too */
const isSound = ({ from, to }) =>
  [from, to].every((date) => isDate(date) && date >= "1970") &&
  from <= to &&
  daysBetween(from, to) <= MOST_DAYS;

/** @type {import("../screens.js").Screen} */
export function open(operator) {
  /** @type {Record<string, Report>} */
  const reports = { takings: takingsReport(operator), ...seatReports(operator) };
  const draft = { report: "takings", period: "around", venue: "", from: "", to: "" };
  const saving = new Action({ t, about: () => draft });

  /** @returns {Selection} a named period follows the venue's clock */
  function selected() {
    const { venue, period } = draft;
    const today = todayIn(zoneOf(operator, venue));
    if (period) [draft.from, draft.to] = PERIODS[period].map((days) => addDays(today, days));
    return { venue, from: draft.from, to: draft.to };
  }

  function save() {
    const [{ route, name, query }, selection] = [reports[draft.report].file(), selected()];
    const fileName = [name, ...Object.values(selection)].filter(Boolean).join("_");
    return downloadCsv(operator, route, { ...selection, ...query }, fileName);
  }

  function view() {
    const selection = selected();
    const sound = isSound(selection);
    return html`<div class="row spread">
        <h1>${menu("screen.reports")}</h1>
        ${saving.button(t("download"), save, { disabled: !sound })}
      </div>
      ${saving.notice()} ${tabs(draft, "report", Object.keys(reports))}
      <div class="card row spread report-range">
        <div class="row filters">
          ${venueField(operator, draft)}
          <div class="row" @input=${() => (draft.period = "")}>
            ${textField(t("from"), draft, "from", { type: "date" })}
            ${textField(t("to"), draft, "to", { type: "date" })}
          </div>
        </div>
        ${tabs(draft, "period", Object.keys(PERIODS))}
      </div>
      ${sound ? reports[draft.report].view(selection) : notice("info", t("badRange"))}`;
  }
  return () => loaded(venuesOf(operator), view, t);
}
