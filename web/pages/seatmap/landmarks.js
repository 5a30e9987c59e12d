// Where the stage and the labels go. A plan stores neither, so they are put where no seats are.

import { around } from "./grid.js";

/** @import { Box } from "./grid.js" */
/** @import { Layout } from "./layout.js" */
/** @typedef {{text: string, x: number, y: number}} Label */
/** @typedef {Label & {size: number, heading: Label | null}} Section its size is the side of a square of its seats */
/** @typedef {Box & {inside: boolean}} Stage */

const FEW_SECTIONS = 6;

/**
 * @param {Layout} layout
 * @param {Box} box
 */
function isClear(layout, box) {
  let clear = true;
  layout.grid.each(box, () => (clear = false));
  return clear;
}

/**
 * The largest box about a point that has the hall's proportions and keeps its distance from seats.
 * @param {Layout} layout
 * @param {{x: number, y: number}} centre
 * @returns {Stage | null}
 */
function stageInside({ x: xs, y: ys, grid }, { x, y }) {
  const { left, top, right, bottom } = grid.bounds;
  const [width, height] = [right - left, bottom - top];
  if (x <= left || x >= right || y <= top || y >= bottom) return null;
  let share = Infinity;
  for (let seat = 0; seat < xs.length; seat += 1) {
    share = Math.min(
      share,
      Math.max(Math.abs(xs[seat] - x) / width, Math.abs(ys[seat] - y) / height),
    );
  }
  const [dx, dy] = [0.85 * share * width, 0.85 * share * height];
  if (Math.min(dx, dy) < 3) return null;
  return { left: x - dx, top: y - dy, right: x + dx, bottom: y + dy, inside: true };
}

/**
 * In the round if the hall has an empty middle, and otherwise beyond the edge nearest the focus.
 * @param {Layout} layout
 * @returns {Stage}
 */
function placeStage(layout) {
  const { focus } = layout;
  const { left, top, right, bottom } = layout.grid.bounds;
  const span = Math.max(right - left, bottom - top);
  const gaps = [focus.y - top, bottom - focus.y, focus.x - left, right - focus.x];
  const middle = { x: (left + right) / 2, y: (top + bottom) / 2 };
  const inside =
    stageInside(layout, focus) ??
    (Math.min(...gaps) > span / 10 ? stageInside(layout, middle) : null);
  if (inside) return inside;

  const side = gaps.indexOf(Math.min(...gaps));
  const depth = Math.max(0.9, span / 22);
  const outward = side % 2 ? 1 : -1;
  const near = [top, bottom, left, right][side] + outward * (1.4 + depth / 2);
  const [from, to] = [near, near + outward * depth].sort((a, b) => a - b);
  const reach = Math.max(2, 0.33 * (side < 2 ? right - left : bottom - top));
  return side < 2
    ? { left: focus.x - reach, right: focus.x + reach, top: from, bottom: to, inside: false }
    : { left: from, right: to, top: focus.y - reach, bottom: focus.y + reach, inside: false };
}

/**
 * A row's name goes one step before its start, and beyond its end too unless the aisles would fill up.
 * @param {Layout} layout
 * @returns {Label[]}
 */
function placeRows(layout) {
  const { x, y } = layout;
  const labels = [];
  // Rows that face each other across an aisle would write in the same spot.
  const used = new Set();
  for (const { first, last } of layout.rows) {
    const ends = [[first, Math.min(first + 1, last)]];
    if (last > first && layout.sections.length <= FEW_SECTIONS) ends.push([last, last - 1]);
    for (const [end, inner] of ends) {
      const angle = end === inner ? Math.PI : Math.atan2(y[end] - y[inner], x[end] - x[inner]);
      const label = {
        text: layout.seats.row[end],
        x: x[end] + Math.cos(angle),
        y: y[end] + Math.sin(angle),
      };
      const spots = [-0.3, 0.3].map((dx) => `${Math.round(label.x + dx)},${Math.round(label.y)}`);
      if (spots.some((spot) => used.has(spot)) || !isClear(layout, around(label.x, label.y, 0.65)))
        continue;
      for (const spot of spots) used.add(spot);
      labels.push(label);
    }
  }
  return labels;
}

/**
 * From afar a section's name lies over its middle. Close up it is a heading above, if there is room.
 * @param {Layout} layout
 * @returns {Section[]}
 */
function placeSections(layout) {
  /** @type {number[][]} */
  const members = layout.sections.map(() => []);
  layout.seats.section.forEach((section, seat) => members[section].push(seat));
  return layout.sections.flatMap((text, section) => {
    const seats = members[section];
    if (!text || seats.length === 0) return [];
    /** @param {Float32Array} all */
    const mean = (all) => seats.reduce((sum, seat) => sum + all[seat], 0) / seats.length;
    const [x, y, box] = [mean(layout.x), mean(layout.y), layout.boundsOf(seats)];
    const above = { left: x - 2.5, right: x + 2.5, top: box.top - 1.6, bottom: box.top - 0.1 };
    return {
      text,
      x,
      y,
      size: Math.sqrt(seats.length),
      heading: isClear(layout, above) ? { text, x, y: box.top - 0.95 } : null,
    };
  });
}

/** @param {Layout} layout */
export function placeLandmarks(layout) {
  const stage = placeStage(layout);
  const { left, top, right, bottom } = layout.grid.bounds;
  return {
    stage,
    rows: placeRows(layout),
    sections: placeSections(layout),
    /** All that there is to see. */
    extent: {
      left: Math.min(left - 1.5, stage.left),
      right: Math.max(right + 1.5, stage.right),
      top: Math.min(top - 1.5, stage.top),
      bottom: Math.max(bottom + 0.7, stage.bottom),
    },
  };
}

/** @typedef {ReturnType<typeof placeLandmarks>} Landmarks */
