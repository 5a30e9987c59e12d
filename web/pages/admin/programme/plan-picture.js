// A plan as buyers will see it, coloured by category.

import { formatNumber } from "../../lib/i18n.js";
import { FREE } from "../../seatmap/feed.js";
import { readTheme } from "../../seatmap/glyphs.js";
import { t as mapWords } from "../../seatmap/messages.js";
import { listenForPicks } from "../../seatmap/picking.js";
import { Viewport } from "../../seatmap/viewport.js";
import { html, redraw } from "../../ui/draw.js";
import { iconButton } from "../../ui/widgets.js";
import { t } from "./messages.js";

/** @import { Layout } from "../../seatmap/layout.js" */

/**
 * @param {Layout} layout
 * @param {Pick<import("./halls.js").Plan, "areas">} plan
 */
export function planPicture(layout, { areas }) {
  const counts = layout.categories.map(() => 0);
  for (const category of layout.seats.category) counts[category] += 1;
  const ranked = layout.categories.filter((_, at) => counts[at] > 0);
  const viewport = new Viewport({
    layout,
    ranked,
    states: new Uint8Array(layout.count).fill(FREE),
    selected: new Set(),
    theme: readTheme("price"),
    stageName: t("front"),
  });
  const { element, camera, scene } = viewport;
  Object.assign(element, { tabIndex: 0, role: "application", ariaLabel: mapWords("label") });
  const darkness = matchMedia("(prefers-color-scheme: dark)");
  const applyTheme = () => viewport.setTheme(readTheme("price"));
  darkness.addEventListener("change", applyTheme);

  let speech = "";
  listenForPicks(viewport, {
    describe: (seat) =>
      `${layout.nameAt(seat)} · ${layout.categories[layout.seats.category[seat]]}`,
    toggle() {},
    announce(text) {
      speech = text;
      redraw();
    },
  });

  /** @type {(category: string, rank: number) => unknown} */
  const key = (category, rank) =>
    html`<li>
      <i class="swatch" .style=${`background: ${scene.theme.look(FREE, rank, "standard").dot}`}></i>
      ${category} <b>${formatNumber(counts[layout.categories.indexOf(category)])}</b>
    </li>`;
  const view = () =>
    html`<div class="seat-map plan-picture">
      <div class="map-bar">
        <div><b>${t("seatCount", { count: layout.count })}</b></div>
        ${iconButton("plus", mapWords("zoomIn"), () => camera.zoom(2))}
        ${iconButton("minus", mapWords("zoomOut"), () => camera.zoom(0.5))}
        ${iconButton("fit", mapWords("zoomFit"), () => camera.zoom(0))}
      </div>
      <div ?hidden=${layout.count === 0}>${element}</div>
      <ul class="map-key">
        ${ranked.map(key)}
        ${areas.map(({ name, capacity }) => html`<li>${t("area", { name, count: capacity })}</li>`)}
      </ul>
      <p class="visually-hidden" aria-live="polite">${speech}</p>
    </div>`;
  function close() {
    darkness.removeEventListener("change", applyTheme);
    viewport.destroy();
  }
  return { view, close };
}
