// The waiting room. The place is kept by the engine, so a reload or a lost connection costs nothing.

import { path, refused, serverNow } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatNumber, formatWait } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { buyerApi, hasSession } from "../lib/session.js";
import { actionButton, notice, refusalNotice } from "../lib/widgets.js";
import { opensAt, saleCountdown } from "./sale.js";
import { t } from "./words.js";

/** @import { Showing } from "../lib/types.js" */

/**
 * @typedef {object} Place
 * @property {string} state
 * @property {boolean} drawn
 * @property {number} ahead
 * @property {number} estimated_wait_ms
 * @property {string | null} expires_at
 */

/**
 * Those far back ask seldom, which is what lets a million wait.
 * @param {Place | null} place
 * @param {Showing} showing
 */
function pauseFor(place, showing) {
  const waitMs = place?.drawn
    ? place.estimated_wait_ms
    : Date.parse(opensAt(showing)) - serverNow();
  const pauseMs =
    place?.state === "waiting" ? Math.min(30_000, Math.max(1000, waitMs / 4)) : 10_000;
  return pauseMs * (0.8 + 0.4 * Math.random());
}

/**
 * @param {Place} place
 * @param {number} mostAhead
 */
function standing({ drawn, ahead, estimated_wait_ms: waitMs }, mostAhead) {
  if (!drawn) return [h("h2", t("queue.inDraw")), h("p.muted", t("queue.draw", { count: ahead }))];
  return [
    h("h2", t("queue.inLine")),
    h("p", h("b.headline.number.ahead", formatNumber(ahead)), t("queue.ahead", { count: ahead })),
    h("progress", {
      max: mostAhead + 1,
      value: mostAhead - ahead + 0.5,
      "aria-label": t("queue.inLine"),
    }),
    h("p", t("queue.wait", { wait: formatWait(waitMs) })),
  ];
}

/**
 * Shows the waiting room in `main` until it is the buyer's turn.
 * @param {HTMLElement} main
 * @param {Showing} showing
 * @returns {Promise<string | null>} when the turn is over
 */
export function waitForTurn(main, showing) {
  const route = path`/v1/showings/${showing.name}/queue/place`;
  const [body, trouble] = [h("div.queue", { "aria-live": "polite" }), h("div.slot")];
  const opening = saleCountdown(showing);
  const card = h(
    "section.card.narrow.empty",
    icon("clock"),
    h("p.eyebrow", t("queue.title")),
    body,
    opening,
    trouble,
  );
  let [timer, mostAhead, shown] = [0, 0, ""];
  /** @type {Place | null} */
  let place = null;

  return new Promise((resolve) => {
    /** @param {boolean} joining */
    async function ask(joining) {
      clearTimeout(timer);
      let askAgain = false;
      try {
        if (joining || hasSession())
          place = await (joining ? buyerApi.post(route) : buyerApi.get(route));
        fill(trouble);
      } catch (error) {
        askAgain = !refused(error, "not_in_queue", "unauthorized");
        if (!askAgain) place = null;
        fill(trouble, !refused(error, "not_in_queue") && refusalNotice(error));
      }
      if (place?.state === "admitted") return resolve(place.expires_at);
      show();
      if (askAgain || (place && place.state !== "lapsed"))
        timer = setTimeout(() => ask(false), pauseFor(place, showing));
    }

    function show() {
      if (!card.isConnected) fill(main, card);
      // The venue may have opened the sale early.
      if (place?.drawn) opening?.remove();
      mostAhead = Math.max(mostAhead, place?.ahead ?? 0);
      const key = JSON.stringify([place?.state, place?.drawn, place?.ahead]);
      if (key === shown) return;
      shown = key;
      if (place?.state === "waiting") {
        fill(body, standing(place, mostAhead), h("p.small.muted", t("queue.keepsPlace")));
      } else if (place?.state === "sold_out") {
        fill(body, h("h2", t("sale.sold_out")), notice("info", t("queue.soldOut")));
      } else {
        const stage = place ? "lapsed" : "join";
        fill(
          body,
          h("h2", t(`queue.${stage}`)),
          h("p.muted", t(`queue.${stage}.why`)),
          actionButton(t("queue.joinButton"), () => ask(true), "primary"),
        );
      }
    }
    ask(false);
  });
}
