// A study room's daily figures, for the days up to a date.

import { orNull, path } from "../../lib/api.js";
import { addDays, formatDay, isDate, todayIn } from "../../lib/calendar.js";
import { formatNumber } from "../../lib/i18n.js";
import { barChart } from "../../staff/chart.js";
import { downloadCsv } from "../../staff/download.js";
import { table } from "../../staff/table.js";
import { Action } from "../../ui/action.js";
import { html, when } from "../../ui/draw.js";
import { selectField, textField } from "../../ui/fields.js";
import { remote } from "../../ui/remote.js";
import { badge, emptyCard, loaded } from "../../ui/widgets.js";
import { t as menu } from "../messages.js";
import { heading, withDefaults } from "../programme/parts.js";
import { headline } from "../reports/parts.js";
import { t } from "./messages.js";
import { allRooms, publicLinks, roomLabel } from "./room-list.js";

/** @import { Room } from "../../room/rooms.js" */
/** @typedef {{date: string} & Record<string, any>} Figures */

const MEASURES = [
  "bookings",
  "arrivals",
  "no_shows",
  "cancellation_percent",
  "utilisation_percent",
];

/** @type {(figures: Figures, key: string) => string} */
function textOf(figures, key) {
  const value = figures[key];
  if (!key.endsWith("percent")) return formatNumber(value);
  return value === null
    ? "–"
    : formatNumber(value / 100, { style: "percent", minimumFractionDigits: 1 });
}

/** @param {{days: Figures[], total: Figures} | null} report */
function reportView(report) {
  // A day that was closed may have bookings, and the rows must add up to the totals.
  const days = report?.days.filter((day) => day.slots > 0 || day.bookings > 0) ?? [];
  if (!report || days.length === 0) return emptyCard("calendar", t("noSlots"));
  const chart = { title: t("chart"), series: [{ label: "", colour: "var(--series-2)" }], top: 100 };
  const bars = report.days.map((day) => ({
    label: formatDay(day.date),
    values: [day.utilisation_percent],
  }));
  /** @param {Figures} day */
  const name = ({ date, slots }) =>
    html`<b>${formatDay(date)} ${when(slots === 0, () => badge("", t("closed")))}</b>`;
  return html`${headline(MEASURES.map((key) => [t(key), textOf(report.total, key)]))}
    ${when(days.length > 1, () => html`<div class="card">${barChart(chart, bars)}</div>`)}
    ${table([...days].reverse(), ({ date }) => date, [
      { label: t("date"), cell: name },
      ...MEASURES.map((key) => ({
        label: t(key),
        number: true,
        cell: (/** @type {Figures} */ day) => textOf(day, key),
      })),
    ])}
    <p class="muted small">${t("utilisation.help")}</p>`;
}

/** @type {import("../screens.js").Screen} */
export function open(operator, address) {
  /** @type {Record<string, string>} */
  const typed = { days: "7" };
  const saving = new Action({ t });
  const reportOf = remote(
    (/** @type {string} */ route, /** @type {object} */ query) =>
      orNull(operator.api.get(route, query), "unknown_showing"),
    { everyMs: 60_000 },
  );

  /** @param {Room[]} rooms */
  function view(rooms) {
    const room = rooms.find((one) => one.room === (typed.room ?? address.get("room"))) ?? rooms[0];
    const today = todayIn(room.zone);
    // The last week of a room whose term is long over says more than an empty one.
    const usual = room.last_date < addDays(today, -6) ? room.last_date : today;
    const draft = withDefaults(typed, { room: room.room, last: usual });
    const last = isDate(draft.last) ? draft.last : usual;
    const query = { date: addDays(last, 1 - Number(draft.days)), days: draft.days };
    const route = path`/v1/reports/rooms/${room.room}`;
    const report = reportOf(route, query);
    const save = () => downloadCsv(operator, route, query, `${room.room}-${last}`);
    return html`${heading(menu("screen.rooms"), publicLinks(room))}
      <div class="row filters">
        ${selectField(
          t("room"),
          draft,
          "room",
          rooms.map((one) => [one.room, roomLabel(one)]),
        )}
        ${selectField(
          t("period"),
          draft,
          "days",
          [1, 7, 30].map((count) => [`${count}`, t("days", { count })]),
        )}
        ${textField(t("endingOn"), draft, "last", { type: "date" })}
        ${when(report.value, () => saving.button(t("csv"), save))}
      </div>
      ${saving.notice()} ${loaded(report, reportView, t)}`;
  }
  const none = () => [heading(menu("screen.rooms")), emptyCard("book", t("noRooms"))];
  return () => loaded(allRooms(operator), (rooms) => (rooms.length > 0 ? view(rooms) : none()), t);
}
