// The showings for which tickets can be exchanged. Their own pages pick the seats and send it.

import { path, publicApi, serverNow } from "../../lib/api.js";
import { isDate } from "../../lib/calendar.js";
import { asItems } from "../../lib/places.js";
import { placeOf, showingLink, titleOf } from "../../lib/showings.js";
import { html, when } from "../../ui/draw.js";
import { textField } from "../../ui/fields.js";
import { remote } from "../../ui/remote.js";
import { loaded } from "../../ui/widgets.js";
import { t, timeOf } from "../words.js";

/** @import { Showing, ShowingBrief, Ticket, WholeOrder } from "../../lib/types.js" */

const MOST_LISTED = 24;
const HOUR_MS = 3_600_000;

/** @type {{title: string, date: string} | undefined} */
let search;

const listingOf = remote(
  /** @type {(query: object) => Promise<{showings: Showing[], next: string}>} */
  (query) =>
    publicApi.get("/v1/showings", {
      ...query,
      state: "selling",
      no_slots: true,
      limit: MOST_LISTED,
    }),
  { everyMs: 30_000 },
);

/**
 * @param {WholeOrder} order
 * @param {ShowingBrief} old
 * @param {Ticket[]} tickets
 */
export function otherShowings(order, old, tickets) {
  search ??= { title: titleOf(old), date: "" };
  // Rounded, so that the question stays the same from one draw to the next.
  const now = new Date(serverNow() - (serverNow() % HOUR_MS)).toISOString();
  const from = isDate(search.date) ? `${search.date}T00:00` : now;
  const listing = listingOf({ venue: old.venue, zone: old.zone, title: search.title.trim(), from });
  const query = path`&exchange=${order.order}&give=${JSON.stringify(asItems(tickets))}`;

  /** @param {Showing} showing */
  const link = (showing) =>
    html`<a class="other-showing" href=${showingLink(showing.name) + query}>
      <b>${timeOf([showing])}</b>
      <span class="small">${titleOf(showing)} · ${placeOf(showing)}</span>
      ${when(showing.name === old.name, () => html`<span class="small muted">${t("exchange.same")}</span>`)}
    </a>`;
  return html`<h3>${t("exchange.for")}</h3>
    <div class="grid">
      ${textField(t("exchange.title"), search, "title", { type: "search" })}
      ${textField(t("exchange.from"), search, "date", { type: "date" })}
    </div>
    ${loaded(listing, ({ showings, next }) => {
      const links = showings.filter(({ currency }) => currency === order.currency).map(link);
      const hint = next ? "exchange.more" : links.length === 0 && "exchange.none";
      return html`<div class="other-showings">${links}</div>
        ${when(hint, (key) => html`<p class="small muted">${t(key)}</p>`)}`;
    })}`;
}
