// A season, read as one showing whose places are those that are free in all of its showings.

import { decimalsOf } from "../lib/amounts.js";
import { path, publicApi, serverNow } from "../lib/api.js";
import { formatDateTime } from "../lib/i18n.js";
import { titleOf } from "../lib/showings.js";
import { html } from "../ui/draw.js";
import { t } from "./messages.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { Sale } from "./sale.js" */

/** @param {Showing} showing */
const isToCome = ({ state, ends_at }) =>
  !["cancelled", "archiving", "archived"].includes(state) && Date.parse(ends_at) > serverNow();

/**
 * What the showings to come cost of a season's price. As in the engine, the earlier ones get the
 * minor units that an even split leaves over.
 * @param {string} amount
 * @param {Showing[]} showings
 */
function shareToCome(amount, showings) {
  const [units, digits] = [Number(amount.replace(".", "")), decimalsOf(amount)];
  const [each, spare] = [Math.floor(units / showings.length), units % showings.length];
  const shares = showings.map((one, at) => (isToCome(one) ? each + Number(at < spare) : 0));
  return (shares.reduce((sum, share) => sum + share) / 10 ** digits).toFixed(digits);
}

/**
 * @param {string} name
 * @returns {Promise<Sale>}
 */
export async function loadSeason(name) {
  /** @type {{showings: string[], prices: Showing["prices"], opens_at: string | null}} */
  const season = await publicApi.get(path`/v1/seasons/${name}`);
  /** @type {Showing[]} */
  const all = await Promise.all(
    season.showings.map((showing) => publicApi.get(path`/v1/showings/${showing}`)),
  );
  const parts = all.filter(isToCome);
  const [first = all[0]] = parts;
  const lastOpening =
    parts
      .map(({ opens_at }) => opens_at)
      .sort()
      .at(-1) ?? first.opens_at;
  const opensAt = [lastOpening, season.opens_at ?? lastOpening].sort()[0];
  const stopped = parts.find(({ state }) => state === "closed" || state === "paused")?.state;
  const byClock = Date.parse(opensAt) > serverNow() ? "upcoming" : "selling";
  return {
    ...first,
    season: name,
    parts,
    title: name,
    details: {},
    state: parts.length === 0 ? "ended" : (stopped ?? byClock),
    opens_at: opensAt,
    prices: season.prices.map((price) => ({ ...price, amount: shareToCome(price.amount, all) })),
    stages: [],
    priced_seats: 0,
    types: [],
    ticket_fees: [],
    order_fees: [],
  };
}

/** @param {Showing[]} parts */
export const seasonDates = (parts) =>
  html`<section class="about stack tight">
    <h2>${t("season.includes")}</h2>
    <ul class="lines">
      ${parts.map(
        (part) =>
          html`<li>
            <b>${titleOf(part)}</b>
            <span class="muted">${formatDateTime(part.starts_at, part.zone)}</span>
          </li>`,
      )}
    </ul>
  </section>`;
