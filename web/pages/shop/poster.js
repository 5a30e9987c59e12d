// A showing's picture: its `poster` if that is on this site, or else one made from its title.

import { h } from "../lib/dom.js";
import { detail, titleOf } from "./words.js";

/** @import { Showing } from "../lib/types.js" */

/** @param {Showing} showing */
export function poster(showing) {
  const source = detail(showing, "poster");
  if (source && /^\/[^/\\]/.test(source))
    return h("img.poster", { src: source, alt: "", loading: "lazy" });
  const hash = [...showing.title].reduce(
    (sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973,
    7,
  );
  const initial = /[\p{L}\p{N}]/u.exec(titleOf(showing).replace(/^(the|an?) /i, ""))?.[0];
  return h("div.poster", { "aria-hidden": true, style: { "--hue": hash % 360 } }, initial);
}
