// The list of vouchers, with their uses.

import { path, serverNow } from "../../lib/api.js";
import { formatDateTime, formatNumber } from "../../lib/i18n.js";
import { money } from "../../staff/money.js";
import { Pager } from "../../staff/pager.js";
import { table } from "../../staff/table.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, when } from "../../ui/draw.js";
import { textField } from "../../ui/fields.js";
import { remote } from "../../ui/remote.js";
import { badge, emptyCard, loaded, notice } from "../../ui/widgets.js";
import { t as menu } from "../messages.js";
import { addLink, heading } from "../programme/parts.js";
import { readShowing } from "../showing/reading.js";
import { t } from "./messages.js";
import { namedShowings } from "./showing-list.js";
import { voucherForm } from "./voucher-form.js";

/** @import { Operator } from "../../staff/operator.js" */
/**
 * @typedef {object} Voucher
 * @property {string} code
 * @property {string} venue
 * @property {string[]} showings
 * @property {number} off_share in hundredths of a percent
 * @property {string} off_amount
 * @property {string} currency
 * @property {string} [allocation]
 * @property {boolean} presale
 * @property {number} uses
 * @property {number} uses_per_buyer
 * @property {number} used
 * @property {boolean} revoked
 * @property {string | null} from_at
 * @property {string | null} until_at
 */

/** @param {unknown[]} all those that are falsy are left out */
const lines = (...all) =>
  html`<div class="cell-lines">
    ${all.map((line) => when(line, () => html`<span>${line}</span>`))}
  </div>`;

/** @param {Voucher} voucher */
const gives = ({ off_share: share, off_amount: amount, currency, allocation, presale }) =>
  lines(
    share > 0 && t("gives.share", { percent: share / 100 }),
    Number(amount) > 0 && t("gives.amount", { amount: money(amount, currency) }),
    allocation && t("gives.allocation", { name: allocation }),
    presale && t("gives.presale"),
  );

/** @param {Voucher} voucher */
const usesOf = ({ used, uses, uses_per_buyer: count }) =>
  lines(
    uses ? t("usedOf", { used, uses }) : formatNumber(used),
    count && t("eachBuyer", { count }),
  );

/** @param {Voucher} voucher */
function stateOf({ revoked, used, uses, from_at: from, until_at: until }) {
  if (revoked) return badge("bad", t("voucher.revoked"));
  if (until && Date.parse(until) <= serverNow()) return badge("", t("voucher.over"));
  if (uses && used >= uses) return badge("", t("voucher.usedUp"));
  if (from && Date.parse(from) > serverNow()) return badge("info", t("voucher.coming"));
  return badge("good", t("voucher.valid"));
}

/** @type {(operator: Operator, address: URLSearchParams) => () => unknown} */
function addition(operator, address) {
  const name = address.get("showing");
  const allocation = address.get("allocation") ?? "";
  const form = remote(
    async () => voucherForm(operator, name ? await readShowing(operator, name) : null, allocation),
    { everyMs: Infinity },
  );
  return () => loaded(form(), (view) => view(), t);
}

/** @type {import("../screens.js").Screen} */
export function open(operator, address) {
  if (address.has("add")) return addition(operator, address);
  const saved = address.get("saved");
  const [search, pager, named] = [{ prefix: saved ?? "" }, new Pager(), namedShowings(operator)];
  const action = new Action({ t, about: () => search });
  if (saved) action.say("good", t("saved", { name: saved }));

  /** @param {Voucher} voucher */
  async function revoke({ code }) {
    const { used } = await operator.api.get(path`/v1/vouchers/${code}`);
    const body = t("revoke.body", { count: used });
    if (!(await confirmDialog(t("revoke.title", { code }), body, t("revoke.yes")))) return;
    await operator.api.post(path`/v1/vouchers/${code}/revoke`);
    return t("revoked", { code });
  }

  /** @param {Voucher} voucher */
  function times({ from_at: from, until_at: until, ...voucher }) {
    const zone = named.zone(voucher);
    return lines(
      from && t("fromTime", { time: formatDateTime(from, zone) }),
      until ? t("untilTime", { time: formatDateTime(until, zone) }) : t("noEnd"),
    );
  }
  /** @param {Voucher} voucher */
  const revokeButton = (voucher) =>
    when(!voucher.revoked, () =>
      action.button(t("revoke"), () => revoke(voucher), { classes: "small", name: voucher.code }),
    );
  /** @param {Voucher[]} vouchers */
  const rows = (vouchers) =>
    table(vouchers, ({ code }) => code, [
      { label: t("code"), cell: ({ code }) => html`<code class="voucher-code">${code}</code>` },
      { label: t("gives"), cell: gives },
      {
        label: t("scope"),
        cell: ({ showings, venue }) =>
          showings.length ? named.links(showings) : venue || t("allVenues"),
      },
      { label: t("when"), cell: times },
      { label: t("used"), cell: usesOf },
      { label: t("state"), cell: stateOf },
      { label: t("actions"), unlabelled: true, cell: revokeButton },
    ]);
  const none = () =>
    search.prefix
      ? notice("info", t("vouchers.noMatch"))
      : emptyCard("ticket", t("vouchers.none"), html`<p class="muted">${t("vouchers.about")}</p>`);
  /** @param {{vouchers: Voucher[], next: string}} page */
  const list = ({ vouchers, next }) => [
    vouchers.length > 0 || next ? rows(vouchers) : none(),
    pager.view(next),
  ];
  const add = addLink("vouchers", t("vouchers.add"));

  return () => {
    const query = pager.at({ prefix: search.prefix.trim(), limit: 20 });
    return html`${heading(menu("screen.vouchers"), add)}
      <div class="row filters" role="search">
        ${textField(t("vouchers.search"), search, "prefix", { type: "search" })}
      </div>
      ${action.notice()} ${loaded(operator.watch("/v1/vouchers", query), list, t)}`;
  };
}
