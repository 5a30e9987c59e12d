// The list of films and shows.

import { path } from "../../lib/api.js";
import { formatDay } from "../../lib/calendar.js";
import { titleOf } from "../../lib/showings.js";
import { Pager } from "../../staff/pager.js";
import { table } from "../../staff/table.js";
import { zoneOf } from "../../staff/venues.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, when } from "../../ui/draw.js";
import { selectField } from "../../ui/fields.js";
import { poster } from "../../ui/poster.js";
import { badge, loaded } from "../../ui/widgets.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";
import { emptyList, listHeading } from "./parts.js";
import { datesOf, productionForm } from "./production-form.js";

/** @import { Production } from "./production-form.js" */

/** @type {Record<string, "good" | "info" | "">} */
const TONES = { showing: "good", coming: "info", retired: "" };

/** @type {import("../screens.js").Screen} */
export function open(operator, address) {
  const admin = operator.may("admin");
  if (admin && (address.has("add") || address.has("edit")))
    return productionForm(operator, address.get("edit"));

  const filter = { state: "" };
  const pager = new Pager();
  const retiring = new Action({ t, about: () => filter });

  /** @param {Production} production */
  async function retire(production) {
    const name = titleOf(production);
    if (!(await confirmDialog(t("retire.title", { name }), t("retire.body"), t("retire")))) return;
    await operator.api.post(path`/v1/productions/${production.production}/retire`);
  }

  /** @param {Production} production */
  function tools(production) {
    const id = production.production;
    const schedule = linkTo("schedule", { add: "1", production: id });
    const running = () =>
      html`<a class="button small" href=${schedule}>${t("schedule.add")}</a>
        ${retiring.button(t("retire"), () => retire(production), { classes: "small", name: id })}`;
    return html`<div class="row row-tools">
      ${when(production.state !== "retired", running)}
      <a class="button small" href=${linkTo("productions", { edit: id })}>${t("edit")}</a>
    </div>`;
  }

  /** @param {Production} production */
  function run(production) {
    const { from, until } = datesOf(production, zoneOf(operator));
    const key = from && until ? "run.both" : from ? "run.from" : "run.until";
    const words = () => t(key, { from: from && formatDay(from), until: until && formatDay(until) });
    return html`<span>
      ${badge(TONES[production.state], t(`production.${production.state}`))}
      ${when(from || until, words)}
    </span>`;
  }

  /** @param {{productions: Production[], next: string}} page */
  function list({ productions, next }) {
    const rows = () =>
      table(productions, ({ production }) => production, [
        {
          label: t("title"),
          cell: (one) => html`<div class="titled">${poster(one)}<b>${titleOf(one)}</b></div>`,
        },
        { label: t("length"), cell: (one) => t("minutes", { count: one.length_ms / 60_000 }) },
        { label: t("rating"), cell: (one) => one.details.rating ?? "–" },
        { label: t("state"), cell: run },
        ...(admin ? [{ label: t("actions"), unlabelled: true, cell: tools }] : []),
      ]);
    const none = filter.state
      ? html`<p class="muted">${t("noMatch")}</p>`
      : emptyList("productions");
    return [productions.length > 0 ? rows() : when(!next, () => none), pager.view(next)];
  }

  /** @type {[string, string][]} */
  const states = ["", ...Object.keys(TONES)].map((key) => [key, t(`production.${key || "all"}`)]);
  return () => {
    const page = operator.watch("/v1/productions", pager.at({ ...filter, limit: 50 }));
    const isEmpty = !filter.state && page.value?.productions.length === 0;
    return html`${listHeading(operator, "productions", address.get("saved"))}
      <div class="row" ?hidden=${isEmpty}>${selectField(t("state"), filter, "state", states)}</div>
      ${retiring.notice()} ${loaded(page, list, t)}`;
  };
}
