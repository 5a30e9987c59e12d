// All that has happened to an order, for its buyer or for staff. Its styles are in history.css.

import { formatDateTime, formatList, formatMoney } from "../lib/i18n.js";
import { placeList } from "../lib/places.js";
import { html, when } from "../ui/draw.js";
import { badge } from "../ui/widgets.js";
import { t } from "./history-messages.js";

/** @import { Entry, Placed, ShowingBrief, WholeOrder } from "../lib/types.js" */
/**
 * @typedef {object} Options
 * @property {typeof formatMoney} [money]
 * @property {(order: string) => string | null} [linkTo] the address of another order's page
 */

/**
 * The server may know values that these pages do not.
 * @param {string} group
 * @param {string} [value]
 */
const wordFor = (group, value = "") => t.or(`${group}.${value}`, value.replaceAll("_", " "));

/** @param {string} [reason] why money is due back */
export const refundReason = (reason) => wordFor("reason", reason);

/** @param {string} [reason] an order's `end_reason` */
export const endReason = (reason) => wordFor("end", reason);

/** @param {Entry} entry */
export const refundBadge = ({ refund_state: state }) =>
  when(state && state !== "nothing", () =>
    badge(state === "due" ? "warn" : "good", t(`refund.${state}`)),
  );

/**
 * Names the places, each with its showing's time if the order has several.
 * @param {Placed[]} tickets
 * @param {ShowingBrief[]} showings
 */
export function ticketNames(tickets, showings) {
  if (showings.length < 2) return placeList(tickets);
  const names = showings.flatMap(({ name, starts_at: starts, zone }) => {
    const there = tickets.filter(({ showing }) => showing === name);
    return there.length > 0 ? `${formatDateTime(starts, zone)} · ${placeList(there)}` : [];
  });
  return formatList(names);
}

/**
 * What happened, in a few words.
 * @param {Entry} entry
 * @param {typeof formatMoney} [money]
 */
export function entryTitle(entry, money = formatMoney) {
  const { kind, amount = "0", currency = "" } = entry;
  if (kind === "ended" && entry.end_reason) return endReason(entry.end_reason);
  if (kind === "made" && entry.other_order)
    return t(entry.by_transfer ? "kind.made.transfer" : "kind.made.exchange");
  if (kind === "refunded" && Number(amount) === 0) return t("kind.refunded.nothing");
  if (!(`kind.${kind}` in t.catalogue)) return wordFor("kind", kind);
  return t(`kind.${kind}`, { amount: money(amount, currency) });
}

/**
 * The rest of what is known of it.
 * @param {Entry} entry
 * @param {ShowingBrief[]} showings
 * @param {typeof formatMoney} [money]
 */
export function entryDetails(entry, showings, money = formatMoney) {
  const [old, fresh] = [entry.tickets, entry.new_tickets].map((tickets = []) =>
    ticketNames(tickets, showings),
  );
  const facts = /** @type {const} */ (["to", "gate", "till", "by"]);
  const details = [
    refundReason(entry.reason),
    old && fresh ? t("change", { old, new: fresh }) : old || fresh,
    Number(entry.kept) > 0 && t("kept", { amount: money(entry.kept ?? "", entry.currency ?? "") }),
    entry.to_payer && t("toPayer"),
    entry.provider,
    wordFor("method", entry.method),
    entry.payment,
    ...facts.map((fact) => entry[fact] && t(`fact.${fact}`, { value: entry[fact] })),
  ];
  return details.filter(Boolean).join(" · ");
}

/**
 * @param {WholeOrder} order as `GET /v1/orders/{order}` gives it
 * @param {Options} [options]
 */
export function historyView({ history, history_cut: isCut, showings }, { money, linkTo } = {}) {
  /** @param {Entry} entry */
  const line = (entry) =>
    html`<li>
      <time class="muted">${when(entry.at, (at) => formatDateTime(at, showings[0]?.zone))}</time>
      <div>
        <b>${entryTitle(entry, money)}</b> ${refundBadge(entry)}
        ${when(entry.undone, () => badge("", t("undone")))}
        <p class="muted">
          ${entryDetails(entry, showings, money)}
          ${when(
            entry.other_order && linkTo?.(entry.other_order),
            (href) => html`<a href=${href}>${t("otherOrder")}</a>`,
          )}
        </p>
      </div>
    </li>`;
  return html`${when(isCut, () => html`<p class="small muted">${t("cut")}</p>`)}
    <ol class="history">
      ${history.map(line)}
    </ol>`;
}
