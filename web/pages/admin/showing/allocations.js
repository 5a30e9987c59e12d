// Seats and places that are set aside for those who have a voucher for them.

import { localTime } from "../../lib/calendar.js";
import { formatDateTime } from "../../lib/i18n.js";
import { timeField } from "../../staff/fields.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { focusOn, html, repeat } from "../../ui/draw.js";
import { checkField, textField } from "../../ui/fields.js";
import { button } from "../../ui/widgets.js";
import { linkTo } from "../screens.js";
import { mayLeaveAllocations } from "./blocks.js";
import { changedIn } from "./edit.js";
import { readAllocations } from "./reading.js";
import { t } from "./seat-messages.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { News } from "../../ui/action.js" */
/** @import { Allocation, Managed, WholeAllocation } from "./reading.js" */
/** @import { SeatChoice } from "./seat-choice.js" */

/** @type {(zone: string, before?: WholeAllocation) => Record<string, any>} */
function draftOf(zone, before) {
  const places = Object.fromEntries(
    before?.areas.map((one) => [one.name, `${one.capacity}`]) ?? [],
  );
  return {
    before,
    name: before?.name ?? "",
    opens: before?.opens_at ? localTime(before.opens_at, zone) : "",
    closes: before?.closes_at ? localTime(before.closes_at, zone) : "",
    thenPublic: before?.then_public ?? false,
    places,
    oldPlaces: { ...places },
  };
}

/**
 * @param {Operator} operator
 * @param {SeatChoice} choice
 */
export function allocationsCard(operator, choice) {
  /** @type {ReturnType<typeof draftOf> | null} */
  let draft = null;
  /** @type {unknown} */
  let standing;
  const action = new Action({ t, about: () => [draft, standing] });

  /** @type {(showing: Managed, before?: WholeAllocation) => void} */
  function edit({ zone }, before) {
    draft = draftOf(zone, before);
    focusOn(".allocations form input");
  }

  /** @type {(showing: Managed, draft: Record<string, any>) => Promise<News>} */
  async function save(showing, { name: typed, before, opens, closes, thenPublic, ...areas }) {
    const [name, seats] = [before?.name ?? typed.trim(), choice.checked()];
    const places = changedIn(areas.oldPlaces, areas.places);
    const added = places.filter(([, count]) => Number(count) > 0);
    if (!before && seats.length + added.length === 0)
      return { tone: "bad", content: t("allocation.empty") };
    if (!(await mayLeaveAllocations(operator, showing, seats, "allocate", name))) return;
    const target = { showings: [showing.name], allocation: name };
    const times = { opens_at: opens || null, closes_at: closes || null, zone: showing.zone };
    const parts = [
      ...(seats.length > 0 ? [{ seats }] : []),
      ...added.map(([area, count]) => ({ area, quantity: Number(count) })),
    ];
    for (const part of parts.length > 0 ? parts : [{}]) {
      const request = { ...target, ...times, ...part, then_public: thenPublic };
      await operator.api.post("/v1/blocks", request);
    }
    for (const [area] of places.filter((place) => before && !added.includes(place)))
      await operator.api.post("/v1/blocks/lift", { ...target, area });
    choice.set([]);
    draft = null;
    return t("allocation.saved", { name });
  }

  /** @type {(showing: Managed, allocation: Allocation) => Promise<News>} */
  async function end(showing, { name, free, sold, locked }) {
    const body = t("allocation.end.body", { free, held: sold + locked });
    if (!(await confirmDialog(t("allocation.end.title", { name }), body, t("allocation.end.yes"))))
      return;
    await operator.api.post("/v1/blocks/lift", { showings: [showing.name], allocation: name });
    draft = null;
    return t("allocation.ended", { name });
  }

  /** @type {(showing: Managed, draft: Record<string, any>) => unknown} */
  function form(showing, own) {
    const { before, places } = own;
    const fields = [
      before
        ? html`<h3>${before.name}</h3>`
        : textField(t("allocation.name"), own, "name", { required: true, pattern: ".*\\S.*" }),
      html`<p class="small">${t("allocation.chosen", { count: choice.ids.length })}</p>`,
      choice.map?.layout.areas.map(({ name }) =>
        textField(t("placesIn", { name }), places, name, { type: "number", min: 0 }),
      ),
      // A time that has been set can be changed, but not removed.
      timeField(t("allocation.opens"), own, "opens", showing.zone, {
        required: Boolean(before?.opens_at),
      }),
      timeField(t("allocation.closes"), own, "closes", showing.zone, {
        required: Boolean(before?.closes_at) || own.thenPublic,
      }),
      checkField(t("allocation.thenPublic"), own, "thenPublic"),
    ];
    return action.form(fields, t("allocation.save"), () => save(showing, own), {
      beside: button(t("close"), () => (draft = null), "quiet"),
    });
  }

  /** @type {(showing: Managed, allocation: Allocation) => unknown} */
  function entry(showing, allocation) {
    const { name, capacity, free, sold, opens_at: opens, closes_at: closes } = allocation;
    /** @type {(label: string, use: (whole: WholeAllocation) => void) => unknown} */
    const tool = (label, use) =>
      action.button(
        label,
        async () => {
          const all = await readAllocations(operator, showing);
          all.filter((one) => one.name === name).forEach(use);
        },
        { classes: "small", name: label + name },
      );
    const facts = [
      t("allocation.counts", { capacity, free, sold }),
      opens && t("allocation.from", { time: formatDateTime(opens, showing.zone) }),
      closes && t("allocation.until", { time: formatDateTime(closes, showing.zone) }),
      allocation.then_public && t("allocation.goesPublic"),
    ];
    const voucher = linkTo("vouchers", { add: "1", showing: showing.name, allocation: name });
    return html`<div class="stack tight allocation" role="group" aria-label=${name}>
      <h3>${name}</h3>
      <p class="small muted">${facts.filter(Boolean).join(" · ")}</p>
      <div class="row">
        ${tool(t("allocation.show"), ({ seats }) => choice.show(seats))}
        ${tool(t("allocation.edit"), (whole) => edit(showing, whole))}
        <a class="button small" href=${voucher}>${t("allocation.voucher")}</a>
        ${action.button(t("allocation.end"), () => end(showing, allocation), {
          classes: "small danger",
          name,
        })}
      </div>
    </div>`;
  }

  /** @param {Managed} showing */
  return (showing) => {
    const all = showing.allocations ?? [];
    standing = all.map(({ name, capacity }) => [name, capacity]);
    const add = html`${action.notice()}
      <p>${button(t("allocation.add"), () => edit(showing), "small")}</p>`;
    return html`<section class="card stack allocations">
      <h2>${t("allocations")}</h2>
      <p class="small muted">${t("allocations.help")}</p>
      ${repeat(
        all,
        ({ name }) => name,
        (one) => entry(showing, one),
      )}
      ${draft ? form(showing, draft) : add}
    </section>`;
  };
}
