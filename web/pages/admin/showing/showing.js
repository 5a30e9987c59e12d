// The screen of one showing: its heading, and a tab for each thing that can be changed.

import { showingLink, titleOf } from "../../lib/showings.js";
import { showingBadge, whenAndWhere } from "../../staff/showings.js";
import { html, keyed, when } from "../../ui/draw.js";
import { remote } from "../../ui/remote.js";
import { loaded } from "../../ui/widgets.js";
import { linkTo } from "../screens.js";
import { archivedCard, showingOpener, unknownHeading } from "./absent.js";
import { cancelTab } from "./cancel.js";
import { detailsTab } from "./details.js";
import { t } from "./messages.js";
import { moveTab } from "./move.js";
import { planTab } from "./plan.js";
import { isArchived, isChangeable, readShowing } from "./reading.js";
import { seatsTab } from "./seats.js";
import { pricesTab, rulesTab } from "./terms.js";

/** @import { Role } from "../../staff/operator.js" */
/** @import { Managed } from "./reading.js" */

/** @param {Managed} showing */
function heading(showing) {
  const { name, sold, capacity } = showing;
  const links = () =>
    html`<div class="row small showing-links">
      <a href=${linkTo("live", { showing: name })}>${t("live")}</a>
      <a href=${linkTo("orders", { showing: name })}>${t("orders")}</a>
      <a href=${linkTo("waitlists", { showing: name })}>${t("waitlist")}</a>
      <a href=${showingLink(name)}>${t("buyersPage")}</a>
    </div>`;
  return html`<div class="row spread">
    <div class="stack tight">
      <h1>${titleOf(showing)}</h1>
      <p class="row muted">
        <span>${whenAndWhere(showing)}</span> ${showingBadge(showing.state)}
        ${when(isChangeable(showing), () => html`<span>${t("soldOf", { sold, capacity })}</span>`)}
      </p>
    </div>
    ${when(!isArchived(showing), links)}
  </div>`;
}

/** @type {import("../screens.js").Screen} */
export function open(operator, address) {
  const name = address.get("showing") ?? "";
  const reading = remote(() => readShowing(operator, name));
  const opener = showingOpener(operator, "showing");
  const move = moveTab(operator);
  // The tab is kept beside the address and not in it, which would open the screen anew and so drop
  // what has been typed in the others.
  let tab = history.state?.tab ?? address.get("tab") ?? "";
  /** @param {string} chosen */
  const choose = (chosen) => history.replaceState({ tab: (tab = chosen) }, "");
  /** @param {string} order */
  function moveOrder(order) {
    move.start(order);
    choose("move");
  }
  if (address.has("order")) moveOrder(address.get("order") ?? "");

  /** @type {Record<string, {role: Role, always?: boolean, view: (showing: Managed) => unknown}>} */
  const tabs = {
    details: { role: "read", always: true, view: detailsTab(operator) },
    prices: { role: "read", always: true, view: pricesTab(operator) },
    rules: { role: "read", always: true, view: rulesTab(operator) },
    seats: { role: "admin", view: seatsTab(operator) },
    move: { role: "sales", view: move.view },
    plan: { role: "admin", view: planTab(operator, moveOrder) },
    cancel: { role: "admin", always: true, view: cancelTab(operator) },
  };

  /** @param {Managed | null} showing */
  function view(showing) {
    if (!showing) return [unknownHeading(name), opener()];
    if (isArchived(showing)) return [heading(showing), archivedCard()];
    const offered = Object.keys(tabs).filter(
      (key) => operator.may(tabs[key].role) && (tabs[key].always || isChangeable(showing)),
    );
    const current = offered.includes(tab) ? tab : offered[0];
    /** @param {string} key */
    const tabButton = (key) =>
      html`<button type="button" aria-pressed=${key === current} @click=${() => choose(key)}>
        ${t(`tab.${key}`)}
      </button>`;
    return html`${heading(showing)}
      <div class="tabs showing-tabs">${offered.map(tabButton)}</div>
      ${keyed(current, tabs[current].view(showing))}`;
  }
  return () => (name ? loaded(reading(), view, t) : view(null));
}
