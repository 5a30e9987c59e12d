// Finds a showing by its title, venue and day. The server's indexes do the searching, a page at a time.

import { orNull, path, serverNow } from "../lib/api.js";
import { isDate } from "../lib/calendar.js";
import { titleOf } from "../lib/showings.js";
import { html, repeat, when } from "../ui/draw.js";
import { textField } from "../ui/fields.js";
import { remote } from "../ui/remote.js";
import { loaded } from "../ui/widgets.js";
import { t } from "./messages.js";
import { Pager } from "./pager.js";
import { showingBadge, whenAndWhere } from "./showings.js";
import { venueField, zoneOf } from "./venues.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { Operator } from "./operator.js" */

const HOUR_MS = 3_600_000;
/** So that those under way are listed. */
const HOURS_BACK = 4;

/**
 * Returns the chooser's view, which marks the showings that `chosen` names. It keeps only its search.
 * @param {Operator} operator
 * @param {object} [filter] further fields of GET /v1/showings, such as a `limit` or `no_slots: false`
 * @returns {(chosen: string[], choose: (showing: Showing) => void) => unknown}
 */
export function showingChooser(operator, filter = {}) {
  const draft = { title: "", venue: "", date: "" };
  const pager = new Pager();
  const search = remote(async (/** @type {{title: string}} */ query) => {
    const page = await operator.api.get("/v1/showings", query);
    if (page.showings.length > 0 || !query.title) return page;
    const byName = operator.api.get(path`/v1/showings/${query.title}`);
    const named = await orNull(byName, "unknown_showing", "invalid_request", "not_found");
    return named ? { showings: [named] } : page;
  });

  function query() {
    const { venue, date } = draft;
    const from = new Date((Math.floor(serverNow() / HOUR_MS) - HOURS_BACK) * HOUR_MS).toISOString();
    const time = isDate(date) ? { date, zone: zoneOf(operator, venue) } : { from };
    return { no_slots: true, limit: 8, title: draft.title.trim(), venue, ...time, ...filter };
  }

  return (chosen, choose) => {
    /** @param {Showing} showing */
    const choice = (showing) =>
      html`<button
        type="button"
        aria-pressed=${chosen.includes(showing.name)}
        @click=${() => choose(showing)}
      >
        <b>${titleOf(showing)}</b> <span class="small">${whenAndWhere(showing)}</span>
        ${showingBadge(showing.state)}
      </button>`;
    /** @param {{showings: Showing[], next?: string}} page */
    const list = ({ showings, next }) =>
      html`<div class="choices">${repeat(showings, ({ name }) => name, choice)}</div>
        ${when(
          showings.length === 0 && !next,
          () =>
            html`<p class="muted">${t(draft.date ? "chooser.noneThatDay" : "chooser.none")}</p>`,
        )}
        ${pager.view(next)}`;
    /** @param {KeyboardEvent} event Enter in the search must not send a form around it */
    const keepEnter = (event) => event.key === "Enter" && event.preventDefault();
    return html`<div class="stack showing-chooser">
      <div class="row filters" role="search" @keydown=${keepEnter}>
        ${textField(t("chooser.title"), draft, "title", { type: "search" })}
        ${venueField(operator, draft)}
        ${textField(t("chooser.date"), draft, "date", { type: "date" })}
      </div>
      ${loaded(search(pager.at(query())), list, t)}
    </div>`;
  };
}
