// The waiting list for places that come back, and the offer that it makes.

import { orNull, path, serverNow } from "../lib/api.js";
import { buyerApi, hasSession } from "../lib/session.js";
import { loadLayout } from "../seatmap/layout.js";
import { labelOf } from "../seatmap/prices.js";
import { Action } from "../ui/action.js";
import { confirmDialog } from "../ui/dialog.js";
import { html, nothing, redraw, when } from "../ui/draw.js";
import { selectField, textField } from "../ui/fields.js";
import { remote } from "../ui/remote.js";
import { countdown, loaded, notice } from "../ui/widgets.js";
import { t } from "./messages.js";
import { asked, host, orderLimit } from "./sale.js";

/** @import { Layout } from "../seatmap/layout.js" */
/** @import { Sale } from "./sale.js" */
/**
 * @typedef {object} Entry
 * @property {string} state
 * @property {number} quantity
 * @property {number} ahead
 * @property {string} order
 * @property {string} expires_at
 */

const ROUTE = path`/v1/showings/${asked.showing}/waitlist`;

/** @param {Entry | null | undefined} entry */
const isOnList = (entry) => entry?.state === "waiting" || entry?.state === "offered";

const entryOf = remote(
  /** @returns {Promise<Entry | null>} */
  async () => (hasSession() ? orNull(buyerApi.get(`${ROUTE}/place`), "not_in_queue") : null),
  { everyMs: (entry) => (isOnList(entry) ? 10_000 : 300_000) },
);
const layoutOf = remote(loadLayout, { everyMs: Infinity });
const action = new Action({ about: () => [entryOf().value?.state, draft] });
const draft = { quantity: "2", wish: "" };
let isUnfolded = false;

/** @param {Sale} sale */
const hasList = ({ policy }) => parseInt(policy.offer_time) > 0 && !asked.season && !asked.exchange;

async function leave() {
  if (await confirmDialog(t("list.leave"), t("list.leave.why"), t("list.leave.yes")))
    await buyerApi.post(`${ROUTE}/leave`);
}

/** @param {Sale} sale */
export function waitlistNotice(sale) {
  const entry = hasList(sale) ? entryOf().value : null;
  if (!entry || entry.state === "bought") return nothing;
  const { state, quantity: count, ahead, order, expires_at: deadline } = entry;
  const leaveButton = action.button(t("list.leave"), leave, { classes: "small" });
  if (state === "waiting") {
    const text = html`<p><b>${t("list.waiting", { count })}</b> ${t("list.ahead", { ahead })}</p>
      <div class="row">${leaveButton}${action.notice()}</div>`;
    return notice("info", html`<div class="stack tight">${text}</div>`);
  }
  if (state === "lapsed" || Date.parse(deadline) <= serverNow())
    return notice("info", t("list.lapsed"));
  const offer = html`<div class="stack tight">
    <p>
      <b>${t("list.offered", { count })}</b> <span aria-live="off">${countdown(deadline)}</span>
    </p>
    <div class="row">
      <a class="button small primary" href=${host.orderLink(order)}>${t("list.seeOffer")}</a>
      ${leaveButton}${action.notice()}
    </div>
  </div>`;
  return notice("good", offer);
}

/** @type {(sale: Sale, layout: Layout) => unknown} */
function form(sale, layout) {
  const categories = layout.seatCategories.length > 1 ? layout.seatCategories : [];
  /** @type {(wish: object, label: string) => [string, string]} */
  const option = (wish, label) => [JSON.stringify(wish), label];
  const wishes = [
    ...(layout.count > 0 ? [option({}, t("list.anySeats"))] : []),
    ...categories.map((category) => option({ category }, labelOf(category, sale))),
    ...layout.areas.map(({ name }) => option({ area: name }, labelOf(name, sale))),
  ];
  if (!wishes.some(([wish]) => wish === draft.wish)) draft.wish = wishes[0][0];
  async function join() {
    const wish = { ...JSON.parse(draft.wish), quantity: Number(draft.quantity) };
    const send = (/** @type {string} */ change) =>
      buyerApi.post(`${ROUTE}/place`, { ...wish, change });
    if (!(await orNull(action.once(wish, send), "wrong_state"))) return t("list.needless");
    scrollTo(0, 0);
  }
  const limits = { type: "number", required: true, min: 1, max: Math.min(orderLimit(sale), 64) };
  const fields = html`<p class="small muted">${t("list.why")}</p>
    <div class="best-fields">
      ${textField(t("list.quantity"), draft, "quantity", limits)}
      ${selectField(t("list.wish"), draft, "wish", wishes)}
    </div>`;
  return action.form(fields, t("list.join"), join);
}

/**
 * @param {Sale} sale
 * @param {boolean} isOpen whether it starts unfolded
 */
export function waitlistForm(sale, isOpen) {
  if (!hasList(sale) || isOnList(entryOf().value)) return nothing;
  /** @param {{target: HTMLDetailsElement}} event */
  const fold = ({ target }) => {
    isUnfolded = target.open;
    redraw();
  };
  // A stadium's plan is large, and those in its queue do not have it.
  const content = () => loaded(layoutOf(sale.plan_id), (layout) => form(sale, layout));
  return html`<details class="card waitlist" ?open=${isOpen} @toggle=${fold}>
    <summary>${t("list.title")}</summary>
    ${when(isUnfolded, content)}
  </details>`;
}
