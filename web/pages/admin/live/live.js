// The first screen: one showing's counts and map beside the charts, read once a second.

import { orNull, path } from "../../lib/api.js";
import { titleOf } from "../../lib/showings.js";
import { showingBadge, whenAndWhere } from "../../staff/showings.js";
import { html, when } from "../../ui/draw.js";
import { remote } from "../../ui/remote.js";
import { loaded } from "../../ui/widgets.js";
import { linkTo } from "../screens.js";
import { archivedCard, showingOpener, unknownHeading } from "../showing/absent.js";
import { blockControls } from "../showing/blocks.js";
import { isArchived, isChangeable, readShowing } from "../showing/reading.js";
import { SeatChoice } from "../showing/seat-choice.js";
import { liveCharts } from "./charts.js";
import { crowdControl } from "./crowd.js";
import { firstSteps, likeliestShowing } from "./first-showing.js";
import { t } from "./messages.js";
import { Samples } from "./readings.js";
import { hasSale, rateOf, saleControls } from "./sale-controls.js";
import { tally } from "./tally.js";

/** @import { Managed } from "../showing/reading.js" */
/** @import { Queue } from "./sale-controls.js" */

/** @param {Managed} showing */
function allocationLinks({ name, allocations = [] }) {
  const href = linkTo("showing", { showing: name, tab: "seats" });
  const links = allocations.map(
    (one) => html`<a href=${href}>${t("allocation", { name: one.name, count: one.free })}</a>`,
  );
  return when(links.length, () => html`<p class="row small">${t("allocations")} ${links}</p>`);
}

/** @type {import("../screens.js").Screen} */
export function open(operator, address) {
  const { api } = operator;
  let name = address.get("showing") ?? "";
  let isChoosing = false;
  const [sales, queued] = [new Samples(), new Samples()];
  const choice = new SeatChoice(operator.may("admin") ? "all" : "none");
  const [blocks, controls] = [blockControls(operator, choice), saleControls(operator)];
  const [charts, crowd] = [liveCharts(api), crowdControl(api, () => name)];
  const opener = showingOpener(operator, "live");

  async function read() {
    // Once found it stays, so that no button comes to act on another showing by itself.
    name ||= await likeliestShowing(api);
    const showing = name ? await readShowing(operator, name) : null;
    /** @type {Queue | null} */
    let queue = null;
    if (showing && hasSale(showing) && rateOf(showing))
      queue = await orNull(api.get(path`/v1/showings/${name}/queue`), "not_on_sale", "wrong_state");
    if (showing && !isArchived(showing)) sales.add([showing.sold]);
    if (queue) queued.add([queue.waiting]);
    return { showing, queue };
  }
  const reading = remote(read, {
    everyMs: ({ showing }) => (showing ? 1000 : 5000),
    whileHidden: true,
  });

  /** @param {Managed} showing */
  const heading = (showing) =>
    html`<div class="stack tight">
      <h1>${titleOf(showing)}</h1>
      <p class="small muted">${whenAndWhere(showing)}</p>
      <div class="row">
        ${showingBadge(showing.state)}
        <button
          class="button small"
          aria-expanded=${isChoosing}
          @click=${() => (isChoosing = !isChoosing)}
        >
          ${t("otherShowing")}
        </button>
        <a class="button small" href=${linkTo("showing", { showing: name })}>${t("manage")}</a>
      </div>
    </div>`;

  /** @param {Awaited<ReturnType<typeof read>>} value */
  function view({ showing, queue }) {
    if (!name) return firstSteps(operator);
    if (!showing) return [unknownHeading(name), opener()];
    const others = when(isChoosing, () => opener(name));
    if (isArchived(showing))
      return [html`<section class="banner">${heading(showing)}</section>`, others, archivedCard()];
    const map = choice.mapView(showing);
    return html`<section class="banner">
        ${heading(showing)} ${tally(choice.map?.live ? choice.map.counts : showing)} ${crowd()}
      </section>
      ${others}
      <div class="board">
        <section class="card stack hall" aria-label=${t("map")}>
          ${map} ${allocationLinks(showing)}
          ${when(operator.may("admin") && isChangeable(showing), () => blocks(showing))}
        </section>
        <div class="stack">
          ${controls(showing, queue)} ${charts(sales, queued, queue ? undefined : t("noQueue"))}
        </div>
      </div>`;
  }

  return () => {
    const now = reading();
    const isOld = now.stale || now.error;
    return html`<div class="live-view stack ${isOld ? "old" : ""}">${loaded(now, view, t)}</div>`;
  };
}
