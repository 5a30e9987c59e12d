// Choosing a seat and a run of slots in one day.

import { serverNow } from "../lib/api.js";
import { formatDateTime } from "../lib/i18n.js";
import { html, nothing, when } from "../ui/draw.js";
import { checkField, selectField } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { button, loaded, notice } from "../ui/widgets.js";
import { booking, bookingLine } from "./book.js";
import { choiceIn, choose, isBookable, press } from "./choice.js";
import { matrix, matrixLegend, moveTo } from "./matrix.js";
import { t } from "./messages.js";
import { clockOf, dayOf, endOf, hoursOf, isComing, layoutOf, termsOf } from "./rooms.js";
import { rulesCard } from "./rules.js";
import { isLive, ownVisits } from "./visits.js";

/** @import { Day, Room } from "./rooms.js" */
/** @typedef {ReturnType<typeof sceneOf>} Scene */

const wish = { accessible: false };

/**
 * @param {Room} room
 * @param {string} date
 * @param {Day} day
 */
function sceneOf(room, date, { seats, slots: all }) {
  const slots = all.filter(({ ends_at: end }) => Date.parse(end) > serverNow());
  const plans = [...new Set(slots.map(({ plan_id: plan }) => plan))].map(
    (id) => layoutOf(id).value,
  );
  const accessible = seats.filter((id) =>
    plans.some((plan) => plan?.desks.get(id)?.kind === "accessible"),
  );
  const mine = (ownVisits().value ?? [])
    .filter(isLive)
    .flatMap(({ order }) => order.tickets.map(({ showing, seat }) => `${showing} ${seat}`));
  const { seat, run } = choiceIn(slots);
  // A booking whose reply was lost shows itself in this way.
  const isMine = run.every(({ showing }) => mine.includes(`${showing} ${seat}`));
  const terms = termsOf(room.room, date).value;
  return { room, date, seats, slots, accessible, mine, terms, run, seat: isMine ? "" : seat };
}

/** @param {Scene} scene accessible desks are for those who ask, and for others only the last */
function find({ seats, slots, accessible, seat, run }) {
  const free = seats.filter((id) => isBookable(id, run));
  const fitting = free.filter((id) => accessible.includes(id) === wish.accessible);
  const offered = fitting.length > 0 || wish.accessible ? fitting : free;
  const next = offered[offered.indexOf(seat) + 1] ?? offered[0] ?? "";
  choose(next, run[0], run.at(-1));
  if (next) moveTo(seats.indexOf(next), slots.indexOf(run[0]));
  else booking.say("warn", t(wish.accessible ? "noneAccessible" : "noneFree"));
}

/** @param {Scene} scene */
function finder(scene) {
  const { room, slots, seat, run, accessible } = scene;
  const [first, last] = [slots.indexOf(run[0]), slots.indexOf(run[run.length - 1])];
  /** @type {(from: number, until: number) => void} */
  const setTimes = (from, until) =>
    choose(isBookable(seat, slots.slice(from, until + 1)) ? seat : "", slots[from], slots[until]);
  const times = {
    get from() {
      return String(first);
    },
    set from(at) {
      setTimes(Number(at), Math.max(Number(at), last));
    },
    get until() {
      return String(last);
    },
    set until(at) {
      setTimes(Math.min(Number(at), first), Number(at));
    },
  };
  return html`<div class="row finder">
    ${selectField(
      t("from"),
      times,
      "from",
      slots.map((slot, at) => [`${at}`, clockOf(slot.starts_at, room.zone)]),
    )}
    ${selectField(
      t("until"),
      times,
      "until",
      slots.map((slot, at) => [`${at}`, endOf(slot.ends_at, room.zone)]),
    )}
    ${button(t("find"), () => find(scene))}
    ${when(accessible.length > 0, () => checkField(t("needAccessible"), wish, "accessible"))}
  </div>`;
}

/** @type {(day: Day, scene: Scene) => string} */
function whyNothingIsOffered(day, { room, slots, terms }) {
  const open = slots.filter((slot) => isComing(slot));
  if (open.length === 0)
    return t(slots.length === 0 && day.slots.length > 0 ? "dayOver" : "dayClosed");
  if (open.some(({ state }) => state !== "upcoming")) return "";
  const opens = terms?.find(({ name }) => name === open[0].showing)?.opens_at;
  return opens ? t("dayOpens", { time: formatDateTime(opens, room.zone) }) : t("dayNotOpen");
}

/** @type {(day: Day, scene: Scene) => unknown} */
function dayView(day, scene) {
  const why = whyNothingIsOffered(day, scene);
  if (why) return html`<p class="empty">${icon("calendar")}${why}</p>`;
  const { room, slots, seat: chosen, run } = scene;
  const paused = slots.filter(({ state }) => state === "paused");
  /** @type {(seat: string, at: number) => void} */
  const onPress = (seat, at) =>
    isBookable(seat, [slots[at]]) || (seat === chosen && run.includes(slots[at]))
      ? press(slots, seat, at)
      : booking.say("info", t("notFree"));
  return html`${when(paused.length > 0, () => notice("warn", t("paused", { hours: hoursOf(paused, room.zone) })))}
  ${finder(scene)} ${matrixLegend(scene.accessible.length > 0)}
  ${matrix(scene, onPress, () => choose(""))} ${bookingLine(scene)}`;
}

/**
 * The day's grid, and the rules of what is chosen in it.
 * @param {Room} room
 * @param {string} date
 */
export function plannerOf(room, date) {
  const reading = dayOf(room.room, date);
  const scene = sceneOf(room, date, reading.value ?? { seats: [], slots: [] });
  const names = (scene.seat ? scene.run : scene.slots).map(({ showing }) => showing);
  const terms = scene.terms?.filter((slot) => names.includes(slot.name) && isComing(slot));
  return {
    view: loaded(reading, (day) => dayView(day, scene), t),
    rules: terms ? rulesCard(terms) : nothing,
  };
}
