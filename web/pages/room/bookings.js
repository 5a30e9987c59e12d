// The visitor's bookings in one room: all that are live, soonest first, and the last few others.

import { path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { ignoreSecondClicks, outcomeLine } from "../lib/outcome.js";
import { itemsOf, seatNamer } from "../lib/places.js";
import { buyerApi, readOwnOrders } from "../lib/session.js";
import { confirmDialog } from "../lib/widgets.js";
import { bookingCard, phaseOf } from "./booking-card.js";
import { t } from "./messages.js";
import { placeOfSlot, readSlot } from "./rooms.js";

/** @import { Booking, Step, Visit } from "./booking-card.js" */

const PAST_SHOWN = 3;
const PAGES = { limit: 1000, mostPages: 10 };
const LIVE_STATES = ["locked", "awaiting_payment", "sold", "checked_in", "away"];

export class Bookings {
  #outcome = outcomeLine(t);
  #list = ignoreSecondClicks(h("div.stack"));
  element = h(
    "section.card.stack.bookings",
    { "aria-label": t("myBookings") },
    h("h2", t("myBookings")),
    this.#outcome.element,
    this.#list,
  );
  /** @type {Map<string, Booking>} the last to change comes last */
  #known = new Map();
  /** @type {Map<string, HTMLElement>} by what a card shows, so that an unchanged one is kept */
  #cards = new Map();
  #room;
  #handlers;

  /**
   * @param {string} room
   * @param {{onMine: (mine: Map<string, string[]>) => void, onStale: () => unknown}} handlers
   *   `onMine` gets the seats held, by slot name; `onStale` asks for everything to be read again
   */
  constructor(room, handlers) {
    this.#room = room;
    this.#handlers = handlers;
  }

  async refresh() {
    for (const booking of await readOwnOrders(PAGES)) this.remember(booking);
    await this.#draw();
  }

  /** @param {Booking} booking is ignored if a later version overtook it */
  remember(booking) {
    if (placeOfSlot(itemsOf(booking)[0]?.showing ?? "")?.room !== this.#room) return;
    if (booking.version <= (this.#known.get(booking.order)?.version ?? 0)) return;
    this.#known.delete(booking.order);
    this.#known.set(booking.order, booking);
  }

  async #draw() {
    const all = [...this.#known.values()];
    const ended = all.filter(({ state }) => !LIVE_STATES.includes(state)).slice(-PAST_SHOWN);
    const wanted = all.filter((one) => LIVE_STATES.includes(one.state) || ended.includes(one));
    const visits = await Promise.all(wanted.slice(-100).map(visitOf));
    const live = visits.filter((visit) => phaseOf(visit).live);
    live.sort((a, b) => a.first.starts_at.localeCompare(b.first.starts_at));
    const past = visits.filter((visit) => !live.includes(visit)).reverse();
    this.#place([...live, ...past.slice(0, PAST_SHOWN)]);

    const mine = new Map();
    for (const { showing, seats = [] } of live.flatMap(({ booking }) => booking.items)) {
      mine.set(showing, [...(mine.get(showing) ?? []), ...seats]);
    }
    this.#handlers.onMine(mine);
  }

  /** @param {Visit[]} visits */
  #place(visits) {
    /** @type {Map<string, HTMLElement>} */
    const cards = new Map();
    for (const visit of visits) {
      const key = `${visit.booking.order} ${visit.booking.version} ${phaseOf(visit).phase}`;
      const handlers = {
        onStep: (/** @type {Step} */ step) => this.#take(visit, step),
        onDeadline: this.#handlers.onStale,
      };
      cards.set(key, this.#cards.get(key) ?? bookingCard(visit, handlers));
    }
    const unchanged = String([...cards.keys()]) === String([...this.#cards.keys()]);
    if (unchanged && this.#list.hasChildNodes()) return;
    const hadFocus = this.#list.contains(document.activeElement);
    const changed = [...cards].find(([key]) => !this.#cards.has(key))?.[1];
    this.#cards = cards;
    this.element.classList.toggle("none", cards.size === 0);
    const none = h("p.muted.small", t("noBookings"));
    fill(this.#list, cards.size > 0 ? [...cards.values()] : none);
    if (hadFocus) changed?.focus();
  }

  /**
   * @param {Visit} visit
   * @param {Step} step
   */
  async #take({ booking, seats }, step) {
    if (step === "leave" || step === "cancel") {
      const question = t(`${step}.question`, { seat: seats });
      if (!(await confirmDialog(question, t(`${step}.result`), t(`${step}.yes`)))) return;
    }
    // With the version, a delayed resend cannot undo a later step.
    const body = step === "step-out" || step === "check-in" ? { version: booking.version } : {};
    await this.#outcome.attempt(async () => {
      this.remember(await buyerApi.post(path`/v1/orders/${booking.order}/${step}`, body));
      await this.#draw();
      return t(`${step}.done`);
    });
    this.#handlers.onStale();
  }
}

/**
 * @param {Booking} booking
 * @returns {Promise<Visit>}
 */
async function visitOf(booking) {
  const items = itemsOf(booking);
  const names = items.map((item) => item.showing).sort();
  // Names sort by time, except in an hour that the clocks repeat, where they end in an offset.
  const inOrder = names.every((name) => /\/\d\d:\d\d$/.test(name));
  const ends = inOrder ? new Set([names[0], names[names.length - 1]]) : names;
  const slots = await Promise.all([...ends].map(readSlot));
  slots.sort((a, b) => a.starts_at.localeCompare(b.starts_at));
  const places = items.flatMap((item) => item.seats?.map(seatNamer(booking)) ?? [item.area]);
  const seats = [...new Set(places)].join(", ");
  return { booking, seats, first: slots[0], last: slots[slots.length - 1] };
}
