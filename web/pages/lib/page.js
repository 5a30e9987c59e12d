// The frame around every page: header, language switch, and a last stop for errors.

import { gatewayFeatures } from "./api.js";
import { fill, h } from "./dom.js";
import { language, switchLanguage } from "./i18n.js";
import { icon } from "./icons.js";
import { t } from "./messages.js";
import { explain } from "./refusals.js";
import { actionButton, loading } from "./widgets.js";
// Whichever page the shop links to takes the token out of the address.
import "./session.js";

/** @import { Child } from "./dom.js" */
/** @typedef {{href: string, label: string, current?: boolean}} Link */

const BUYER_LINKS = [
  { href: "/", label: t("showings") },
  { href: "/orders", label: t("orders") },
];

/** @param {Link[]} links */
function header(links) {
  return h(
    "header.site-header",
    h("a.skip-link", { href: "#content" }, t("skip")),
    h(
      "a.brand",
      { href: "/" },
      h("img", { src: "/icon.svg", alt: "", width: 28, height: 28 }),
      "Usher",
    ),
    h(
      "nav",
      { "aria-label": t("navigation") },
      links.map(({ href, label, current = href === location.pathname }) =>
        h("a", { href, "aria-current": current ? "page" : null }, label),
      ),
    ),
    h(
      "button",
      { type: "button", lang: language === "en" ? "zh-CN" : "en", onclick: switchLanguage },
      t("otherLanguage"),
    ),
  );
}

/** @param {string} title */
export function setTitle(title) {
  document.title = `${title} · Usher`;
}

/**
 * Puts a title in front of the curtain, under the header.
 * @param {Child[]} children
 */
export function setBanner(...children) {
  document.querySelector(".banner")?.remove();
  document.querySelector("main")?.before(h("section.banner", ...children));
}

/**
 * Builds the frame and lets `render` fill its main part. What `render` throws is explained there.
 * @param {{title: string, links?: Link[], bare?: boolean}} options `bare` leaves the header out
 * @param {(main: HTMLElement) => unknown} render
 */
export async function startPage({ title, links = BUYER_LINKS, bare = false }, render) {
  document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  setTitle(title);
  const main = h("main.page", { id: "content", tabindex: -1 }, loading());
  fill(document.body, !bare && header(links), main);
  // A page that the back button revives would show seats and orders as they once were.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  try {
    await gatewayFeatures();
    await render(main);
  } catch (error) {
    fill(
      main,
      h(
        "div.card.narrow.empty",
        { role: "alert" },
        icon("alert"),
        h("h2", t("failed")),
        h("p", explain(error)),
        h(
          "div.row",
          actionButton(t("retry"), () => location.reload(), "primary"),
          h("a.button", { href: "/" }, t("showings")),
        ),
      ),
    );
  }
}
