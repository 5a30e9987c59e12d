// A showing as staff read it, and what its state still allows.

import { orNull, path } from "../../lib/api.js";

/** @import { Counts, Showing } from "../../lib/types.js" */
/** @import { Operator } from "../../staff/operator.js" */
/** @typedef {Counts & {name: string, opens_at: string | null, closes_at: string | null, then_public: boolean}} Allocation */
/** @typedef {Allocation & {seats: string[], areas: (Counts & {name: string})[]}} WholeAllocation */
/**
 * @typedef {object} StaffFields
 * @property {string} plan
 * @property {string} closes_at
 * @property {boolean} paused
 * @property {string | null} cancelled_at
 * @property {Allocation[]} [allocations] only for an admin
 */
/** @typedef {Showing & StaffFields} Managed */

/**
 * @param {Operator} operator
 * @param {string} name
 * @returns {Promise<Managed | null>} null if there is none that the token may see
 */
export async function readShowing({ api, venues }, name) {
  const request = api.get(path`/v1/showings/${name}`);
  const showing = await orNull(request, "unknown_showing", "invalid_request", "forbidden");
  return venues.length === 0 || venues.includes(showing?.venue) ? showing : null;
}

/**
 * They name every seat, so they are read only when those are needed.
 * @param {Operator} operator
 * @param {Managed} showing
 * @returns {Promise<WholeAllocation[]>}
 */
export const readAllocations = async ({ api }, { name }) =>
  (await api.get(path`/v1/showings/${name}/allocations`)).allocations;

/** @param {{state: string}} showing */
export const isArchived = ({ state }) => state.startsWith("archiv");

/** @param {{state: string}} showing */
export const isChangeable = (showing) => showing.state !== "cancelled" && !isArchived(showing);
