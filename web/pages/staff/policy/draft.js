// A policy while it is edited, and the settings that it makes.

import { localTime } from "../../lib/calendar.js";

/** @typedef {Record<string, string>} Policy as the server writes it; "none" is off */
/** @typedef {Record<string, string>} PolicyDraft each key's value, and its unit under `KEY.unit` */
/**
 * @typedef {object} Rule
 * @property {"duration" | "count" | "allowance" | "time" | string[]} kind a list has the choices
 * @property {boolean} [required] it cannot be off
 * @property {string} [unit] the one first offered
 */

/** @type {Record<string, Rule>} */
const { minutes, hours, count, allowance } = {
  minutes: { kind: "duration", unit: "m" },
  hours: { kind: "duration", unit: "h" },
  count: { kind: "count" },
  allowance: { kind: "allowance" },
};
const needed = { ...minutes, required: true };

/** @type {Record<string, Record<string, Rule>>} every key, in its group */
export const GROUPS = {
  paying: {
    lock_time: needed,
    pay_time: needed,
    max_lock_time: needed,
    remind_before: minutes,
    late_payment: { kind: ["retake", "refund"] },
  },
  limits: {
    seats_per_order: { ...count, required: true },
    seats_per_buyer: allowance,
    seats_per_device: allowance,
    seats_per_identity: allowance,
    seats_per_address: allowance,
    limit_scope: { kind: ["showing", "group"] },
    single_gaps: { kind: ["allow", "refuse"] },
  },
  demand: {
    admit_per_second: count,
    admit_time: needed,
    offer_time: minutes,
    locks_per_second: count,
    abandon_limit: count,
    abandon_pause: minutes,
  },
  returns: {
    refund_before: hours,
    refund_until: { kind: "time" },
    cancel_before: hours,
    transfer: { kind: ["staff", "buyer", "refuse"] },
  },
  door: { entry_before: hours, re_entry: { kind: ["refuse", "allow"] }, turnaround: minutes },
  visits: {
    check_in_before: minutes,
    check_in_after: minutes,
    check_in_by: { kind: ["anyone", "door"] },
    away_time: minutes,
    overlap: { kind: ["allow", "refuse"] },
    time_per_day: hours,
    no_show_limit: count,
    no_show_pause: hours,
  },
};

const RULES = Object.values(GROUPS).flatMap((group) => Object.entries(group));

/**
 * @param {Policy} policy a key that it lacks is left empty
 * @param {string} zone
 * @returns {PolicyDraft}
 */
export function policyDraft(policy, zone) {
  const members = RULES.flatMap(([key, { kind, unit = "" }]) => {
    const text = policy[key] === "none" ? "" : (policy[key] ?? "");
    if (kind === "time") return [[key, text && localTime(text, zone)]];
    if (Array.isArray(kind)) return [[key, text]];
    const [, amount = "", given = unit] = /^([\d.]+)(.*)$/.exec(text) ?? [];
    return [
      [key, amount],
      [`${key}.unit`, given],
    ];
  });
  return Object.fromEntries(members);
}

/** @type {(draft: PolicyDraft, key: string) => string} */
const settingOf = (draft, key) => (draft[key] ? draft[key] + (draft[`${key}.unit`] ?? "") : "none");

/**
 * A request's `settings`: only what the user has changed. Send the `zone` with them.
 * @param {Policy} before what the draft was made from
 * @param {PolicyDraft} draft
 * @param {string} zone
 */
export function policyChanges(before, draft, zone) {
  const old = policyDraft(before, zone);
  const changed = RULES.filter(([key]) => settingOf(old, key) !== settingOf(draft, key));
  return Object.fromEntries(changed.map(([key]) => [key, settingOf(draft, key)]));
}
