// The showings that a voucher or a season is for: choosing them, and naming them in a list.

import { showingChooser } from "../../staff/showing-chooser.js";
import { showingCell, showingLabel } from "../../staff/showings.js";
import { zoneOf } from "../../staff/venues.js";
import { html, repeat, when } from "../../ui/draw.js";
import { remote } from "../../ui/remote.js";
import { iconButton } from "../../ui/widgets.js";
import { linkTo } from "../screens.js";
import { readShowing } from "../showing/reading.js";
import { t } from "./messages.js";

/** @import { Showing } from "../../lib/types.js" */
/** @import { Operator } from "../../staff/operator.js" */

const MOST_NAMED = 2;

/**
 * Returns the view of a chooser that adds to `chosen`, and takes away from it.
 * @param {Operator} operator
 * @param {Showing[]} chosen
 */
export function showingsField(operator, chosen) {
  const chooser = showingChooser(operator, { limit: 6 });
  /** @param {Showing} showing */
  function toggle(showing) {
    const at = chosen.findIndex(({ name }) => name === showing.name);
    if (at < 0) chosen.push(showing);
    else chosen.splice(at, 1);
  }
  /** @param {Showing} showing */
  const line = (showing) =>
    html`<li>
      <span class="small">${showingLabel(showing)}</span>
      ${iconButton("close", t("remove", { name: showingLabel(showing) }), () => toggle(showing), { classes: "quiet" })}
    </li>`;
  return () =>
    html`${chooser(
        chosen.map(({ name }) => name),
        toggle,
      )}
      <h3>${t("chosen", { count: chosen.length })}</h3>
      <ul class="holders" ?hidden=${chosen.length === 0}>
        ${repeat(chosen, ({ name }) => name, line)}
      </ul>`;
}

/**
 * For a list's view. Of each row's showings only the first few are read, until the user asks for all.
 * @param {Operator} operator
 */
export function namedShowings(operator) {
  const showingOf = remote((/** @type {string} */ name) => readShowing(operator, name), {
    everyMs: 60_000,
  });
  /** @type {Set<string>} */
  const unfolded = new Set();
  /** @param {string} name */
  function link(name) {
    const showing = showingOf(name).value;
    const href = linkTo("showing", { showing: name });
    return showing ? showingCell(showing, href) : html`<a href=${href}>${name}</a>`;
  }
  /** @param {string[]} names */
  function links(names) {
    const key = JSON.stringify(names);
    const shown = unfolded.has(key) ? names : names.slice(0, MOST_NAMED);
    const more = (/** @type {number} */ count) =>
      html`<button class="as-link" @click=${() => unfolded.add(key)}>
        ${t("more", { count })}
      </button>`;
    return html`<div class="cell-lines">
      ${shown.map(link)} ${when(names.length - shown.length, more)}
    </div>`;
  }
  /** @param {{showings: string[], venue: string}} offer its times were typed in this zone */
  const zone = ({ showings: [first], venue }) =>
    (first && showingOf(first).value?.zone) || zoneOf(operator, venue);
  return { links, zone };
}
