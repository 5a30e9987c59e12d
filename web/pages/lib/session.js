// Who the buyer is: whoever the shop's login says in `#token=JWT`, or else a guest. Each of the
// buyer's pages imports this, so that any of them takes a token.

import { apiWithToken, gatewayFeatures, Problem, publicApi, refused } from "./api.js";
import { browserStore, tabStore } from "./store.js";

/** @import { Api } from "./api.js" */

/** @param {string} token */
function buyerNamedIn(token) {
  try {
    return JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"))).sub;
  } catch {
    return null;
  }
}

/**
 * A login ends with the tab, for the sake of shared computers. A guest's token is the only way to
 * their tickets, so it stays.
 * @returns {boolean} whether the address had a token
 */
function takeFromAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  const last = tabStore.get("login");
  // The last buyer's choice, and any order of theirs that is in doubt, are not the next one's.
  if (last && buyerNamedIn(last) !== buyerNamedIn(token)) tabStore.clear();
  tabStore.set("login", token);
  const from = /^https?:/.test(document.referrer) ? new URL(document.referrer).origin : "";
  browserStore.set("loginSite", (from !== location.origin && from) || loginSite() || "");
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

/** @returns {string | null} where this browser last signed in: "" if unknown, null if it never has */
export const loginSite = () => browserStore.get("loginSite");

takeFromAddress();
// A link that differs only in its fragment loads no new page, and this one shows the last buyer's.
addEventListener("hashchange", () => takeFromAddress() && location.reload());

/** @returns {string | null} */
export const knownToken = () => tabStore.get("login") ?? browserStore.get("guest");

/** False for a visitor who can have no orders yet. */
export const hasSession = () => knownToken() !== null;

export const isGuest = () => tabStore.get("login") === null;

/** Whether the visitor may have orders that this tab cannot see, since a new tab has no login. */
export const mayHaveLostLogin = () => isGuest() && loginSite() !== null;

/** Only at the guest's own wish: a refusal may pass, and their tickets go with the token. */
export const forgetGuest = () => browserStore.set("guest", null);

/** @type {Promise<unknown> | undefined} */
let becomingGuest;

async function becomeGuest() {
  if (!(await gatewayFeatures()).guests) throw new Problem("unauthorized", 401);
  const { token } = await publicApi.post("/v1/guests");
  // Another tab may have been quicker, and may have orders by now.
  if (!browserStore.get("guest")) browserStore.set("guest", token);
}

/** @param {(api: Api) => Promise<any>} call */
async function asOwner(call) {
  const [token, limit] = [knownToken(), isGuest() ? "guest" : "login"];
  try {
    return await call(apiWithToken(token));
  } catch (error) {
    // So that the refusal is worded for the kind of token.
    if (token && refused(error, "unauthorized")) error.facts.limit = limit;
    throw error;
  }
}

/** @param {(api: Api) => Promise<any>} call */
async function asBuyer(call) {
  if (!hasSession()) {
    await (becomingGuest ??= becomeGuest().finally(() => (becomingGuest = undefined)));
  }
  return asOwner(call);
}

/**
 * @param {typeof asOwner} as
 * @returns {Api}
 */
const apiOf = (as) => ({
  get: (route, query) => as((api) => api.get(route, query)),
  post: (route, body, method) => as((api) => api.post(route, body, method)),
});

/** Makes a visitor without a session a guest. */
export const buyerApi = apiOf(asBuyer);

/** For an order that exists. A new guest would not own it, so none is made. */
export const ownerApi = apiOf(asOwner);

/**
 * The buyer's orders, oldest first, and the showings that they name.
 * @param {{state?: string, showing?: string}} [filter]
 */
export async function readOwnOrders(filter = {}) {
  /** @type {import("./types.js").Order[]} */
  const orders = [];
  /** @type {import("./types.js").ShowingBrief[]} */
  const showings = [];
  for (let after = hasSession() ? "" : null; after !== null;) {
    const page = await ownerApi.get("/v1/orders", { ...filter, limit: 1000, after });
    orders.push(...page.orders);
    showings.push(...(page.showings ?? []));
    after = page.next || null;
  }
  return { orders, showings };
}
