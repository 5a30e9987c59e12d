// The grid of a week: a row of days for each hall, which on a phone is a column.

import { addDays, formatDay, localTime } from "../../../lib/calendar.js";
import { locale } from "../../../lib/i18n.js";
import { hallName, titleOf } from "../../../lib/showings.js";
import { showingBadge } from "../../../staff/showings.js";
import { html, nothing, repeat, when } from "../../../ui/draw.js";
import { badge, iconButton } from "../../../ui/widgets.js";
import { linkTo } from "../../screens.js";
import { t } from "./messages.js";

/** @import { Showing } from "../../../lib/types.js" */
/** @import { Content } from "../../../ui/draw.js" */
/** @import { Planned } from "./addition.js" */
/** @typedef {{key: string, hall: string, start: string, view: Content}} Entry `start` is local */

export const DAYS = 7;

const byName = new Intl.Collator(locale, { numeric: true }).compare;

/**
 * @param {Showing} showing
 * @param {boolean} inTheWay of one that is planned
 * @returns {Entry}
 */
function existing(showing, inTheWay) {
  const { name, hall, zone, state, sold, capacity } = showing;
  const [start, end] = [showing.starts_at, showing.ends_at].map((at) => localTime(at, zone));
  const live = () =>
    html`<a class="number" href=${linkTo("live", { showing: name })}
      >${t("live", { sold, capacity })}</a
    >`;
  const view = html`<li class="slot ${state} ${inTheWay ? "in-the-way" : ""}">
    <a href=${linkTo("showing", { showing: name })}>
      <span class="number"><b>${start.slice(11)}</b>–${end.slice(11)}</span>
      <span class="slot-title">${titleOf(showing)}</span>
    </a>
    ${when(state !== "selling", () => showingBadge(state))}
    ${when(inTheWay, () => badge("warn", t("inTheWay")))}
    ${when(state !== "archived" && state !== "cancelled", live)}
  </li>`;
  return { key: name, hall, start, view };
}

/** @type {(planned: Planned, at: number) => Entry} */
function proposed({ hall, start, title, fault }, at) {
  const mark = fault ? (fault.code === "hall_clash" ? "clash" : "refused") : "new";
  const view = html`<li class="slot planned ${fault ? "bad" : "good"}">
    <b class="number">${start.slice(11)}</b> <span class="slot-title">${title}</span>
    ${badge(fault ? "bad" : "good", t(`mark.${mark}`))}
  </li>`;
  return { key: ` ${at}`, hall, start, view };
}

/**
 * @param {Showing[]} showings those outside the week are left out
 * @param {object} frame
 * @param {string} frame.from
 * @param {string} frame.today
 * @param {string[]} frame.halls are shown even if they are empty
 * @param {Planned[]} frame.planned
 * @param {((hall: string, date: string) => void) | null} frame.addAt
 */
export function weekGrid(showings, { from, today, halls, planned, addAt }) {
  const days = Array.from({ length: DAYS }, (_, day) => addDays(from, day));
  const labels = days.map(formatDay);
  /** @param {{start: string}} entry */
  const inWeek = ({ start }) => days.includes(start.slice(0, 10));
  const inTheWay = new Set(planned.map(({ fault }) => fault?.other));
  const entries = [
    ...showings.map((showing) => existing(showing, inTheWay.has(showing.name))),
    ...planned.filter(inWeek).map(proposed),
  ]
    .filter(inWeek)
    .sort((a, b) => (a.start < b.start ? -1 : Number(a.start > b.start)));

  /** @param {string} hall */
  function row(hall) {
    const own = entries.filter((entry) => entry.hall === hall);
    /** @type {(date: string, day: number) => Content} */
    function cell(date, day) {
      const slots = own.filter(({ start }) => start.startsWith(date));
      const label = t("addAt", { hall: hallName(hall), day: labels[day] });
      return html`<div class="day" aria-current=${date === today ? "date" : nothing}>
        <h3>${labels[day]}</h3>
        <ul>
          ${repeat(
            slots,
            ({ key }) => key,
            ({ view }) => view,
          )}
        </ul>
        ${when(date >= today && addAt, (add) =>
          iconButton("plus", label, () => add(hall, date), { classes: "quiet" }),
        )}
      </div>`;
    }
    return html`<section class="card stack tight hall-week" aria-label=${hallName(hall)}>
      <h2>${hallName(hall)}</h2>
      ${own.length > 0 || addAt ? html`<div class="days">${days.map(cell)}</div>` : html`<p class="small muted">${t("emptyWeek")}</p>`}
    </section>`;
  }
  const names = [...new Set([...halls, ...entries.map(({ hall }) => hall)])].sort(byName);
  // The halls that are being added to come next to the form.
  const busy = new Set(planned.map(({ hall }) => hall));
  names.sort((a, b) => Number(busy.has(b)) - Number(busy.has(a)));
  return repeat(names, (hall) => hall, row);
}
