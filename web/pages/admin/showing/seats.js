// A showing's seats: blocks, allocations, the prices of single seats, and the sizes of its areas.

import { path } from "../../lib/api.js";
import { amountOf, moneyField } from "../../staff/fields.js";
import { Action } from "../../ui/action.js";
import { html, when } from "../../ui/draw.js";
import { textField } from "../../ui/fields.js";
import { button } from "../../ui/widgets.js";
import { allocationsCard } from "./allocations.js";
import { blockControls, someOf } from "./blocks.js";
import { changedIn, Edit } from "./edit.js";
import { SeatChoice } from "./seat-choice.js";
import { t } from "./seat-messages.js";

/** @import { MapCounts } from "../../lib/types.js" */
/** @import { Operator } from "../../staff/operator.js" */
/** @import { News } from "../../ui/action.js" */
/** @import { Managed } from "./reading.js" */

/** @type {(operator: Operator, showing: Managed, changes: object) => Promise<unknown>} */
const update = ({ api }, { name }, changes) =>
  api.post(path`/v1/showings/${name}`, changes, "PATCH");

/** @type {(operator: Operator, choice: SeatChoice) => (showing: Managed) => unknown} */
function seatPricesCard(operator, choice) {
  const draft = { amount: "" };
  const action = new Action({ t, about: () => [draft, choice.text] });

  /** @type {(showing: Managed) => Promise<News>} */
  async function save(showing) {
    const [seats, amount] = [choice.checked(), draft.amount ? amountOf(draft.amount) : null];
    if (seats.length === 0) return { tone: "bad", content: t("chooseFirst") };
    await update(operator, showing, { seat_prices: [{ seats, amount }] });
    return t(amount ? "ownPrice.set" : "ownPrice.removed");
  }

  return (showing) => {
    const options = { required: false, hint: t("ownPrice.help", { count: showing.priced_seats }) };
    const fields = html`<h2>${t("ownPrice")}</h2>
      ${moneyField(t("ownPrice.field"), draft, "amount", showing.currency, options)}`;
    return action.form(fields, t("ownPrice.save"), () => save(showing), { classes: "card stack" });
  };
}

/** @type {(operator: Operator) => (showing: Managed, areas: MapCounts["areas"]) => unknown} */
function areasCard(operator) {
  const edit = new Edit((/** @type {MapCounts["areas"]} */ areas) =>
    Object.fromEntries(areas.map(({ name, capacity }) => [name, String(capacity)])),
  );
  const action = new Action({ t, about: () => edit.draft });

  /** @param {Managed} showing */
  async function save(showing) {
    const changed = changedIn(edit.make(edit.before), edit.draft);
    const capacities = changed.map(([area, size]) => ({ area, capacity: Number(size) }));
    if (capacities.length > 0) await update(operator, showing, { capacities });
    edit.saved();
    return t("areas.saved");
  }

  return (showing, areas) => {
    const draft = edit.follow(areas);
    const sizes = areas.map(({ name, sold, locked }) => {
      const hint = t("areas.held", { count: sold + locked });
      const options = { type: "number", min: sold + locked, required: true, hint };
      return textField(t("placesIn", { name }), draft, name, options);
    });
    const fields = [html`<h2>${t("areas")}</h2>`, sizes];
    return action.form(fields, t("areas.save"), () => save(showing), { classes: "card stack" });
  };
}

/** @param {Operator} operator */
export function seatsTab(operator) {
  const choice = new SeatChoice();
  const [blocks, allocations, prices] = [blockControls, allocationsCard, seatPricesCard].map(
    (part) => part(operator, choice),
  );
  const sizes = areasCard(operator);
  /** @param {string[]} seats the map shows them only as held */
  const pending = (seats) =>
    html`<p class="row small">
      ${t("whenFree", { seats: someOf(seats) })}
      ${button(t("whenFree.choose"), () => choice.show(seats), "small")}
    </p>`;
  return (/** @type {Managed} */ showing) => {
    const map = choice.mapView(showing);
    const areas = choice.map?.counts.areas ?? [];
    const later = operator.watch(path`/v1/showings/${showing.name}/allocations`).value?.when_free;
    return html`<div class="beside-map">
      <section class="card stack">
        ${map} ${blocks(showing)} ${when(later?.length, () => pending(later))}
      </section>
      <div class="stack">
        ${allocations(showing)} ${when(choice.map?.layout.count, () => prices(showing))}
        ${when(areas.length, () => sizes(showing, areas))}
      </div>
    </div>`;
  };
}
