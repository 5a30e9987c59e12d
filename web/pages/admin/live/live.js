// The first screen: one showing's counts and map beside the charts, read once a second.

import { path, serverNow } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { formatDateTime, language } from "../../lib/i18n.js";
import { outcomeLine } from "../../lib/outcome.js";
import { poll } from "../../lib/poll.js";
import { badge } from "../../lib/widgets.js";
import { Charts } from "./charts.js";
import { crowdControl } from "./crowd.js";
import { Hall } from "./hall.js";
import { t } from "../messages.js";
import { saleControls } from "./sale-controls.js";
import { tally } from "./tally.js";

/** @import { Api } from "../../lib/api.js" */
/** @import { Showing } from "../../lib/types.js" */
/** @import { Sale } from "./sale-controls.js" */
/** @import { Operator } from "../sign-in.js" */

const REFRESH_MS = 1000;
const LISTED_BACK_MS = 7 * 86_400_000;
const TONES = /** @type {Record<string, "good" | "warn" | "bad">} */ ({
  selling: "good",
  paused: "warn",
  sold_out: "bad",
});

/** The name of the showing on the first screen. The address keeps it over a reload. */
export const watchedShowing = () => new URLSearchParams(location.search).get("showing") ?? "";

/** @param {string} name */
function watchShowing(name) {
  const address = new URL(location.href);
  address.searchParams.set("showing", name);
  history.replaceState(null, "", address);
}

/** @param {Showing} showing */
const titleOf = ({ details, title }) => details[`title_${language}`] ?? title;

/** @param {Showing} showing */
const optionFor = (showing) =>
  new Option(
    `${titleOf(showing)} · ${formatDateTime(showing.starts_at, showing.zone)}`,
    showing.name,
  );

/**
 * @param {Api} api
 * @returns {Promise<Showing[]>}
 */
async function listShowings(api) {
  const from = new Date(serverNow() - LISTED_BACK_MS).toISOString();
  /** @type {{showings: Showing[]}} */
  const { showings } = await api.get("/v1/showings", { no_slots: true, from, limit: 1000 });
  return showings.filter(({ state }) => !state.startsWith("archiv"));
}

/** @param {Operator} operator */
export function liveView(operator) {
  const { api } = operator;
  const trouble = outcomeLine(t);
  const picker = h("select", { "aria-label": t("showing"), onchange: () => watch(picker.value) });
  const title = h("h1", t("dashboard"));
  const state = h("span");
  const counts = tally();
  const hall = new Hall(operator, counts.show);
  const charts = new Charts(api);
  const controls = saleControls(api, () => refresh());
  const crowd = crowdControl(api, watch);

  /** @param {string} name */
  function watch(name) {
    watchShowing(name);
    refresh();
  }

  /** Until there is a showing to offer. The demo's stadium comes first, and then the next to end. */
  async function offerShowings() {
    const [showings, stadium] = await Promise.all([listShowings(api), crowd.refresh()]);
    fill(picker, showings.map(optionFor));
    const next = showings.find((showing) => Date.parse(showing.ends_at) > serverNow());
    const name = watchedShowing() || (stadium ?? (next ?? showings.at(-1))?.name);
    if (name) watchShowing(name);
  }

  async function readShowing() {
    if (picker.length === 0 || !watchedShowing()) await offerShowings();
    else await crowd.refresh();
    const name = watchedShowing();
    hall.element.hidden = counts.element.hidden = picker.hidden = !name;
    if (!name) return charts.sampleShowing(null);
    /** @type {Sale} */
    const showing = await api.get(path`/v1/showings/${name}`);
    if (name !== watchedShowing()) return;
    if (![...picker.options].some(({ value }) => value === name)) picker.add(optionFor(showing));
    if (document.activeElement !== picker) picker.value = name;
    title.textContent = titleOf(showing);
    fill(state, badge(TONES[showing.state] ?? "", t(`sale.${showing.state}`)));
    if (operator.may("admin")) controls.show(showing);
    await hall.open(showing);
    await charts.sampleShowing(showing);
  }

  // Both run to their end, so that a failure of one cannot make the other overlap its next run.
  async function read() {
    const results = await Promise.allSettled([readShowing(), charts.sampleServer()]);
    for (const result of results) if (result.status === "rejected") throw result.reason;
  }

  const element = h(
    "div.live-view",
    h(
      "section.banner",
      h("div.stack.tight", title, h("div.row.picker", picker, state)),
      crowd.element,
      counts.element,
    ),
    h("div.board", trouble.element, hall.element, h("div.stack", charts.element, controls.element)),
  );
  const refresh = poll(read, { everyMs: REFRESH_MS, whileHidden: true, report: trouble.report });
  return { element };
}
