// One room: a week of its term, and the forms that change a range of it.

import { addDays, formatDay, isDate, todayIn } from "../../lib/calendar.js";
import { formatNumber } from "../../lib/i18n.js";
import { dayOf, hoursOf } from "../../room/rooms.js";
import { money } from "../../staff/money.js";
import { table } from "../../staff/table.js";
import { Action } from "../../ui/action.js";
import { html, keyed, when } from "../../ui/draw.js";
import { textField } from "../../ui/fields.js";
import { badge, button, loaded, notice } from "../../ui/widgets.js";
import { heading, withDefaults } from "../programme/parts.js";
import { linkTo } from "../screens.js";
import { CHANGES } from "./changes.js";
import { t } from "./messages.js";
import { isOver, publicLinks } from "./room-list.js";
import { dateOf, slotReader } from "./slots.js";
import { explainTerm, fieldGrid, rangeFields } from "./term-fields.js";

/** @import { Showing } from "../../lib/types.js" */
/** @import { Room } from "../../room/rooms.js" */
/** @import { Draft } from "../../ui/fields.js" */
/** @typedef {{date: string, slots: Showing[]}} Row */

/** @type {(start: string, all: Showing[]) => unknown} */
function weekTable(start, all) {
  const rows = Array.from({ length: 7 }, (_, at) => addDays(start, at)).map((date) => ({
    date,
    slots: all.filter((slot) => dateOf(slot) === date),
  }));
  /** @type {(text: (slots: Showing[]) => string) => (row: Row) => string} */
  const ifOpen =
    (text) =>
    ({ slots }) =>
      slots.length > 0 ? text(slots) : "–";
  /** @param {Showing[]} slots */
  function prices(slots) {
    const amounts = [...new Set(slots.flatMap((slot) => slot.prices.map(({ amount }) => amount)))];
    return amounts
      .map((amount) => (Number(amount) ? money(amount, slots[0].currency) : t("free")))
      .join(" / ");
  }
  /** @type {(key: "sold" | "blocked") => (slots: Showing[]) => string} */
  const most = (key) => (slots) => formatNumber(Math.max(...slots.map((slot) => slot[key] ?? 0)));
  return table(rows, ({ date }) => date, [
    { label: t("date"), cell: ({ date }) => html`<b>${formatDay(date)}</b>` },
    {
      label: t("change.hours"),
      cell: ({ slots }) =>
        slots.length > 0 ? hoursOf(slots, slots[0].zone) : badge("", t("closed")),
    },
    { label: t("price"), number: true, cell: ifOpen(prices) },
    { label: t("mostBooked"), number: true, cell: ifOpen(most("sold")) },
    { label: t("blocked"), number: true, cell: ifOpen(most("blocked")) },
  ]);
}

/** @type {(room: string, date: string) => unknown} */
function blockedDesks(room, date) {
  const { seats = [], slots = [] } = dayOf(room, date).value ?? {};
  const ids = seats
    .filter((id) => slots.some((slot) => slot.seats.get(id) === "blocked"))
    .join(", ");
  return when(
    ids,
    () => html`<p class="small muted">${t("desks.now", { date: formatDay(date), seats: ids })}</p>`,
  );
}

/** @type {(operator: import("../../staff/operator.js").Operator, week: string | null) => (room: Room) => unknown} */
export function roomTerm(operator, week) {
  const slotsOf = slotReader(operator.api);
  /** @type {Draft} */
  const shown = { week };
  let kind = "hours";
  /** @type {Draft} */
  let typed = {};
  const action = new Action({ explain: explainTerm, about: () => [kind, typed] });

  /** @type {(room: Room, start: string) => unknown} */
  function changeForm({ room, zone, last_date: last }, start) {
    const today = todayIn(zone);
    const usual = start > today ? start : today;
    const from = isDate(typed.from) ? typed.from : usual;
    // A fortnight has every open weekday, also around a holiday. Past the end, the last one stands in.
    const ahead = slotsOf(room, from, addDays(from, 13));
    const isShort = ahead.value?.length === 0 || from > addDays(last, -6);
    const behind = (isShort && slotsOf(room, addDays(last, -6), last).value) || [];
    const slots = ahead.value
      ? [
          ...ahead.value,
          ...behind.filter((slot) => dateOf(slot) < from || dateOf(slot) > addDays(from, 13)),
        ]
      : [];
    const change = CHANGES[kind];
    const range = { from: usual, to: kind === "close" || from > last ? from : last };
    const draft = withDefaults(typed, {
      ...range,
      ...(slots.length > 0 && change.defaults(slots)),
    });
    const done = () => {
      if (draft.from > addDays(start, 6) || draft.to < start) shown.week = draft.from;
      typed = { from: typed.from, to: typed.to };
    };
    const edit = { api: operator.api, room, slots, draft, typed, done };
    const fields = [
      fieldGrid(rangeFields(draft, today)),
      loaded(ahead, () => when(slots.length > 0, () => change.fields(edit)), t),
      when(kind === "desks", () => blockedDesks(room, from)),
    ];
    const send = async () => (slots.length > 0 ? change.send(edit) : undefined);
    return keyed(kind, action.form(fields, t(kind === "desks" ? "desks.save" : "review"), send));
  }

  /** @param {string} name */
  const tab = (name) =>
    html`<button
      type="button"
      aria-pressed=${name === kind}
      @click=${() => name === kind || ([kind, typed] = [name, {}])}
    >
      ${t(`change.${name}`)}
    </button>`;

  return (room) => {
    const usual = isOver(room) ? addDays(room.last_date, -6) : room.first_date;
    const start = isDate(shown.week) ? shown.week : usual;
    const next = html`<a class="button" href=${linkTo("terms", { add: "1", room: room.room })}
      >${t("term.add")}</a
    >`;
    const changes = () =>
      html`<section class="card stack">
        <h2>${t("change")}</h2>
        <div class="tabs term-tabs">${Object.keys(CHANGES).map(tab)}</div>
        ${changeForm(room, start)}
      </section>`;
    return html`${heading(room.title, [publicLinks(room), when(operator.may("admin"), () => next)])}
      <p class="muted">
        ${t("about", { venue: room.venue, plan: room.plan, zone: room.zone, date: formatDay(room.last_date) })}
      </p>
      ${when(isOver(room), () => notice("info", t("term.over")))}
      <div class="row filters">
        ${textField(t("weekFrom"), withDefaults(shown, { week: start }), "week", { type: "date" })}
        ${button(t("earlier"), () => (shown.week = addDays(start, -7)))}
        ${button(t("later"), () => (shown.week = addDays(start, 7)))}
      </div>
      ${loaded(slotsOf(room.room, start, addDays(start, 6)), (slots) => weekTable(start, slots), t)}
      ${when(operator.may("admin") && !isOver(room), changes)}`;
  };
}
