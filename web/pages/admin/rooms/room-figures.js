// A study room's daily figures, for the days up to a date.

import { path } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { formatNumber } from "../../lib/i18n.js";
import { icon } from "../../lib/icons.js";
import { outcomeLine } from "../../lib/outcome.js";
import { poll } from "../../lib/poll.js";
import { field, loading } from "../../lib/widgets.js";
import { addDays, formatDay, linkTo, readRooms } from "../../room/rooms.js";
import { t } from "../messages.js";
import { table } from "./table.js";

/** @import { Operator } from "../sign-in.js" */
/**
 * @typedef {object} Figures
 * @property {string} date
 * @property {number} slots
 * @property {number} bookings
 * @property {number} arrivals
 * @property {number} no_shows
 * @property {number | null} cancellation_percent
 * @property {number | null} utilisation_percent
 */

const REFRESH_MS = 60_000;

/** @param {number | null} percent */
const formatPercent = (percent) =>
  percent === null
    ? "–"
    : formatNumber(percent / 100, { style: "percent", minimumFractionDigits: 1 });

/** @type {Record<string, (figures: Figures) => string>} */
const MEASURES = {
  bookings: (figures) => formatNumber(figures.bookings),
  arrivals: (figures) => formatNumber(figures.arrivals),
  noShows: (figures) => formatNumber(figures.no_shows),
  cancellations: (figures) => formatPercent(figures.cancellation_percent),
  utilisation: (figures) => formatPercent(figures.utilisation_percent),
};

/** @param {{days: Figures[], total: Figures}} report */
function figuresOf({ days, total }) {
  const open = days.filter((day) => day.slots > 0).reverse();
  if (open.length === 0) return h("p.card.empty", icon("calendar"), t("noSlots"));
  const totals = Object.entries(MEASURES).map(([key, text]) =>
    h("div.card", h("dt.eyebrow", t(key)), h("dd.figure", text(total))),
  );
  /** @param {Figures} day */
  const meter = (day) => h("i.meter", { style: { "--percent": day.utilisation_percent ?? 0 } });
  return [
    h("dl.grid.totals", totals),
    table(open, [
      {
        label: t("date"),
        cell: ({ date }) =>
          h("b", formatDay(date, { weekday: "short", month: "short", day: "numeric" })),
      },
      ...Object.entries(MEASURES).map(([key, text]) => ({
        label: t(key),
        number: true,
        cell: (/** @type {Figures} */ day) => [key === "utilisation" && meter(day), text(day)],
      })),
    ]),
    h("p.muted.small", t("utilisation.help")),
  ];
}

/** @param {Operator} operator */
export function roomsView({ api }) {
  const trouble = outcomeLine(t);
  const room = h("select");
  const last = h("input", { type: "date" });
  const days = h(
    "select",
    [1, 7, 30].map((count) =>
      h("option", { value: count, selected: count === 7 }, t("days", { count })),
    ),
  );
  const filters = h(
    "div.row.filters",
    { hidden: true, onchange: () => refresh() },
    field(t("room"), room),
    field(t("period"), days),
    field(t("endingOn"), last),
  );
  const links = h("p.row.small");
  const figures = h("div.stack", loading());
  const element = h(
    "div.view.stack",
    h("div.row.spread", h("h1", t("view.rooms")), links),
    filters,
    trouble.element,
    figures,
  );

  async function read() {
    if (element.hidden) return;
    if (room.length === 0) {
      const rooms = await readRooms();
      if (rooms.length === 0) return fill(figures, h("p.card.empty", icon("book"), t("noRooms")));
      fill(
        room,
        rooms.map((one) => new Option(one.title, one.room)),
      );
      last.value = rooms[0].today;
      filters.hidden = false;
    }
    if (!last.value) return;
    const count = Number(days.value);
    const name = room.value;
    const query = { date: addDays(last.value, 1 - count), days: count };
    fill(figures, figuresOf(await api.get(path`/v1/reports/rooms/${name}`, query)));
    fill(
      links,
      h("a", { href: linkTo("/room", name) }, t("bookingPage")),
      h("a", { href: linkTo("/door", name) }, t("doorScreen")),
    );
  }

  const refresh = poll(read, { everyMs: REFRESH_MS, report: trouble.report });
  return { element, onShow: refresh };
}
