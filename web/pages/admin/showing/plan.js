// Another plan or hall for a showing. A dry run says what would happen, and which orders are in the way.

import { path, refused } from "../../lib/api.js";
import { explain } from "../../lib/refusals.js";
import { loadLayout } from "../../seatmap/layout.js";
import { amountOf, moneyField, suggestField } from "../../staff/fields.js";
import { venuesOf } from "../../staff/venues.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, nothing, repeat, when } from "../../ui/draw.js";
import { selectField, textField } from "../../ui/fields.js";
import { remote } from "../../ui/remote.js";
import { loaded, notice } from "../../ui/widgets.js";
import { dryRuns } from "../programme/dry-run.js";
import { planPicture } from "../programme/plan-picture.js";
import { nameClash } from "./edit.js";
import { holderList } from "./holders.js";
import { t } from "./move-messages.js";
import { readShowing } from "./reading.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { News } from "../../ui/action.js" */
/** @import { Verdict } from "../programme/dry-run.js" */
/** @import { Managed } from "./reading.js" */
/** @typedef {import("../programme/halls.js").Plan & {plan_id: number}} Plan */

/** More are asked for as these are answered. */
const MOST_UNANSWERED = 30;

/**
 * Leaves in `moves` the places that have an answer, and those that are still in the way.
 * @param {Record<string, string>} moves
 * @param {Verdict<unknown>} verdict
 */
function askFor(moves, { result, refusal }) {
  if (!result && refusal?.status !== "seat_taken") return moves;
  const { seats = [], area } = refusal?.facts ?? {};
  const places = [...seats.slice(0, MOST_UNANSWERED), ...(area ? [area] : [])];
  for (const place in moves) if (!moves[place] && !places.includes(place)) delete moves[place];
  for (const place of places) moves[place] ??= "";
  return moves;
}

const pictureOf = remote(
  async (/** @type {Plan} */ plan) => planPicture(await loadLayout(plan.plan_id), plan),
  { everyMs: Infinity, dispose: (picture) => picture.close() },
);

/**
 * @param {Operator} operator
 * @param {(order: string) => void} moveOrder
 */
export function planTab(operator, moveOrder) {
  const draft = { plan: "", hall: "" };
  /** @type {Record<string, string>} */
  const prices = {};
  /** @type {Map<string, Record<string, string>>} by the two plans: each held place's new name */
  const answers = new Map();
  /** @type {unknown} */
  let standing;
  const action = new Action({ t, about: () => [draft, prices, [...answers], standing] });

  /** @type {(name: string, request: object) => Promise<any>} */
  const send = (name, request) =>
    operator.api
      .post(path`/v1/showings/${name}`, request, "PATCH")
      .catch((error) => nameClash(operator, error));
  const check = dryRuns(
    (/** @type {[string, object]} */ [name, request]) => send(name, { ...request, dry_run: true }),
    { everyMs: 5000 },
  );

  /** @type {(showing: Managed, plan: Plan | undefined, request: any) => Promise<News>} */
  async function change(showing, plan, request) {
    const { sold, locked } = await send(showing.name, { ...request, dry_run: true });
    const lines = [
      t("affected", { sold, locked }),
      t("plan.keeps"),
      request.moves?.length && t("plan.renames", { count: request.moves.length }),
    ];
    const body = lines.map((line) => when(line, () => html`<p>${line}</p>`));
    if (!(await confirmDialog(t("plan.title"), body, t("plan.yes")))) return;
    await send(showing.name, request).catch(async (error) => {
      // The resend after a lost reply names seats that the first sending took away.
      const now = refused(error, "wrong_state") && (await readShowing(operator, showing.name));
      if (!now || now.plan_id !== plan?.plan_id) throw error;
    });
    Object.assign(draft, { plan: "", hall: "" });
    answers.clear();
    return t("plan.changed");
  }

  /** @type {(showing: Managed, verdict: Verdict<any>) => unknown} */
  function verdictView({ name }, { result, refusal }) {
    const match = result?.plan_match;
    if (result) return notice("good", match ? t("plan.fits", match) : t("hall.fits"));
    if (!refusal) return nothing;
    if (refusal.status !== "seat_taken") return notice("bad", explain(refusal, { t }));
    const seats = refusal.facts.seats?.slice(0, MOST_UNANSWERED) ?? [];
    const holders = () =>
      loaded(
        operator.watch("/v1/orders", { showing: name, seats, limit: MOST_UNANSWERED }),
        (page) => holderList(page.orders, name, moveOrder),
      );
    const count = refusal.facts.orders?.length ?? 0;
    return [notice("warn", t("plan.inTheWay", { count })), when(seats.length, holders)];
  }

  /** @type {(showing: Managed, plans: Plan[]) => unknown} */
  function view(showing, plans) {
    const others = plans.filter(({ plan_id: id }) => id !== showing.plan_id);
    const plan = others.find(({ name }) => name === draft.plan);
    const pair = `${showing.plan_id} ${plan?.plan_id}`;
    const moves = answers.get(pair) ?? {};
    const unpriced = (plan?.categories ?? []).filter(
      (name) => !showing.prices.some(({ category }) => category === name),
    );
    const withPlan = plan && {
      plan: plan.name,
      prices: unpriced.map((category) => ({ category, amount: amountOf(prices[category] || "0") })),
      moves: Object.entries(moves)
        .filter(([, to]) => to.trim())
        .map(([from, to]) => ({ old_id: from, new_id: to.trim() })),
    };
    const request = { hall: draft.hall.trim() || undefined, ...withPlan };
    const verdict = plan || request.hall ? check([showing.name, request]) : null;
    if (verdict?.value) answers.set(pair, askFor(moves, verdict.value));

    const choices = /** @type {[string, string][]} */ ([
      ["", t("plan.keep", { name: showing.plan })],
      ...others.map(({ name }) => [name, name === showing.plan ? t("plan.newer", { name }) : name]),
    ]);
    const halls = venuesOf(operator).value?.find(({ venue }) => venue === showing.venue)?.halls;
    const hallNames = halls?.map(({ hall }) => hall) ?? [];
    const fields = html`<p class="small muted">${t("plan.help")}</p>
      <div class="grid">
        ${selectField(t("plan"), draft, "plan", choices, { required: !request.hall })}
        ${suggestField(t("plan.hall"), draft, "hall", hallNames, {
          hint: t("plan.hall.help", { hall: showing.hall }),
        })}
        ${unpriced.map((name) => moneyField(t("priceOf", { name }), prices, name, showing.currency))}
      </div>
      ${when(plan, (chosen) => loaded(pictureOf(chosen), (picture) => picture.view(), t))}
      <div class="grid short-fields">
        ${repeat(
          Object.keys(moves),
          (place) => place,
          (place) => textField(t("goesTo", { place }), moves, place),
        )}
      </div>
      ${when(verdict, (reading) => loaded(reading, (value) => verdictView(showing, value), t))}`;
    return action.form(fields, t("plan.save"), () => change(showing, plan, request), {
      classes: "card stack showing-form",
    });
  }

  return (/** @type {Managed} */ showing) => {
    standing = [showing.plan_id, showing.hall];
    const listed = operator.watch("/v1/plans", { limit: 1000 });
    return loaded(listed, ({ plans }) => view(showing, plans), t);
  };
}
