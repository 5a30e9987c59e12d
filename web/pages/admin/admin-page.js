// /admin: the back office's menu, and the screen that the address's fragment names.

import { startStaffPage } from "../staff/sign-in.js";
import { html, keyed, nothing } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { remote } from "../ui/remote.js";
import { emptyCard, loaded } from "../ui/widgets.js";
import { t } from "./messages.js";
import { linkTo, SCREENS } from "./screens.js";

/** @import { Operator } from "../staff/operator.js" */

const GROUPS = [...new Set(Object.values(SCREENS).flatMap(({ group }) => group ?? []))];

/** On a phone, where the menu is folded away. */
let menuIsOpen = false;

/** @type {(operator: Operator, name: string) => boolean} */
const isOffered = (operator, name) =>
  Object.hasOwn(SCREENS, name) && operator.may(SCREENS[name].role ?? "read");

/**
 * @param {Operator} operator
 * @param {string} current
 */
function menu(operator, current) {
  const marked = SCREENS[current]?.under ?? current;
  /** @param {string} name */
  const link = (name) =>
    html`<a href=${linkTo(name)} aria-current=${name === marked ? "page" : nothing}
      >${t(`screen.${name}`)}</a
    >`;
  /** @param {string} group */
  const section = (group) =>
    html`<div>
      <p class="eyebrow">${t(`group.${group}`)}</p>
      ${Object.keys(SCREENS)
        .filter((name) => SCREENS[name].group === group && isOffered(operator, name))
        .map(link)}
    </div>`;
  return html`<nav class="menu no-print" aria-label=${t("menu")}>
    <button
      type="button"
      class="button small"
      aria-expanded=${menuIsOpen}
      @click=${() => (menuIsOpen = !menuIsOpen)}
    >
      ${icon("menu")}${t("menu")}
    </button>
    <div class="menu-groups" @click=${() => (menuIsOpen = false)}>${GROUPS.map(section)}</div>
  </nav>`;
}

/** @param {Operator} operator */
function backOffice(operator) {
  const screenAt = remote(
    async (/** @type {string} */ name, /** @type {string} */ query) =>
      (await SCREENS[name].load()).open(operator, new URLSearchParams(query)),
    { everyMs: Infinity },
  );
  return () => {
    // Without a fragment, /admin?showing=NAME opens that showing live.
    const [name, query = ""] = (location.hash.slice(1) || `live${location.search}`).split("?");
    const known = isOffered(operator, name);
    const screen = known
      ? loaded(screenAt(name, query), (view) => view())
      : emptyCard("alert", t("noScreen"));
    return {
      title: t(known ? `screen.${name}` : "noScreen"),
      classes: "back-office",
      main: html`${menu(operator, name)}${keyed(name, html`<div class="screen stack">${screen}</div>`)}`,
    };
  };
}

startStaffPage("read", backOffice);
