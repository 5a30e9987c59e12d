// Who the operator is. Their token lasts as long as the tab.

import { apiWithToken, Problem } from "../lib/api.js";
import { tabStore } from "../lib/store.js";
import { redraw } from "../ui/draw.js";
import { remote } from "../ui/remote.js";

/** @import { Api } from "../lib/api.js" */
/** @typedef {"read" | "door" | "sales" | "admin"} Role */
/** @typedef {Awaited<ReturnType<typeof openOperator>>} Operator */

const ROLES = ["read", "door", "sales", "admin"];

/** @type {"" | "withdrawn" | "withdrawn.change"} why the last token is gone, unless by choice */
export let signedOutBecause = "";

/** @returns {string | null} */
export const savedToken = () => tabStore.get("operator");

/** @param {string | null} token */
export function saveToken(token) {
  tabStore.set("operator", token);
  signedOutBecause = "";
  redraw();
}

/** Moves a token from the address into the tab's store. */
function takeFromAddress() {
  const token = /^#token=(.+)$/.exec(location.hash)?.[1];
  if (!token) return;
  // A plus sign in a secret is no space.
  saveToken(new URLSearchParams(`token=${token.replaceAll("+", "%2B")}`).get("token"));
  history.replaceState(null, "", location.pathname + location.search);
}

takeFromAddress();
// A link that is pasted over the open page loads no new one.
addEventListener("hashchange", takeFromAddress);

/**
 * Signs out once the server no longer takes the token.
 * @param {string} token
 * @returns {Api}
 */
function watchedApi(token) {
  const api = apiWithToken(token);
  /** @param {typeof signedOutBecause} reason */
  const signOut = (reason) => (/** @type {unknown} */ error) => {
    if (error instanceof Problem && error.http === 401) {
      if (savedToken() === token) saveToken(null);
      // That a change was not made matters more than a reading that failed beside it.
      if (!savedToken() && signedOutBecause.length < reason.length) signedOutBecause = reason;
    }
    throw error;
  };
  return {
    get: (route, query) => api.get(route, query).catch(signOut("withdrawn")),
    post: (route, body, method) => api.post(route, body, method).catch(signOut("withdrawn.change")),
  };
}

/**
 * Is refused as unauthorized unless the token is one of staff.
 * @param {string} token
 */
export async function openOperator(token) {
  // A header cannot carry other characters, and the failure would look like a lost connection.
  const session = /^[ -~]+$/.test(token) ? await apiWithToken(token).get("/v1/session") : null;
  if (session?.kind !== "staff") throw new Problem("unauthorized", 401);
  const api = watchedApi(token);
  return {
    api,
    /** For views: the answer of a GET, kept fresh. */
    watch: remote(api.get),
    /** @type {string[]} those that the token is for; none if it is for all */
    venues: session.venues ?? [],
    may: (/** @type {Role} */ role) => ROLES.indexOf(session.role) >= ROLES.indexOf(role),
  };
}
