// The ways to change a range of a term. Each has its fields, and says first whom it affects.

import { orNull, path } from "../../lib/api.js";
import { formatDay, weekdayOf, WEEKDAYS } from "../../lib/calendar.js";
import { clockOf, endOf, isComing } from "../../room/rooms.js";
import { policyChanges, policyDraft } from "../../staff/policy/draft.js";
import { policyEditor } from "../../staff/policy/editor.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, when } from "../../ui/draw.js";
import { checkField, selectField, textField } from "../../ui/fields.js";
import { notice } from "../../ui/widgets.js";
import { NAME } from "../programme/parts.js";
import { bookingsIn, slotsHolding } from "./affected.js";
import { t } from "./messages.js";
import { dateOf, hoursField, readSlots, spansOf, weekHours } from "./slots.js";
import {
  fieldGrid,
  hoursFields,
  priceFields,
  priceMembers,
  pricesOf,
  RULE_GROUPS,
  warningLines,
} from "./term-fields.js";

/** @import { Showing } from "../../lib/types.js" */
/** @import { News } from "../../ui/action.js" */
/** @import { Draft } from "../../ui/fields.js" */
/**
 * @typedef {object} Edit
 * @property {import("../../lib/api.js").Api} api
 * @property {string} room
 * @property {Showing[]} slots the first of the range, or the nearest; at least one
 * @property {Draft} draft has the range as `from` and `to`
 * @property {Draft} typed what the manager has touched. Only that is sent, so a colleague's change stays.
 * @property {() => void} done
 */
/**
 * @typedef {object} Change
 * @property {(slots: Showing[]) => Draft} defaults
 * @property {(edit: Edit) => unknown} fields
 * @property {(edit: Edit) => Promise<News>} send
 */

const COUNTS = ["cancelled", "added", "reopened", "updated"];

/** @param {Draft} range */
const rangeText = ({ from, to }) => [...new Set([from, to])].map(formatDay).join(" – ");

/** @type {(edit: Edit, fields: Draft, isLost?: (slot: Showing) => boolean) => Promise<News>} */
async function update({ api, room, draft: { from, to }, done }, fields, isLost = () => false) {
  const given = Object.entries(fields).filter(
    ([, value]) => value === true || Object.keys(value || "").length > 0,
  );
  if (given.length === 0) return { tone: "info", content: t("unchanged") };
  /** @param {boolean} dry */
  const send = (dry) =>
    api.post(
      path`/v1/rooms/${room}/slots`,
      { from, to, ...Object.fromEntries(given), dry_run: dry },
      "PATCH",
    );
  const plan = await send(true);
  const count = plan.bookings_losing_time;
  const counts = COUNTS.filter((key) => plan[key] > 0)
    .map((key) => t(`count.${key}`, { count: plan[key] }))
    .join(" ");
  const notes = [
    when(
      plan.left_closed,
      () => html`<p class="small">${t("count.left_closed", { count: plan.left_closed })}</p>`,
    ),
    warningLines(plan.warnings?.filter((/** @type {string} */ text) => !text.includes("--reopen"))),
  ];
  if (!counts) return { tone: "info", content: [t("unchanged"), notes] };
  const losers =
    count > 0 &&
    (await bookingsIn(api, (await readSlots(api, room, from, to)).filter(isLost), { count }));
  const body = html`<p><b>${rangeText({ from, to })}</b><br />${counts}</p>
    ${losers ? [notice("warn", t("losing", { count })), losers] : html`<p>${t("losing.none")}</p>`}
    ${notes}`;
  if (!(await confirmDialog(t("change.question"), body, t("change.yes")))) return;
  // The answer to a resend counts nothing, so the counts are the dry run's.
  const more = (await send(false)).bookings_losing_time - count;
  done();
  return more > 0 ? { tone: "warn", content: t("losing.more", { count: more }) } : t("changed");
}

/** @param {Showing[]} slots those that have ended never change */
const sampleOf = (slots) => slots.find((slot) => isComing(slot)) ?? slots[0];

/** @param {Showing[]} slots */
const categoriesOf = (slots) => sampleOf(slots).prices.map(({ category }) => category);

/** @type {(edit: Edit) => Promise<News>} */
async function block({ api, room, draft: { from, to, seats: text, lift }, done }) {
  const seats = text
    .split(/[,，、;]/)
    .map((/** @type {string} */ id) => id.trim())
    .filter(Boolean);
  const request = { room, from, to, seats };
  // Without when_free it changes nothing if a booking holds one of the desks.
  let reply = await orNull(
    api.post(lift ? "/v1/blocks/lift" : "/v1/blocks", request),
    "seat_taken",
  );
  if (!reply) {
    const slots = await slotsHolding(room, await readSlots(api, room, from, to), seats);
    const body = [html`<p>${t("desks.held.help")}</p>`, await bookingsIn(api, slots, { seats })];
    if (!(await confirmDialog(t("desks.held"), body, t("desks.yes")))) return;
    reply = await api.post("/v1/blocks", { ...request, when_free: true });
  }
  done();
  const words = t(lift ? "desks.lifted" : "desks.blocked", {
    seats: seats.join(", "),
    range: rangeText({ from, to }),
  });
  return reply.changed ? words : { tone: "info", content: t("unchanged") };
}

/** @type {Record<string, Change>} */
export const CHANGES = {
  hours: {
    defaults: weekHours,
    fields: ({ draft }) => [hoursFields(draft), checkField(t("reopen"), draft, "reopen")],
    send(edit) {
      const { draft, typed } = edit;
      const days = WEEKDAYS.filter((day) => draft.reopen || day in typed);
      const hours = hoursField(draft, days);
      /** @param {Showing} slot */
      function isLost(slot) {
        const day = weekdayOf(dateOf(slot));
        const [start, end] = [clockOf(slot.starts_at, slot.zone), endOf(slot.ends_at, slot.zone)];
        return day in typed || (draft.reopen && draft[day])
          ? !spansOf(draft[day]).some(([opens, closes]) => opens <= start && end <= closes)
          : false;
      }
      const closed = WEEKDAYS.filter((day) => typed[day] === "");
      return update(edit, { hours, closed, reopen: draft.reopen && hours.length > 0 }, isLost);
    },
  },
  close: {
    defaults: () => ({}),
    fields: () => html`<p class="small muted">${t("close.help")}</p>`,
    send: (edit) => update(edit, { closed: [`${edit.draft.from}..${edit.draft.to}`] }, () => true),
  },
  rules: {
    defaults(slots) {
      const { title, prices, policy, zone } = sampleOf(slots);
      return { title, ...priceMembers(prices), ...policyDraft(policy, zone) };
    },
    fields: ({ draft, slots }) => [
      fieldGrid(
        textField(t("title"), draft, "title", NAME),
        priceFields(draft, categoriesOf(slots), slots[0].currency),
      ),
      policyEditor(draft, RULE_GROUPS),
    ],
    send(edit) {
      const { draft, typed, slots } = edit;
      const prices = pricesOf(
        draft,
        categoriesOf(slots).filter((category) => `price.${category}` in typed),
      );
      return update(edit, {
        title: typed.title?.trim(),
        prices,
        settings: policyChanges(sampleOf(slots).policy, draft, slots[0].zone),
      });
    },
  },
  desks: {
    defaults: () => ({ lift: "" }),
    fields: ({ draft }) =>
      fieldGrid(
        textField(t("desks"), draft, "seats", { ...NAME, placeholder: "A-1, A-2" }),
        selectField(t("desks.what"), draft, "lift", [
          ["", t("desks.block")],
          ["lift", t("desks.lift")],
        ]),
      ),
    send: block,
  },
};
