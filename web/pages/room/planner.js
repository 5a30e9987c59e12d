// Choosing a seat and a run of slots in one day, and booking it.

import { newId, refused, serverNow } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatDate, formatDateTime, formatTime } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { outcomeLine } from "../lib/outcome.js";
import { buyerApi } from "../lib/session.js";
import { actionButton, field, loading } from "../lib/widgets.js";
import { afterPress, isBookable, nextFreeRun } from "./choice.js";
import { Matrix, matrixLegend } from "./matrix.js";
import { t } from "./messages.js";

/** @import { Booking } from "./booking-card.js" */
/** @import { Run } from "./choice.js" */
/** @import { Day, Slot } from "./rooms.js" */

export class Planner {
  element = h("div.stack", loading());
  /** @type {Day} */
  #day = { date: "", zone: "UTC", seats: [], slots: [] };
  /** @type {Run | null} */
  #run = null;
  /** Stays the same for as long as the choice does, so that asking twice makes one order. */
  #order = "";
  /** Set from sending a booking until it is known how that went: the seat may be taken by it. */
  #undecided = false;
  /** @type {Map<string, string[]>} */
  #mine = new Map();
  #onBooking;

  #outcome = outcomeLine(t);
  #matrix = new Matrix({
    onPress: (seat, slot) => this.#press(seat, slot),
    onEscape: () => this.#choose(null),
  });
  #from = h("select", { onchange: () => this.#keepOrdered(this.#until, Math.max) });
  #until = h("select", { onchange: () => this.#keepOrdered(this.#from, Math.min) });
  #summary = h("p", { role: "status" });
  #bookButton = actionButton(t("book"), () => this.#book(), "primary");
  #parts = [
    h(
      "div.row.spread.finder",
      h(
        "div.row",
        field(t("from"), this.#from),
        field(t("until"), this.#until),
        actionButton(t("find"), () => this.#find()),
      ),
      matrixLegend(),
    ),
    this.#matrix.element,
    h(
      "div.choice.stack.tight",
      this.#outcome.element,
      h("div.row.spread.choice-line", this.#summary, this.#bookButton),
    ),
  ];

  /** @param {(booking: Booking | null) => Promise<unknown>} onBooking null after a refusal */
  constructor(onBooking) {
    this.#onBooking = onBooking;
  }

  /**
   * @param {Day} whole of which the slots that are over are left out
   * @param {string} [opensAt] when booking for it opens
   */
  showDay(whole, opensAt) {
    const slots = whole.slots.filter((slot) => Date.parse(slot.ends_at) > serverNow());
    const before = this.#day;
    this.#day = { ...whole, slots };
    const why = whyNothingIsOffered(whole, slots, opensAt);
    if (why) {
      this.#run = null;
      return fill(this.element, h("p.empty", icon("calendar"), why));
    }
    const wasEmpty = !this.#matrix.element.isConnected;
    if (wasEmpty) fill(this.element, this.#parts);
    if (
      wasEmpty ||
      before.slots.length !== slots.length ||
      before.slots[0].showing !== slots[0].showing
    ) {
      this.#listTimes();
      return this.#choose(null);
    }
    if (this.#run && !this.#undecided && !isBookable(this.#day, this.#run)) {
      this.#outcome.say("warn", t("choiceGone", { seat: whole.seats[this.#run.seat] }));
      this.#run = null;
    }
    this.#draw();
  }

  /** @param {Map<string, string[]>} mine the visitor's own seats, by slot name */
  showMine(mine) {
    this.#mine = mine;
    this.#draw();
  }

  #listTimes() {
    const { slots, zone } = this.#day;
    /** @param {"starts_at" | "ends_at"} end */
    const times = (end) => slots.map((slot) => new Option(formatTime(slot[end], zone)));
    fill(this.#from, times("starts_at"));
    fill(this.#until, times("ends_at"));
  }

  /**
   * @param {HTMLSelectElement} other than the one that was changed
   * @param {(...indexes: number[]) => number} pick
   */
  #keepOrdered(other, pick) {
    other.selectedIndex = pick(this.#from.selectedIndex, this.#until.selectedIndex);
    // The times on show must never differ from those that Book would send.
    if (!this.#run) return;
    const run = this.#timesFor(this.#run.seat);
    this.#choose(isBookable(this.#day, run) ? run : null);
  }

  /** @param {number} seat */
  #timesFor(seat) {
    return { seat, first: this.#from.selectedIndex, last: this.#until.selectedIndex };
  }

  #find() {
    const run = nextFreeRun(this.#day, this.#timesFor(this.#run?.seat ?? -1));
    this.#choose(run);
    if (run) this.#matrix.reveal(run);
    else this.#outcome.say("warn", t("noneFree"));
  }

  /**
   * @param {number} seat
   * @param {number} slot
   */
  #press(seat, slot) {
    if (isBookable(this.#day, { seat, first: slot, last: slot })) {
      this.#choose(afterPress(this.#day, this.#run, seat, slot));
    } else {
      this.#outcome.say("info", t("notFree"));
    }
  }

  /** @param {Run | null} run */
  #choose(run) {
    this.#run = run;
    this.#order = newId();
    this.#undecided = false;
    this.#outcome.report(null);
    if (run) [this.#from.selectedIndex, this.#until.selectedIndex] = [run.first, run.last];
    this.#draw();
  }

  #draw() {
    const { seats, slots, zone } = this.#day;
    if (seats.length === 0 || slots.length === 0) return;
    const run = this.#run;
    this.#matrix.show(this.#day, run, this.#mine);
    this.#bookButton.disabled = !run;
    const text = run
      ? t("choice", {
          seat: seats[run.seat],
          date: formatDate(slots[run.first].starts_at, zone),
          from: formatTime(slots[run.first].starts_at, zone),
          until: formatTime(slots[run.last].ends_at, zone),
        })
      : t("hint");
    if (this.#summary.textContent !== text) this.#summary.textContent = text;
    this.#summary.className = run ? "chosen-run" : "muted small";
  }

  async #book() {
    if (!this.#run) return;
    const { seat, first, last } = this.#run;
    const request = {
      order: this.#order,
      showings: this.#day.slots.slice(first, last + 1).map((slot) => slot.showing),
      seats: [this.#day.seats[seat]],
    };
    this.#undecided = true;
    await this.#outcome.attempt(async () => {
      try {
        const booking = await bookOrLock(request);
        this.#choose(null);
        await this.#onBooking(booking);
        return t("booked", { seat: request.seats[0] });
      } catch (error) {
        this.#undecided = refused(error, "unreachable", "outcome_unknown");
        if (!this.#undecided) await this.#onBooking(null);
        throw error;
      }
    });
  }
}

/**
 * A seat that has a price cannot simply be booked: it is held, and paid for on the order's page.
 * @param {{order: string}} request
 * @returns {Promise<Booking>}
 */
async function bookOrLock(request) {
  try {
    return await buyerApi.post("/v1/bookings", request);
  } catch (error) {
    if (!refused(error, "forbidden", "price_differs")) throw error;
    const held = await buyerApi.post("/v1/orders", request);
    location.assign(`/order?order=${request.order}`);
    return held;
  }
}

/**
 * @param {Day} day
 * @param {Slot[]} left those that are not over
 * @param {string} [opensAt]
 */
function whyNothingIsOffered(day, left, opensAt) {
  if (day.seats.length === 0 || day.slots.every(({ state }) => state === "cancelled"))
    return t("dayClosed");
  if (left.length === 0) return t("dayOver");
  if (!opensAt || left.some(({ state }) => state !== "upcoming")) return "";
  return t("dayNotOpen", { time: formatDateTime(opensAt, day.zone) });
}
