// What the order's page reads, and how often. Reading a lock also renews it. A closed or hidden page
// reads nothing, so the seats of a buyer who has gone come back after one lock_time.

import { path, publicApi, refused, serverNow } from "../lib/api.js";
import { ownerApi } from "../lib/session.js";
import { Action } from "../ui/action.js";
import { refresh, remote } from "../ui/remote.js";
import { hasTickets } from "./rules.js";
import { t } from "./words.js";

/** @import { Showing, Ticket, WholeOrder } from "../lib/types.js" */
/** @typedef {{name: string, kind: string, ways: string[]}} Provider */
/** @typedef {"open" | "processing" | "closed" | "paid" | "refund_due" | "refunded"} AttemptState */
/** @typedef {{attempt: string, state: AttemptState, amount: string, currency: string}} Attempt */
/** @typedef {{providers: Provider[], attempts: Attempt[]}} Paying */

const QUICK_MS = 2500;
const SLOW_MS = 20_000;
/** How long after its end an order is watched closely for a payment that comes late. */
const LATE_PAYMENT_MS = 120_000;

export const orderId = new URLSearchParams(location.search).get("order") ?? "";
export const orderRoute = path`/v1/orders/${orderId}`;

/** @type {WholeOrder | null} as it was last read */
let latest = null;
/** @type {string | undefined} those of its payments at the providers, as last read */
let attemptStates;

/** @param {WholeOrder | null} order a scan changes no version, and a renewal nothing else */
const standingOf = (order) =>
  JSON.stringify([
    order?.state,
    order?.tickets.length,
    order?.history.length,
    order?.history.at(-1),
  ]);

/** An action whose notice goes once anything more has happened to the order. */
export const orderAction = () => new Action({ about: () => standingOf(latest), t });

/** @param {WholeOrder} order */
function paceOf({ state, expires_at: expires, history }) {
  const leftMs = Date.parse(expires) - serverNow();
  // A third of the time that is left lets two renewals in a row be lost.
  if (state === "locked") return Math.max(500, Math.min(SLOW_MS, leftMs / 3));
  const sinceMs = serverNow() - Date.parse(history.at(-1)?.at ?? "");
  const mayComeLate = ["expired", "released"].includes(state) && sinceMs < LATE_PAYMENT_MS;
  return state === "awaiting_payment" || mayComeLate || leftMs < SLOW_MS ? QUICK_MS : SLOW_MS;
}

/** @returns {Promise<WholeOrder>} whose tickets have their codes */
async function readOrder() {
  /** @type {WholeOrder} */
  const order = await ownerApi.get(orderRoute);
  if (order.state === "locked" && !order.offer && !document.hidden) {
    // The next reading tells why a renewal was refused.
    const renewed = await ownerApi.post(`${orderRoute}/renew`).catch(() => order);
    return { ...order, expires_at: renewed.expires_at };
  }
  if (!hasTickets(order)) return order;
  const isSame = latest?.version === order.version && standingOf(latest) === standingOf(order);
  if (latest && isSame) return { ...order, tickets: latest.tickets };
  /** @type {{tickets: Ticket[]}} */
  const { tickets } = await ownerApi.get(`${orderRoute}/tickets`);
  return { ...order, tickets: tickets.map((one, at) => ({ ...one, fee: order.tickets[at]?.fee })) };
}

/** `loss` is the refusal by which the order can no longer be read; `order` is then as it last was. */
export const orderReading = remote(
  async () => {
    try {
      latest = await readOrder();
      return { order: latest, loss: null, everyMs: paceOf(latest) };
    } catch (error) {
      if (!refused(error, "unauthorized", "unknown_order", "invalid_request")) throw error;
      return { order: latest, loss: error, everyMs: SLOW_MS };
    }
  },
  { everyMs: ({ everyMs }) => everyMs },
);

/**
 * @param {Paying | undefined} paying
 * @param {AttemptState[]} states
 */
export const hasAttempt = (paying, ...states) =>
  Boolean(paying?.attempts.some(({ state }) => states.includes(state)));

/**
 * The order's payments at the providers. They are read apart from it, since an answer may wait for a
 * slow provider, and since they outlast an order that is forgotten.
 */
export const payingReading = remote(
  /** @returns {Promise<Paying & {everyMs: number}>} */
  async () => {
    const paying = await ownerApi.get(`${orderRoute}/pay`).catch((error) => {
      if (!refused(error, "unknown_order", "invalid_request")) throw error;
      return { providers: [], attempts: [] };
    });
    // A payment and its order change together, and a booking's order is read only now and then.
    const states = paying.attempts.map((/** @type {Attempt} */ { state }) => state).join();
    if (states !== (attemptStates ?? states)) queueMicrotask(refresh);
    attemptStates = states;
    const isBusy = latest?.state === "awaiting_payment" || hasAttempt(paying, "open", "processing");
    return { ...paying, everyMs: isBusy ? QUICK_MS : 3 * SLOW_MS };
  },
  { everyMs: ({ everyMs }) => everyMs },
);

/** With its policy and plan, which the order's own account of it lacks. */
export const showingReading = remote(
  /** @type {(name: string) => Promise<Showing>} */
  (name) => publicApi.get(path`/v1/showings/${name}`),
  { everyMs: 3 * SLOW_MS },
);
