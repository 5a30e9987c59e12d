// Line icons on a grid of 24. They only decorate: the text beside one carries its meaning.

import { html } from "./draw.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const PATHS = {
  accessible: "M10 3.5v.1M10 7v7h6l2.5 6H21M10 10h5M6.5 11a5.2 5.2 0 1 0 7.5 6.5",
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.1",
  arrow: "M5 12h14M13 6l6 6-6 6",
  book: "M12 7c-2-2-5-2-9-2v13c4 0 7 0 9 2 2-2 5-2 9-2V5c-4 0-7 0-9 2v13",
  calendar: "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5",
  check: `${RING}M8 12.5l3 3 5-6`,
  clock: `${RING}M12 7v5l3 2`,
  close: "M6 6l12 12M18 6 6 18",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  info: `${RING}M12 11v5M12 7.8v.1`,
  menu: "M4 7h16M4 12h16M4 17h16",
  minus: "M5 12h14",
  place: "M12 21c-4-4-7-7-7-11a7 7 0 0 1 14 0c0 4-3 7-7 11M12 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  plus: "M5 12h14M12 5v14",
  print: "M7 8V3h10v5M7 17H3V8h18v9h-4M7 13h10v8H7z",
  star: "m12 3 2.4 6.6L21 12l-6.6 2.4L12 21l-2.4-6.6L3 12l6.6-2.4z",
  ticket: "M3 6h18v4a2 2 0 0 0 0 4v4H3v-4a2 2 0 0 0 0-4zM15 6v2M15 11v2M15 16v2",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
