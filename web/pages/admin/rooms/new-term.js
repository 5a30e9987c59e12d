// The form that makes a room, or the next term of one.

import { path } from "../../lib/api.js";
import { addDays, daysBetween, WEEKDAYS } from "../../lib/calendar.js";
import { currencyField, suggestField, zoneField } from "../../staff/fields.js";
import { policyEditor } from "../../staff/policy/editor.js";
import { venuesOf } from "../../staff/venues.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, when } from "../../ui/draw.js";
import { selectField, textField } from "../../ui/fields.js";
import { emptyCard, loaded } from "../../ui/widgets.js";
import { heading, NAME } from "../programme/parts.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";
import { allRooms } from "./room-list.js";
import { hoursField, slotReader } from "./slots.js";
import { termDraft } from "./term-draft.js";
import {
  closureFields,
  explainTerm,
  fieldGrid,
  hoursFields,
  part,
  priceFields,
  pricesOf,
  rangeFields,
  RULE_GROUPS,
  warningLines,
} from "./term-fields.js";

/** @import { Showing } from "../../lib/types.js" */
/** @import { Room } from "../../room/rooms.js" */
/** @import { Operator } from "../../staff/operator.js" */
/** @import { Draft } from "../../ui/fields.js" */
/** @import { Plan } from "./term-draft.js" */

const MOST_DAYS = 366;

/** @type {(operator: Operator, name: string | null) => () => unknown} the name is that of a room that exists */
export function termForm(operator, name) {
  /** @type {[Draft, Draft, Draft[]]} */
  const [typed, typedRules, closures] = [{}, {}, []];
  /** After a lost reply, the room of this name is the form's own work. */
  let agreed = name;
  const slotsOf = slotReader(operator.api);
  const action = new Action({ explain: explainTerm, about: () => [typed, typedRules, closures] });

  /** @type {(draft: Draft, categories: string[], settings: Draft, rooms: Room[]) => Promise<import("../../ui/action.js").News>} */
  async function create(draft, categories, settings, rooms) {
    const [room, days] = [draft.room.trim(), daysBetween(draft.from, draft.to) + 1];
    const hours = hoursField(draft, WEEKDAYS);
    if (hours.length === 0) return { tone: "bad", content: t("hours.none") };
    if (days > MOST_DAYS) return { tone: "bad", content: t("tooLong", { count: MOST_DAYS }) };
    const known = rooms.find((one) => one.room === room);
    if (
      known &&
      room !== agreed &&
      !(await confirmDialog(t("exists", { room }), t("exists.help"), t("term.add")))
    )
      return;
    agreed = room;
    const { warnings } = await operator.api.post(path`/v1/rooms/${room}/slots`, {
      title: draft.title.trim(),
      venue: draft.venue.trim(),
      plan: draft.plan,
      zone: draft.zone,
      from: draft.from,
      days,
      hours,
      every: `${draft.every}m`,
      ahead: draft.ahead ? `${draft.ahead}d` : undefined,
      closed: closures.map(({ first, last }) => (last ? `${first}..${last}` : first)),
      // Days that were closed at the end of the last term are no longer a part of it.
      reopen: !known || draft.from > known.last_date,
      currency: draft.currency.toUpperCase(),
      prices: pricesOf(draft, categories),
      settings,
    });
    const link = linkTo("terms", { room, week: draft.from });
    if (!warnings?.length) return void (location.hash = link);
    return {
      tone: "warn",
      content: html`<a href=${link}>${t("madeWithWarnings")}</a>${warningLines(warnings)}`,
    };
  }

  /** @type {(plans: Plan[], rooms: Room[], room?: Room, slots?: Showing[]) => unknown} */
  function form(plans, rooms, room, slots = []) {
    const { draft, rules, settings, plan } = termDraft(operator, {
      typed,
      typedRules,
      plans,
      room,
      slots,
    });
    const names = (venuesOf(operator).value ?? []).map((one) => one.venue);
    const fields = [
      part(
        t("room"),
        fieldGrid(
          textField(t("title"), draft, "title", NAME),
          when(!room, () => [
            textField(t("name"), draft, "room", {
              required: true,
              pattern: "[^\\/]+",
              hint: t("name.help"),
            }),
            operator.venues.length > 0
              ? selectField(
                  t("venue"),
                  draft,
                  "venue",
                  operator.venues.map((one) => [one, one]),
                )
              : suggestField(t("venue"), draft, "venue", names, NAME),
            zoneField(draft),
          ]),
          selectField(
            t("plan"),
            draft,
            "plan",
            plans.map((one) => [one.name, one.name]),
          ),
        ),
      ),
      part(t("term"), [
        fieldGrid(
          rangeFields(draft, ""),
          textField(t("every"), draft, "every", { type: "number", required: true, min: 5 }),
          textField(t("ahead"), draft, "ahead", { type: "number", min: 1, hint: t("ahead.help") }),
        ),
        closureFields(closures),
      ]),
      part(t("change.hours"), hoursFields(draft)),
      part(t("change.rules"), [
        fieldGrid(priceFields(draft, plan.categories, draft.currency), currencyField(draft)),
        policyEditor(rules, room ? RULE_GROUPS : RULE_GROUPS.slice(0, 2)),
      ]),
    ];
    const save = () => create(draft, plan.categories, settings, rooms);
    return action.form(fields, t(room ? "term.add" : "room.create"), save, {
      classes: "card stack loose",
    });
  }

  /** @type {(plans: Plan[], rooms: Room[]) => unknown} */
  function view(plans, rooms) {
    const addPlan = html`<a class="button primary" href=${linkTo("halls", { add: "1" })}
      >${t("plan.add")}</a
    >`;
    if (plans.length === 0) return emptyCard("book", t("plan.none"), addPlan);
    const room = rooms.find((one) => one.room === name);
    if (!room) return form(plans, rooms);
    const lastWeeks = slotsOf(room.room, addDays(room.last_date, -13), room.last_date);
    return [
      html`<p class="muted">${t("term.help")}</p>`,
      loaded(lastWeeks, (slots) => form(plans, rooms, room, slots), t),
    ];
  }

  const back = html`<a class="button quiet" href=${linkTo("terms", name ? { room: name } : {})}
    >${t("back")}</a
  >`;
  return () => [
    heading(name ? t("term.next", { room: name }) : t("room.add"), back),
    loaded(
      operator.watch("/v1/plans", { limit: 1000 }),
      ({ plans }) => loaded(allRooms(operator), (rooms) => view(plans, rooms), t),
      t,
    ),
  ];
}
