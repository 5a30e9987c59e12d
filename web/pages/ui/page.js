// The frame around every page: header, language switch, dialog, and a last stop for errors.

import { gatewayFeatures } from "../lib/api.js";
import { language, switchLanguage } from "../lib/i18n.js";
import { t } from "../lib/messages.js";
import { explain } from "../lib/refusals.js";
import { dialogView } from "./dialog.js";
import { focusOn, html, mount, nothing, when } from "./draw.js";
import { remote } from "./remote.js";
import { button, emptyCard, loading } from "./widgets.js";

/** @import { Content } from "./draw.js" */
/** @typedef {{href: string, label: string}} Link */
/**
 * @typedef {object} Page
 * @property {string} title
 * @property {Content} main
 * @property {Content} [banner] goes in front of the curtain, under the header
 * @property {string} [classes] of the main part
 * @property {Link[]} [links] the header's, if not the buyer's
 * @property {Content} [tools] goes at the header's end
 * @property {boolean} [bare] leaves the header out
 */

const BUYER_LINKS = [
  { href: "/", label: t("showings") },
  { href: "/orders", label: t("orders") },
];

/** @param {Event} event the fragment may hold a page's own state, so the link must not change it */
function skip(event) {
  event.preventDefault();
  focusOn("main");
}

/** @param {Page} page */
const header = ({ links = BUYER_LINKS, tools = nothing }) =>
  html`<header class="site-header">
    <a class="skip-link" href="#content" @click=${skip}>${t("skip")}</a>
    <a class="brand" href="/">
      <img src="/icon.svg" alt="" width="28" height="28" /><span>Usher</span>
    </a>
    <nav aria-label=${t("navigation")}>
      ${links.map(
        ({ href, label }) =>
          html`<a href=${href} aria-current=${href === location.pathname ? "page" : nothing}
            >${label}</a
          >`,
      )}
    </nav>
    ${tools}
    <button type="button" lang=${language === "en" ? "zh-CN" : "en"} @click=${switchLanguage}>
      ${t("otherLanguage")}
    </button>
  </header>`;

/**
 * A page that says only why it cannot be shown.
 * @param {unknown} error
 * @returns {Page}
 */
export function failedPage(error) {
  const ways = html`<p>${explain(error)}</p>
    <div class="row">
      ${button(t("retry"), () => location.reload(), "primary")}
      <a class="button" href="/">${t("showings")}</a>
    </div>`;
  const main = html`<div class="narrow" role="alert">
    ${emptyCard("alert", t("failed"), ways)}
  </div>`;
  return { title: t("failed"), main };
}

/**
 * A page for a reading that has no value yet.
 * @param {{error: unknown}} reading
 * @returns {Page}
 */
export const waitingPage = ({ error }) =>
  error ? failedPage(error) : { title: t("loading"), main: loading() };

const featuresOf = remote(gatewayFeatures, { everyMs: Infinity });

/**
 * @param {(features: Record<string, boolean>) => Page} view first called once the clock is set
 * @param {Partial<Page>} [usual] what holds unless `view` says otherwise, and before it is called
 */
export function startPage(view, usual = {}) {
  document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  // A page that the back button revives would show seats and orders as they once were.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  function describe() {
    const features = featuresOf();
    try {
      return features.value ? view(features.value) : waitingPage(features);
    } catch (error) {
      return failedPage(error);
    }
  }
  mount(() => {
    const page = { ...usual, ...describe() };
    const title = `${page.title} · Usher`;
    if (document.title !== title) document.title = title;
    return html`${when(!page.bare, () => header(page))}
      ${when(page.banner, (banner) => html`<section class="banner">${banner}</section>`)}
      <main id="content" class="page ${page.classes ?? ""}" tabindex="-1">${page.main}</main>
      ${dialogView()}`;
  });
}
