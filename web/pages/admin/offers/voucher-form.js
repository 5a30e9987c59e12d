// A new voucher, or a batch of codes that cannot be guessed.

import { path } from "../../lib/api.js";
import { saveCsv } from "../../staff/download.js";
import {
  amountOf,
  currencyField,
  moneyField,
  suggestField,
  timeField,
} from "../../staff/fields.js";
import { venueField, venuesOf, zoneOf } from "../../staff/venues.js";
import { Action } from "../../ui/action.js";
import { html, when } from "../../ui/draw.js";
import { checkField, selectField, textField } from "../../ui/fields.js";
import { button, emptyCard } from "../../ui/widgets.js";
import { backLink, heading } from "../programme/parts.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";
import { showingsField } from "./showing-list.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { News } from "../../ui/action.js" */
/** @import { Managed } from "../showing/reading.js" */

/** The reply has them all, and must come within a request's time. */
const MOST_CODES = 100_000;
/** Nothing that a spreadsheet would take for a formula or another column. */
const PREFIX = "[\\p{L}\\p{N}][\\p{L}\\p{N} \\-]*";
const COUNT = { type: "number", min: 1 };

/** @type {(key: string, values: string[]) => [string, string][]} */
const choices = (key, values) => values.map((value) => [value, t(`${key}.${value}`)]);

/** @type {(prefix: string, codes: string[]) => unknown} */
function batchCard(prefix, codes) {
  const csv = `\uFEFF${["code", ...codes].join("\r\n")}\r\n`;
  const save = () => saveCsv(csv, prefix || "vouchers");
  const more = html`<p class="muted">${t("batch.help")}</p>
    <p><code>${codes[0]}</code></p>
    ${button(t("download"), save, "primary")}`;
  return emptyCard("check", t("batch.made", { count: codes.length }), more);
}

/**
 * @param {Operator} operator
 * @param {Managed | null} showing one that it is for
 * @param {string} allocation one that it opens
 */
export function voucherForm(operator, showing, allocation) {
  const draft = {
    ...{ kind: "one", code: "", prefix: "", count: "100", uses: "", perBuyer: "" },
    ...{ off: allocation ? "nothing" : "share", share: "", amount: "", currency: "" },
    ...{ scope: showing ? "some" : "all", venue: operator.venues[0] ?? "" },
    ...{ from: "", until: "", presale: false, allocation },
  };
  /** @type {Managed[]} */
  const chosen = showing ? [showing] : [];
  const chooser = showingsField(operator, chosen);
  const action = new Action({ t, about: () => [draft, chosen.length] });
  /** @type {unknown} */
  let batch = null;

  /** Its showings, and the zone and currency that are theirs or else its venue's. */
  function scope() {
    const showings = draft.scope === "some" ? chosen : [];
    const venues = venuesOf(operator).value ?? [];
    const halls = venues.flatMap((one) =>
      (draft.venue || one.venue) === one.venue ? one.halls : [],
    );
    const currencies = new Set((showings.length ? showings : halls).map((one) => one.currency));
    const only = currencies.size === 1 ? [...currencies][0] : "";
    return { showings, only, zone: showings[0]?.zone ?? zoneOf(operator, draft.venue) };
  }

  /** @type {(scoped: ReturnType<typeof scope>) => Promise<News>} */
  async function save({ showings, only, zone }) {
    if (draft.scope === "some" && showings.length === 0)
      return { tone: "bad", content: t("chooseShowings") };
    const terms = {
      ...(showings.length > 0
        ? { showings: showings.map(({ name }) => name) }
        : { venue: draft.venue || null }),
      ...(draft.off === "share" && { off: `${amountOf(draft.share)}%` }),
      ...(draft.off === "amount" && {
        off: amountOf(draft.amount),
        currency: only || draft.currency.toUpperCase(),
      }),
      allocation: draft.allocation.trim() || null,
      presale: draft.presale,
      uses: Number(draft.uses) || null,
      uses_per_buyer: Number(draft.perBuyer) || null,
      from_at: draft.from || null,
      until_at: draft.until || null,
      zone,
    };
    if (draft.kind === "one") {
      const { code } = await operator.api.post(
        path`/v1/vouchers/${draft.code.trim()}`,
        terms,
        "PUT",
      );
      location.hash = linkTo("vouchers", { saved: code });
      return;
    }
    const prefix = draft.prefix.trim();
    const request = { ...terms, count: Number(draft.count), prefix: prefix || null };
    const { codes } = await action.once(request, (id) =>
      operator.api.post("/v1/vouchers", { ...request, batch: id }),
    );
    batch = batchCard(prefix, codes);
  }

  /** @param {ReturnType<typeof scope>} scoped */
  function fields({ showings, only, zone }) {
    const isOne = draft.kind === "one";
    const codeFields = isOne
      ? textField(t("code"), draft, "code", {
          required: true,
          pattern: ".*[\\p{L}\\p{N}].*",
          hint: t("code.help"),
        })
      : [
          textField(t("count"), draft, "count", { ...COUNT, max: MOST_CODES, required: true }),
          textField(t("prefix"), draft, "prefix", { pattern: PREFIX, hint: t("prefix.help") }),
        ];
    const amountFields = () => [
      moneyField(t("amountOff"), draft, "amount", only),
      when(!only, () => currencyField(draft)),
    ];
    const shareRules = {
      required: true,
      inputmode: "decimal",
      pattern: "100|\\d\\d?([.,]\\d\\d?)?",
    };
    const allocations = showings.flatMap((one) => one.allocations?.map(({ name }) => name) ?? []);
    return html`<div class="grid short-fields">
        ${selectField(t("kind"), draft, "kind", choices("kind", ["one", "many"]))} ${codeFields}
      </div>
      <h2>${t("gives")}</h2>
      <div class="grid short-fields">
        ${selectField(t("off"), draft, "off", choices("off", ["share", "amount", "nothing"]))}
        ${when(draft.off === "share", () => textField(t("shareOff"), draft, "share", shareRules))}
        ${when(draft.off === "amount", amountFields)}
        ${suggestField(t("allocation"), draft, "allocation", [...new Set(allocations)], {
          hint: t("allocation.help"),
        })}
      </div>
      ${checkField(t("presale"), draft, "presale")}
      <h2>${t("limits")}</h2>
      <div class="grid short-fields">
        ${textField(t("uses"), draft, "uses", { ...COUNT, placeholder: isOne ? t("any") : "1" })}
        ${textField(t("perBuyer"), draft, "perBuyer", { ...COUNT, placeholder: t("any") })}
        ${timeField(t("from"), draft, "from", zone)} ${timeField(t("until"), draft, "until", zone)}
        ${selectField(t("scope"), draft, "scope", choices("scope", ["all", "some"]))}
        ${when(draft.scope === "all", () => venueField(operator, draft, { all: operator.venues.length === 0 }))}
      </div>
      ${when(draft.scope === "some", chooser)}`;
  }

  return () => {
    const scoped = scope();
    const form = () =>
      action.form(fields(scoped), t(`make.${draft.kind}`), () => save(scoped), {
        classes: "card stack showing-form",
      });
    return [heading(t("vouchers.add"), backLink("vouchers")), batch ?? form()];
  };
}
