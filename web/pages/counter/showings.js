// A day's showings at the venue, of which one is being sold.

import { path, serverNow } from "../lib/api.js";
import { dateIn, isDate, todayIn } from "../lib/calendar.js";
import { formatTime } from "../lib/i18n.js";
import { hallName, titleOf } from "../lib/showings.js";
import { Pager } from "../staff/pager.js";
import { showingBadge } from "../staff/showings.js";
import { venueField, zoneOf } from "../staff/venues.js";
import { html, live, repeat, when } from "../ui/draw.js";
import { textField } from "../ui/fields.js";
import { button, loaded } from "../ui/widgets.js";
import { desk, draft } from "./draft.js";
import { t } from "./messages.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { Operator } from "../staff/operator.js" */

const pager = new Pager();

/** @param {Showing} showing */
const isAhead = ({ state, ends_at: end }) => state !== "cancelled" && Date.parse(end) > serverNow();

/** @param {Showing} showing */
export const isToday = ({ starts_at: start, zone }) => dateIn(start, zone) === todayIn(zone);

/** @param {Showing} showing */
function choice(showing) {
  const { name, state, free, hall, starts_at: start, zone } = showing;
  return html`<label>
    <input
      type="radio"
      name="showing"
      .checked=${live(name === draft.showing)}
      @click=${() => (draft.showing = name)}
    />
    <b class="number">${formatTime(start, zone)}</b> <span>${titleOf(showing)}</span>
    <small class="muted">
      ${hallName(hall)} · ${state === "selling" ? t("free", { count: free }) : showingBadge(state)}
    </small>
  </label>`;
}

/**
 * For views: the chosen showing, unless it is another venue's.
 * @param {Operator} operator
 * @returns {{showing?: Showing, isLoading?: boolean}}
 */
export function chosenShowing(operator) {
  if (!draft.showing) return {};
  const { value, error } = operator.watch(path`/v1/showings/${draft.showing}`);
  return value?.venue === desk.venue ? { showing: value } : { isLoading: !value && !error };
}

/** @param {Operator} operator */
export function showingList(operator) {
  const zone = zoneOf(operator, desk.venue);
  const today = todayIn(zone);
  // The page may stay open past midnight. A date that is half typed is left alone.
  if (draft.date < today && !document.activeElement?.matches("[type=date]")) draft.date = today;
  const date = isDate(draft.date) ? draft.date : today;
  const query = pager.at({ venue: desk.venue, date, zone, no_slots: true, limit: 200 });
  /** @param {{showings: Showing[], next: string}} page */
  function list({ showings, next }) {
    const ahead = showings.filter(isAhead);
    return html`<div class="day-showings" role="radiogroup" aria-label=${t("showing")}>
        ${repeat(ahead, ({ name }) => name, choice)}
      </div>
      ${when(ahead.length === 0, () => html`<p class="muted">${t("noShowings")}</p>`)}
      ${pager.view(next)}`;
  }
  return html`<div class="row filters">
      ${venueField(operator, desk, { all: false })}
      ${textField(t("date"), draft, "date", { type: "date" })}
      ${when(date !== today, () => button(t("today"), () => (draft.date = today)))}
    </div>
    ${loaded(operator.watch("/v1/showings", query), list, t)}`;
}
