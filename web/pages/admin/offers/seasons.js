// Seasons, which sell one seat for several showings: their list, and the form for a new one.

import { path } from "../../lib/api.js";
import { momentOf } from "../../lib/calendar.js";
import { formatDateTime } from "../../lib/i18n.js";
import { amountOf, moneyField, timeField } from "../../staff/fields.js";
import { money } from "../../staff/money.js";
import { Pager } from "../../staff/pager.js";
import { showingLabel } from "../../staff/showings.js";
import { table } from "../../staff/table.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, when } from "../../ui/draw.js";
import { textField } from "../../ui/fields.js";
import { emptyCard, loaded, notice } from "../../ui/widgets.js";
import { t as menu } from "../messages.js";
import { addLink, backLink, heading, NAME } from "../programme/parts.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";
import { namedShowings, showingsField } from "./showing-list.js";

/** @import { Showing } from "../../lib/types.js" */
/** @import { Operator } from "../../staff/operator.js" */
/** @import { News } from "../../ui/action.js" */
/** @typedef {Pick<Showing, "name" | "venue" | "currency" | "prices"> & {showings: string[], opens_at: string | null}} Season */

/** @param {Showing} showing what all the showings of a season have alike */
const kindOf = ({ venue, plan_id: plan, currency }) => JSON.stringify([venue, plan, currency]);

/** @param {Operator} operator */
function seasonForm(operator) {
  const draft = { name: "", opens: "" };
  /** @type {Record<string, string>} */
  const amounts = {};
  /** @type {Showing[]} */
  const chosen = [];
  const chooser = showingsField(operator, chosen);
  const action = new Action({ t, about: () => [draft, amounts, chosen.length] });
  const misfit = () => chosen.find((showing) => kindOf(showing) !== kindOf(chosen[0]));

  /** @returns {Promise<News>} */
  async function save() {
    if (chosen.length < 2 || misfit()) return { tone: "bad", content: t("season.needs") };
    const [name, { prices, zone }] = [draft.name.trim(), chosen[0]];
    const opens = draft.opens ? momentOf(draft.opens, zone) : undefined;
    if (opens === null) return { tone: "bad", content: t("skippedTime") };
    const body = t("season.final", { count: chosen.length });
    if (!(await confirmDialog(t("season.title", { name }), body, t("season.yes")))) return;
    const season = {
      showings: chosen.map((showing) => showing.name),
      prices: prices.map(({ category }) => ({ category, amount: amountOf(amounts[category]) })),
      opens_at: opens,
    };
    await operator.api.post(path`/v1/seasons/${name}`, season, "PUT");
    location.hash = linkTo("seasons", { saved: name });
  }

  /** @param {Showing} first */
  const terms = ({ prices, currency, zone }) =>
    html`<h2>${t("season.prices")}</h2>
      <p class="small muted">${t("season.prices.help")}</p>
      <div class="grid short-fields">
        ${prices.map(({ category }) => moneyField(category, amounts, category, currency))}
        ${timeField(t("season.opens"), draft, "opens", zone)}
      </div>`;
  const fields = () =>
    html`<div class="grid short-fields">${textField(t("name"), draft, "name", NAME)}</div>
      <h2>${t("showings")}</h2>
      ${chooser()}
      ${when(misfit(), (one) => notice("warn", t("season.misfit", { name: showingLabel(one) })))}
      ${when(chosen[0], terms)}`;
  return () => [
    heading(t("seasons.add"), backLink("seasons")),
    action.form(fields(), t("season.save"), save, { classes: "card stack showing-form" }),
  ];
}

/** @param {Season} season */
const pricesOf = ({ prices, currency }) =>
  html`<div class="cell-lines">
    ${prices.map(({ category, amount }) => html`<span>${category} <b>${money(amount, currency)}</b></span>`)}
  </div>`;

/** @param {Season} season */
const buyersLink = ({ name }) =>
  html`<a class="button small" href=${path`/showing?season=${name}`}>${t("buyersPage")}</a>`;

/** @type {import("../screens.js").Screen} */
export function open(operator, address) {
  const admin = operator.may("admin");
  if (admin && address.has("add")) return seasonForm(operator);
  const [pager, named] = [new Pager(), namedShowings(operator)];
  /** @param {Season} season */
  const opens = ({ opens_at: at, ...season }) =>
    at ? formatDateTime(at, named.zone(season)) : t("season.withShowings");
  /** @param {Season[]} seasons */
  const rows = (seasons) =>
    table(seasons, ({ name }) => name, [
      { label: t("name"), cell: ({ name }) => html`<b>${name}</b>` },
      { label: t("showings"), cell: ({ showings }) => named.links(showings) },
      { label: t("price"), cell: pricesOf },
      { label: t("season.onSale"), cell: opens },
      { label: t("actions"), unlabelled: true, cell: buyersLink },
    ]);
  const none = emptyCard(
    "star",
    t("seasons.none"),
    html`<p class="muted">${t("seasons.about")}</p>`,
  );
  /** @param {{seasons: Season[], next: string}} page */
  const list = ({ seasons, next }) => [
    seasons.length > 0 || next ? rows(seasons) : none,
    pager.view(next),
  ];
  const add = addLink("seasons", t("seasons.add"));
  return () => [
    heading(
      menu("screen.seasons"),
      when(admin, () => add),
    ),
    when(address.get("saved"), (name) => notice("good", t("saved", { name }))),
    loaded(operator.watch("/v1/seasons", pager.at({ limit: 20 })), list, t),
  ];
}
