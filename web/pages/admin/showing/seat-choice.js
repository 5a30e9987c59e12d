// Seats that staff point at on a showing's map or type. The text is the choice, and the map shows it.

import { Problem } from "../../lib/api.js";
import { seatMaps } from "../../seatmap/seat-map.js";
import { showingBadge } from "../../staff/showings.js";
import { html, live, when } from "../../ui/draw.js";
import { loaded } from "../../ui/widgets.js";
import { t } from "./seat-messages.js";

/** @import { Showing } from "../../lib/types.js" */
/** @import { SeatMap } from "../../seatmap/seat-map.js" */

export class SeatChoice {
  text = "";
  /** @type {SeatMap | undefined} the one that was last drawn */
  map;
  #madeOn = "";
  #maps;

  /** @param {"all" | "none"} pick */
  constructor(pick = "all") {
    this.#maps = seatMaps({ pick, colours: "state", onSelect: (ids) => this.set(ids) });
  }

  get ids() {
    const ids = this.text.split(/[,，]/).map((id) => id.trim());
    return [...new Set(ids.filter(Boolean))];
  }

  /** The ids, unless one of them is not in the plan. */
  checked() {
    const seats = this.ids.filter((id) => this.map?.layout.indexOf(id) === -1);
    if (seats.length > 0) throw new Problem("unknown_seat", 404, { seats, limit: "typed" });
    return this.ids;
  }

  /** @param {string[]} ids */
  set(ids) {
    this.text = ids.join(", ");
  }

  /** @param {string[]} ids */
  show(ids) {
    this.set(ids);
    this.map?.showSeats(ids);
  }

  /** @param {Showing} showing */
  mapView(showing) {
    // In another showing or plan, the same ids may be other seats.
    const place = JSON.stringify([showing.name, showing.plan_id]);
    if (place !== this.#madeOn) [this.text, this.#madeOn] = ["", place];
    const reading = this.#maps(showing);
    this.map = reading.value;
    /** @param {SeatMap} map */
    const view = (map) => [
      map.view(
        showing,
        this.ids,
        showing.state === "cancelled" ? showingBadge(showing.state) : undefined,
      ),
      when(map.layout.count === 0, () => html`<p class="empty muted">${t("noSeats")}</p>`),
    ];
    return html`<div class="hall-map">${loaded(reading, view, t)}</div>`;
  }

  /** @param {string} label */
  input(label) {
    return html`<input
      class="seat-ids"
      aria-label=${label}
      placeholder=${t("seats.hint")}
      autocomplete="off"
      spellcheck="false"
      .value=${live(this.text)}
      @input=${(/** @type {{target: HTMLInputElement}} */ { target }) => (this.text = target.value)}
      @change=${() => this.map?.showSeats(this.ids)}
    />`;
  }
}
