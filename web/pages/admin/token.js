// The operator's token, which lasts as long as the tab. Import this before lib/page.js, which would
// take a `#token=` for a buyer's login.

import { tabStore } from "../lib/store.js";

/** @returns {string | null} */
export const savedToken = () => tabStore.get("operator");

/** @param {string | null} token */
export const saveToken = (token) => tabStore.set("operator", token);

/** Moves a token from the address into the tab's store, and tells if there was one. */
function takeFromAddress() {
  const token = /^#token=(.+)$/.exec(location.hash)?.[1];
  if (!token) return false;
  // A plus sign in a secret is no space.
  saveToken(new URLSearchParams(`token=${token.replaceAll("+", "%2B")}`).get("token"));
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

takeFromAddress();
// A link that is pasted over the open dashboard loads no new page.
addEventListener("hashchange", () => takeFromAddress() && location.reload());
