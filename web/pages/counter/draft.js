// What the cashier has chosen, which outlives a reload, and the request that it stands for.

import { newId } from "../lib/api.js";
import { browserStore, tabStore } from "../lib/store.js";
import { afterDraws } from "../ui/draw.js";

/** @import { Showing } from "../lib/types.js" */
/** @typedef {{seat?: string, area?: string, type: string}} Pick with neither, it is a best seat */

/** Each walk-in is a buyer of their own, or they would share a voucher's uses for one buyer. */
const blank = () => ({
  buyer: `walk-in:${newId().slice(0, 8)}`,
  picks: /** @type {Pick[]} */ ([]),
  category: "",
  voucher: "",
  typedVoucher: "",
  received: "",
});

/** @type {ReturnType<typeof blank> & {date: string, showing: string, pickedIn: string}} */
export const draft = { date: "", showing: "", pickedIn: "", ...blank(), ...tabStore.get("sale") };

/** @type {{venue: string, till: string, printAlways: boolean}} this computer's, from day to day */
export const desk = { venue: "", till: "1", printAlways: false, ...browserStore.get("desk") };

let savedDesk = JSON.stringify(desk);
afterDraws(() => {
  tabStore.set("sale", draft);
  // Only a change is written, or two tabs would keep overwriting each other's.
  if (savedDesk !== JSON.stringify(desk)) browserStore.set("desk", desk);
  savedDesk = JSON.stringify(desk);
});

/** The showing stays, since the next customer most likely wants it too. */
export const nextCustomer = () => void Object.assign(draft, blank());

/**
 * In another showing or plan, the same names may be other places, so the picks go.
 * @param {Showing} showing
 */
export function adopt({ name, plan_id: plan }) {
  const pickedIn = JSON.stringify([name, plan]);
  if (draft.pickedIn !== pickedIn) Object.assign(draft, { pickedIn, picks: [], category: "" });
}

/** @param {Pick} pick */
export const isBest = ({ seat, area }) => !seat && !area;

/** @param {number} count */
export function chooseBest(count) {
  const before = draft.picks.filter(({ area }) => !area);
  const best = Array.from({ length: count }, (_, at) => ({ type: before[at]?.type ?? "" }));
  draft.picks = [...best, ...draft.picks.filter(({ area }) => area)];
}

/** @param {string[]} ids they replace any best seats */
export function chooseSeats(ids) {
  const seats = ids.map(
    (seat) => draft.picks.find((one) => one.seat === seat) ?? { seat, type: "" },
  );
  draft.picks = [...seats, ...draft.picks.filter(({ area }) => area)];
}

/**
 * The engine gives types to the first tickets, and puts best seats last.
 * @param {Showing} showing
 * @returns {object | null} null if the types cannot be put first
 */
export function requestFor({ name, plan_id: planId }) {
  const [best, named] = [draft.picks.filter(isBest), draft.picks.filter((one) => !isBest(one))];
  const hasType = (/** @type {Pick} */ { type }) => type !== "";
  if (best.some(hasType) && !named.every(hasType)) return null;
  const { buyer, category, voucher } = draft;
  /** @type {object[]} */
  const items = [...new Set([...named.filter(hasType), ...named])].map(({ seat, area }) =>
    seat ? { seats: [seat], plan_id: planId } : { area, quantity: 1 },
  );
  if (best.length > 0) items.push({ best: best.length, ...(category && { category }) });
  const types = [...named, ...best].filter(hasType).map(({ type }) => ({ type, count: 1 }));
  return {
    buyer,
    showings: [name],
    items,
    ...(types.length > 0 && { types }),
    ...(voucher && { voucher }),
  };
}
