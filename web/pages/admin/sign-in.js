// Finds out who the operator is, by asking for a token if need be.

import { apiWithToken, Problem, refused } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { outcomeLine } from "../lib/outcome.js";
import { field } from "../lib/widgets.js";
import { t } from "./messages.js";
import { savedToken, saveToken } from "./token.js";

/** @import { Api } from "../lib/api.js" */
/** @typedef {{api: Api, may: (role: "door" | "sales" | "admin") => boolean}} Operator */

const ROLES = ["read", "door", "sales", "admin"];

/**
 * A token that is withdrawn later leads back to the form.
 * @param {string} token
 * @returns {Api}
 */
function watchedApi(token) {
  const api = apiWithToken(token);
  /** @param {unknown} error */
  function signInAgain(error) {
    if (error instanceof Problem && error.http === 401) location.reload();
    throw error;
  }
  return {
    get: (route, query) => api.get(route, query).catch(signInAgain),
    post: (route, body, method) => api.post(route, body, method).catch(signInAgain),
  };
}

/**
 * @param {string} token
 * @returns {Promise<Operator>}
 */
async function check(token) {
  // A header cannot carry other characters, and the failure would look like a lost connection.
  const session = /^[ -~]+$/.test(token) ? await apiWithToken(token).get("/v1/session") : null;
  if (session?.kind !== "staff") throw new Problem("unauthorized", 401);
  const rank = ROLES.indexOf(session.role);
  return { api: watchedApi(token), may: (role) => rank >= ROLES.indexOf(role) };
}

/**
 * @param {HTMLElement} main holds the form for as long as one is needed
 * @returns {Promise<Operator>}
 */
export async function signIn(main) {
  const outcome = outcomeLine(t);
  const saved = savedToken();
  try {
    if (saved) return await check(saved);
  } catch (error) {
    if (!refused(error, "unauthorized", "forbidden")) throw error;
    saveToken(null);
    outcome.report(error);
  }

  const input = h("input", { type: "password", required: true, autocomplete: "current-password" });
  return new Promise((resolve) => {
    async function submit() {
      const token = input.value.trim();
      const operator = await check(token);
      saveToken(token);
      resolve(operator);
    }
    const form = h(
      "form.card.stack.sign-in",
      { onsubmit: () => outcome.attempt(submit) },
      h("h1", t("signIn.title")),
      h("p.muted.small", t("signIn.help")),
      field(t("token"), input),
      outcome.element,
      h("button.button.primary", t("signIn")),
    );
    fill(main, form);
    input.focus();
  });
}
