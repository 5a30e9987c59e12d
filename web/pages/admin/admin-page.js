// /admin: the operator's dashboard. The address's fragment names the view. A view is made when it
// is first shown and then kept, so the charts go on while an order is looked up.

import { savedToken, saveToken } from "./token.js";

import { fill, h } from "../lib/dom.js";
import { setTitle, startPage } from "../lib/page.js";
import { liveView } from "./live/live.js";
import { t } from "./messages.js";
import { ordersView } from "./office/orders.js";
import { refundsView } from "./office/refunds.js";
import { roomsView } from "./office/room-figures.js";
import { scansView } from "./door/scans.js";
import { signIn } from "./sign-in.js";

/** @import { Operator } from "./sign-in.js" */
/** @typedef {{element: HTMLElement, onShow?: () => unknown}} View */

/** @type {Record<string, (operator: Operator) => View>} */
const VIEWS = {
  live: liveView,
  orders: ordersView,
  refunds: refundsView,
  rooms: roomsView,
  door: scansView,
};

function signOut() {
  saveToken(null);
  location.reload();
}

startPage({ title: t("dashboard"), links: [] }, async (main) => {
  const operator = await signIn(main);
  const offered = Object.keys(VIEWS).filter((name) => name !== "door" || operator.may("door"));
  const links = offered.map((name) => h("a", { href: `#${name}` }, t(`view.${name}`)));
  document.querySelector(".site-header nav")?.append(...links);
  if (savedToken()) links.at(-1)?.after(h("button.sign-out", { onclick: signOut }, t("signOut")));
  main.classList.add("dashboard");
  fill(main);

  /** @type {Map<string, View>} */
  const views = new Map();
  function showView() {
    const asked = location.hash.slice(1) || "live";
    const known = offered.includes(asked);
    // Such as the skip link's fragment.
    if (!known && views.size > 0) return;
    const name = known ? asked : "live";
    const view = views.get(name) ?? VIEWS[name](operator);
    if (!views.has(name)) main.append(view.element);
    views.set(name, view);
    for (const other of views.values()) other.element.hidden = other !== view;
    for (const link of links) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    setTitle(t(`view.${name}`));
    view.onShow?.();
  }
  addEventListener("hashchange", showView);
  showView();
});
