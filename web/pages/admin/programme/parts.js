// What the programme's screens share: their heading, and the steps that set up a venue.

import { orNull } from "../../lib/api.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, nothing, when } from "../../ui/draw.js";
import { icon } from "../../ui/icons.js";
import { emptyCard, notice } from "../../ui/widgets.js";
import { t as menu } from "../messages.js";
import { linkTo } from "../screens.js";
import { t } from "./messages.js";

/** @import { Operator } from "../../staff/operator.js" */
/** @import { Content } from "../../ui/draw.js" */
/** @typedef {"productions" | "halls" | "prices"} Step */

export const NAME = { required: true, pattern: ".*\\S.*" };

/** @type {{screen: Step, route: string, member: string}[]} */
const STEPS = [
  { screen: "productions", route: "/v1/productions", member: "productions" },
  { screen: "halls", route: "/v1/plans", member: "plans" },
  { screen: "prices", route: "/v1/price-lists", member: "price_lists" },
];

/** @type {(title: string, tools?: Content) => Content} */
export const heading = (title, tools = nothing) =>
  html`<div class="row spread">
    <h1>${title}</h1>
    <div class="row">${tools}</div>
  </div>`;

/** @type {(screen: string, label?: string, classes?: string) => Content} */
export const addLink = (screen, label = t(`${screen}.add`), classes = "primary") =>
  html`<a class="button ${classes}" href=${linkTo(screen, { add: "1" })}
    >${icon("plus")}${label}</a
  >`;

/** @param {string} screen */
export const backLink = (screen) =>
  html`<a class="button quiet" href=${linkTo(screen)}>${t("backToList")}</a>`;

/**
 * For views: what must exist before showings can be added. `done` is undefined until it is known.
 * @param {Operator} operator
 */
export const setupSteps = (operator) =>
  STEPS.map(({ screen, route, member }) => {
    const page = operator.watch(route, { limit: 1 }).value;
    return { screen, done: page && (page[member].length > 0 || Boolean(page.next)) };
  });

/** @param {ReturnType<typeof setupSteps>} steps */
export function setupCard(steps) {
  const next = steps.find(({ done }) => !done);
  /** @param {(typeof steps)[number]} step */
  const line = (step) =>
    html`<li>
      <span><b>${menu(`screen.${step.screen}`)}</b><br />${t(`${step.screen}.about`)}</span>
      ${
        step.done
          ? html`<span class="badge good">${t("done")}</span>`
          : addLink(step.screen, undefined, step === next ? "primary" : "")
      }
    </li>`;
  return html`<div class="card stack setup">
    <h2>${t("setup")}</h2>
    <ol>
      ${steps.map(line)}
    </ol>
  </div>`;
}

/**
 * The head of a list, which after a save says so and leads to the next step.
 * @param {Operator} operator
 * @param {Step} screen
 * @param {string | null} saved
 */
export function listHeading(operator, screen, saved) {
  /** @param {string} name */
  function news(name) {
    const next = setupSteps(operator).find(({ done }) => done === false)?.screen;
    const link = linkTo(next ?? "schedule", { add: "1" });
    const words = t(`${next ?? "schedule"}.add`);
    return notice("good", html`${t("saved", { name })} ${t("next")} <a href=${link}>${words}</a>`);
  }
  const add = when(operator.may("admin"), () => addLink(screen));
  return [heading(menu(`screen.${screen}`), add), when(operator.may("admin") && saved, news)];
}

/** @param {Step} screen */
export const emptyList = (screen) =>
  emptyCard("ticket", t(`${screen}.none`), html`<p class="muted">${t(`${screen}.about`)}</p>`);

/** @type {(screen: Step, saved: string) => void} */
export const showSaved = (screen, saved) => void (location.hash = linkTo(screen, { saved }));

/**
 * A PUT replaces whatever has that name. This asks first, unless that is what the form began with.
 * @param {Step} screen
 * @param {unknown} before null for a new one
 * @returns {(name: string, present: Promise<any>) => Promise<boolean>} whether to go on
 */
export function replaceGuard(screen, before) {
  // After a lost reply, what is found there is the form's own work.
  let agreed = "";
  return async (name, present) => {
    const found = await orNull(present, "unknown_production", "unknown_plan", "unknown_price_list");
    if (found && agreed !== name && JSON.stringify(found) !== JSON.stringify(before)) {
      const body = before ? t("changedMeanwhile") : t(`${screen}.replace`);
      if (!(await confirmDialog(t("replace.title", { name }), body, t("replace")))) return false;
    }
    agreed = name;
    return true;
  };
}

/**
 * A draft for fields to edit. It writes to `typed`, and reads from `defaults` what that lacks.
 * @type {(typed: Record<string, any>, defaults: Record<string, any>) => Record<string, any>}
 */
export const withDefaults = (typed, defaults) =>
  new Proxy(typed, { get: (_, /** @type {string} */ key) => typed[key] ?? defaults[key] });
