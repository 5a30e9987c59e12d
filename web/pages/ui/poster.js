// A showing's or a production's picture: its `poster`, or else one made from its title.

import { detail, titleOf } from "../lib/showings.js";
import { html, redraw } from "./draw.js";

/** @type {Set<string>} missing, or at an origin that the gateway does not allow */
const broken = new Set();

/** @param {Parameters<typeof titleOf>[0]} showing */
export function poster(showing) {
  const source = detail(showing, "poster") ?? "";
  if (/^(\/[^/\\]|https?:\/\/)/.test(source) && !broken.has(source)) {
    const giveUp = () => broken.add(source) && redraw();
    return html`<img class="poster" loading="lazy" alt="" src=${source} @error=${giveUp} />`;
  }
  const hash = [...showing.title].reduce(
    (sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973,
    7,
  );
  const initial = /[\p{L}\p{N}]/u.exec(titleOf(showing).replace(/^(the|an?) /i, ""))?.[0];
  return html`<div class="poster" aria-hidden="true" .style=${`--hue: ${hash % 360}`}>
    ${initial}
  </div>`;
}
