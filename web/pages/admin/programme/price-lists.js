// The list of price lists.

import { money } from "../../staff/money.js";
import { Pager } from "../../staff/pager.js";
import { table } from "../../staff/table.js";
import { html } from "../../ui/draw.js";
import { loaded } from "../../ui/widgets.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";
import { emptyList, listHeading } from "./parts.js";
import { priceListForm } from "./price-list-form.js";

/** @import { PriceList } from "./price-list-form.js" */

/**
 * @param {PriceList} list
 * @param {[name: string, amount: string][]} lines
 */
const amounts = ({ currency }, lines) =>
  lines.length === 0
    ? "–"
    : html`<div>
        ${lines.map(([name, amount]) => html`<div>${name} <b>${money(amount, currency)}</b></div>`)}
      </div>`;

/** @param {PriceList} list */
const prices = (list) =>
  amounts(
    list,
    list.prices.map(({ category, amount }) => [category || t("anySeat"), amount]),
  );

/** @param {PriceList} list */
const types = (list) =>
  amounts(
    list,
    list.types.map(({ type, category, amount }) => {
      const staff = list.staff_types.includes(type) && t("staffOnly");
      return [[type, category, staff].filter(Boolean).join(" · "), amount];
    }),
  );

/** @param {PriceList} list */
function fees(list) {
  /** @type {(per: "ticket" | "order") => [string, string][]} */
  const lines = (per) =>
    list[`${per}_fees`].map(({ label, amount }) => [`${label} · ${t(`per.${per}`)}`, amount]);
  return amounts(list, [...lines("ticket"), ...lines("order")]);
}

/** @type {import("../screens.js").Screen} */
export function open(operator, address) {
  const admin = operator.may("admin");
  if (admin && (address.has("add") || address.has("edit")))
    return priceListForm(operator, address.get("edit"), address.get("venue") ?? "");

  const pager = new Pager();
  /** @param {PriceList} list */
  const tools = ({ name, venue }) =>
    html`<a class="button small" href=${linkTo("prices", { edit: name, venue })}
      >${t(venue || operator.venues.length === 0 ? "edit" : "adapt")}</a
    >`;
  /** @param {PriceList[]} lists */
  const rows = (lists) =>
    table(lists, ({ name, venue }) => JSON.stringify([name, venue]), [
      { label: t("name"), cell: ({ name }) => html`<b>${name}</b>` },
      { label: t("venue"), cell: ({ venue }) => venue || t("allVenues") },
      { label: t("prices"), cell: prices },
      { label: t("types"), cell: types },
      { label: t("fees"), cell: fees },
      ...(admin ? [{ label: t("actions"), unlabelled: true, cell: tools }] : []),
    ]);
  /** @param {{price_lists: PriceList[], next: string}} page */
  const list = ({ price_lists: lists, next }) => [
    lists.length > 0 || next ? rows(lists) : emptyList("prices"),
    pager.view(next),
  ];
  return () => [
    listHeading(operator, "prices", address.get("saved")),
    loaded(operator.watch("/v1/price-lists", pager.at({ limit: 50 })), list, t),
  ];
}
