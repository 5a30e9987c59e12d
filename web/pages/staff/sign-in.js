// The frame of the staff's pages, which asks for a token until it has a good one.

import { refused } from "../lib/api.js";
import { Action } from "../ui/action.js";
import { focusOn, html, nothing } from "../ui/draw.js";
import { textField } from "../ui/fields.js";
import { startPage, waitingPage } from "../ui/page.js";
import { remote } from "../ui/remote.js";
import { notice } from "../ui/widgets.js";
import { t } from "./messages.js";
import { openOperator, savedToken, saveToken, signedOutBecause } from "./operator.js";

/** @import { Page } from "../ui/page.js" */
/** @import { Operator, Role } from "./operator.js" */

/** @type {{href: string, role: Role}[]} */
const PAGES = [
  { href: "/admin", role: "read" },
  { href: "/counter", role: "sales" },
  { href: "/scan", role: "door" },
];

const operatorOf = remote(openOperator, { everyMs: Infinity });
const draft = { token: "" };
const signingIn = new Action({ t });

async function signIn() {
  const token = draft.token.trim();
  await openOperator(token);
  draft.token = "";
  saveToken(token);
}

/**
 * @param {string} warning
 * @returns {Page}
 */
function signInPage(warning) {
  if (document.activeElement === document.body) focusOn(".sign-in input");
  const secret = { type: "password", required: true, autocomplete: "current-password" };
  const fields = html`<h1>${t("signIn.title")}</h1>
    ${warning ? notice("bad", t(warning)) : nothing}
    <p class="muted small">${t("signIn.help")}</p>
    ${textField(t("token"), draft, "token", secret)}`;
  const main = signingIn.form(fields, t("signIn"), signIn, { classes: "card stack sign-in" });
  return { title: t("signIn.title"), main };
}

/**
 * @param {Role} role the least that the page needs
 * @param {(operator: Operator) => (features: Record<string, boolean>) => Page} open makes the view
 *   and its state, afresh for each operator
 */
export function startStaffPage(role, open) {
  /** @type {WeakMap<Operator, ReturnType<typeof open>>} */
  const views = new WeakMap();
  const tools = html`<button type="button" @click=${() => saveToken(null)}>
    ${t("signOut")}
  </button>`;
  /** @param {Record<string, boolean>} features */
  function view(features) {
    const token = savedToken();
    if (!token) return signInPage(signedOutBecause && `signIn.${signedOutBecause}`);
    const { value: operator, error } = operatorOf(token);
    if (refused(error, "unauthorized", "forbidden")) return signInPage("signIn.refused");
    if (!operator) return waitingPage({ error });
    const offered = PAGES.filter((page) => operator.may(page.role));
    const links = offered.map(({ href }) => ({ href, label: t(`page.${href.slice(1)}`) }));
    if (!operator.may(role)) return { ...signInPage("refusal.forbidden"), links, tools };
    const own = views.get(operator) ?? open(operator);
    views.set(operator, own);
    return { links, tools, ...own(features) };
  }
  startPage(view, { links: [] });
}
