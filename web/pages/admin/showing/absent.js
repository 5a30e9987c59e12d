// What stands in place of a showing that cannot be shown.

import { showingChooser } from "../../staff/showing-chooser.js";
import { html } from "../../ui/draw.js";
import { emptyCard } from "../../ui/widgets.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";

/** @import { Operator } from "../../staff/operator.js" */

/**
 * Returns a view that finds a showing and opens `screen` with it.
 * @param {Operator} operator
 * @param {string} screen
 * @returns {(current?: string) => unknown}
 */
export function showingOpener(operator, screen) {
  const chooser = showingChooser(operator);
  return (current = "") =>
    html`<div class="card">
      ${chooser([current], ({ name }) => (location.hash = linkTo(screen, { showing: name })))}
    </div>`;
}

/** @param {string} name "" if the address names none */
export const unknownHeading = (name) =>
  html`<h1>${t(name ? "unknown" : "choose", { name })}</h1>
    <p class="muted">${t("choose.help")}</p>`;

export const archivedCard = () =>
  emptyCard(
    "book",
    t("archived"),
    html`<p class="muted">${t("archived.help")}</p>
      <a class="button" href=${linkTo("reports")}>${t("reports")}</a>`,
  );
