// The list of seating plans, with the halls that use them, and the picture of one.

import { path } from "../../lib/api.js";
import { formatNumber } from "../../lib/i18n.js";
import { hallName } from "../../lib/showings.js";
import { loadLayout } from "../../seatmap/layout.js";
import { downloadCsv } from "../../staff/download.js";
import { Pager } from "../../staff/pager.js";
import { table } from "../../staff/table.js";
import { venuesOf } from "../../staff/venues.js";
import { Action } from "../../ui/action.js";
import { html, when } from "../../ui/draw.js";
import { remote } from "../../ui/remote.js";
import { loaded } from "../../ui/widgets.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";
import { backLink, emptyList, heading, listHeading } from "./parts.js";
import { planForm } from "./plan-form.js";
import { planPicture } from "./plan-picture.js";

/** @import { Operator } from "../../staff/operator.js" */
/**
 * @typedef {object} Plan
 * @property {string} name
 * @property {number} seat_count
 * @property {string[]} categories
 * @property {{name: string, capacity: number}[]} areas
 */

/**
 * @param {Operator} operator
 * @param {string} name
 */
function onePlan(operator, name) {
  async function load() {
    const plan = await operator.api.get(path`/v1/plans/${name}`);
    return planPicture(await loadLayout(plan.plan_id), plan);
  }
  const picture = remote(load, { everyMs: Infinity, dispose: ({ close }) => close() });
  const replace = () =>
    html`<a class="button" href=${linkTo("halls", { add: "1", name })}>${t("halls.change")}</a>`;
  const exporting = new Action({ t });
  const download = () => downloadCsv(operator, path`/v1/plans/${name}/csv`, { csv: null }, name);
  return () => [
    heading(name, [
      backLink("halls"),
      exporting.button(t("halls.export"), download),
      when(operator.may("admin"), replace),
    ]),
    exporting.notice(),
    loaded(picture(), ({ view }) => html`<div class="card">${view()}</div>`, t),
  ];
}

/** @type {import("../screens.js").Screen} */
export function open(operator, address) {
  if (operator.may("admin") && address.has("add")) return planForm(operator, address.get("name"));
  const chosen = address.get("plan");
  if (chosen) return onePlan(operator, chosen);

  const pager = new Pager();
  /** @param {Plan} plan */
  const usedIn = ({ name }) =>
    (venuesOf(operator).value ?? [])
      .flatMap(({ venue, halls }) =>
        halls.filter(({ plan }) => plan === name).map(({ hall }) => `${venue} · ${hallName(hall)}`),
      )
      .join(", ") || "–";
  /** @param {Plan} plan */
  const link = ({ name }) => html`<a href=${linkTo("halls", { plan: name })}><b>${name}</b></a>`;
  /** @param {Plan} plan */
  const places = ({ areas }) => areas.reduce((sum, { capacity }) => sum + capacity, 0);
  /** @param {Plan[]} plans */
  const rows = (plans) =>
    table(plans, ({ name }) => name, [
      { label: t("plan"), cell: link },
      { label: t("seats"), number: true, cell: (plan) => formatNumber(plan.seat_count) },
      { label: t("standing"), number: true, cell: (plan) => formatNumber(places(plan)) },
      { label: t("categories"), cell: (plan) => plan.categories.join(", ") },
      { label: t("usedIn"), cell: usedIn },
    ]);
  /** @param {{plans: Plan[], next: string}} page */
  const list = ({ plans, next }) => [
    plans.length > 0 || next ? rows(plans) : emptyList("halls"),
    pager.view(next),
  ];
  return () => [
    listHeading(operator, "halls", address.get("saved")),
    loaded(operator.watch("/v1/plans", pager.at({ limit: 50 })), list, t),
  ];
}
