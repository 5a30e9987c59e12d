// A booking that needs a check-in: its deadline, and the way to check in.

import { formatDateTime, formatTime } from "../lib/i18n.js";
import { placeList } from "../lib/places.js";
import { ownerApi } from "../lib/session.js";
import { html, nothing, when } from "../ui/draw.js";
import { countdown } from "../ui/widgets.js";
import { orderAction, orderRoute, showingReading } from "./readings.js";
import { isPast } from "./rules.js";
import { roomLink, t } from "./words.js";

/** @import { Scene } from "./order-page.js" */

const action = orderAction();

/** @param {Scene} scene */
function wayIn({ order, showings, isCurrent }) {
  const policy = showingReading(showings[0].name).value?.policy;
  if (policy?.check_in_by === "door")
    return html`<p>${t("visit.atDoor")} <code class="reference">${order.order}</code></p>`;
  const { check_in_opens_at: opens, version } = order;
  if (order.state === "sold" && opens && !isPast(opens))
    return html`<p>${t("visit.opens", { time: formatDateTime(opens, showings[0].zone) })}</p>`;
  const checkIn = async () => {
    await action.once(version, (change) => ownerApi.post(`${orderRoute}/check-in`, { change }));
  };
  return when(policy && isCurrent, () =>
    action.button(t("visit.checkIn"), checkIn, { classes: "primary" }),
  );
}

/** @param {Scene} scene */
export function visitCard(scene) {
  const { order, showings } = scene;
  const { state, check_in_opens_at: opens, expires_at: deadline } = order;
  if (state === "sold" && !order.check_in_closes_at) return nothing;
  const format = state === "sold" ? formatDateTime : formatTime;
  const isRunning = state !== "sold" || isPast(opens);
  return html`<section class="card stack tight visit no-print">
    <p class="eyebrow">${placeList(order.tickets)}</p>
    <h2>${t(`visit.${state}`, { time: format(deadline, showings[0].zone) })}</h2>
    ${when(isRunning, () => html`<p class="figure">${countdown(deadline)}</p>`)}
    ${when(state !== "checked_in", () => html`<p class="muted">${t(`visit.${state}.why`)}</p>`)}
    ${action.notice()}
    <div class="row">
      ${when(state !== "checked_in", () => wayIn(scene))}
      ${when(roomLink(showings[0]), (href) => html`<a class="button" href=${href}>${t("visit.room")}</a>`)}
    </div>
  </section>`;
}
