// Showings from a spreadsheet that has a line for each.

import { withQuery } from "../../../lib/api.js";
import { html, when } from "../../../ui/draw.js";
import { FileChoice } from "../file-choice.js";
import { withDefaults } from "../parts.js";
import { t } from "./messages.js";
import { showingTerms, theOnly } from "./showing-terms.js";

/** @import { Desk, Source } from "./addition.js" */

const COLUMNS = ["production", "date", "time", "venue", "hall", "plan", "price_list", "ignore"];

/**
 * @param {Desk} desk
 * @returns {Source}
 */
export function programmeFile(desk) {
  const file = new FileChoice(COLUMNS);
  /** @type {Record<string, string>} */
  const typed = {};

  function read() {
    const terms = showingTerms(desk, typed);
    return { terms, draft: withDefaults(typed, { plan: theOnly(terms.plans) }) };
  }

  function fields() {
    const { terms, draft } = read();
    const defaults = () =>
      html`<h3>${t("import.defaults")}</h3>
        <div class="grid short-fields">
          ${terms.venueField()} ${terms.zoneField()} ${terms.planField(draft, "plan", false)}
          ${terms.saleFields()}
        </div>`;
    return [file.view(t("import.help")), when(file.source(), defaults)];
  }

  function request() {
    const [source, { terms, draft }] = [file.source(), read()];
    const defaults = { venue: terms.venue, zone: terms.zone, plan: draft.plan, ...terms.sale };
    return source && { ...source, query: { ...source.query, ...defaults } };
  }

  return {
    title: t("import"),
    fields,
    request,
    expected: () => [],
    place() {
      const { venue, zone } = read().terms;
      return { venue, zone };
    },
    send: ({ query }, dryRun) =>
      file.learnFrom(
        desk.operator.api.post(
          withQuery("/v1/programme", { ...query, dry_run: dryRun }),
          file.bytes,
        ),
      ),
  };
}
