// A showing's live seat map, with its legend and controls. Callers name seats by their ids.

import { path, Problem, publicApi } from "../lib/api.js";
import { language } from "../lib/i18n.js";
import { html, redraw } from "../ui/draw.js";
import { refresh, remote } from "../ui/remote.js";
import { iconButton } from "../ui/widgets.js";
import { followSeats, FREE, STATE_NAMES, takenIn, unpackStates } from "./feed.js";
import { readTheme } from "./glyphs.js";
import { loadLayout } from "./layout.js";
import { priceKey, stateKey } from "./legend.js";
import { t } from "./messages.js";
import { listenForPicks } from "./picking.js";
import { formatPrice, labelOf, pricesOf, rankCategories } from "./prices.js";
import { Viewport } from "./viewport.js";

/** @import { MapCounts, Showing } from "../lib/types.js" */
/** @import { Content } from "../ui/draw.js" */
/** @typedef {Awaited<ReturnType<typeof takenIn>>} Elsewhere */

/**
 * @typedef {object} Options
 * @property {"free" | "all" | "none"} [pick] which seats can be chosen; with "all", shift takes a run
 * @property {"price" | "state"} [colours] whether the free seats stand out, by price, or the sold ones
 * @property {(ids: string[]) => void} [onSelect] the user wants these to be the selection
 * @property {() => void} [onChange] seats have changed their state
 */

const SEATS_AROUND_SHOWN = 7;

/** @param {Showing} showing */
const stageNameOf = ({ details, policy }) =>
  details[`stage_${language}`] ??
  details.stage ??
  t(parseInt(policy.turnaround) >= 0 ? "screen" : "stage");

/**
 * @param {Showing} opened
 * @param {Options} options
 */
async function openSeatMap(opened, { pick = "free", colours = "price", onSelect, onChange }) {
  const { name, plan_id: planId } = opened;
  const [layout, first] = await Promise.all([
    loadLayout(planId),
    // The stream begins with the same, but a hidden tab has no stream.
    publicApi.get(path`/v1/showings/${name}/map/packed`),
  ]);
  if (first.plan_id !== planId) throw new Problem("plan_changed", 409);
  const own = new Uint8Array(layout.count);
  unpackStates(first.states, own);
  const states = own.slice();
  /** @type {Elsewhere | undefined} */
  let elsewhere;

  /** @type {Set<number>} */
  const selected = new Set();
  const ranked = rankCategories(opened, layout);
  const [stageName, theme] = [stageNameOf(opened), readTheme(colours)];
  const viewport = new Viewport({ layout, states, selected, ranked, theme, stageName });
  Object.assign(viewport.element, {
    tabIndex: 0,
    role: "application",
    ariaLabel: `${t("label")}. ${t("keys")}`,
  });
  const darkness = matchMedia("(prefers-color-scheme: dark)");
  const applyTheme = () => viewport.setTheme(readTheme(colours));
  darkness.addEventListener("change", applyTheme);

  let [anchor, speech, shownIds] = [-1, "", "[]"];
  const refreshCursor = listenForPicks(viewport, {
    announce(text) {
      if (text !== speech) redraw();
      speech = text;
    },
    describe: (seat) =>
      [
        layout.nameAt(seat),
        layout.kindOf(seat) !== "standard" && t(layout.kindOf(seat)),
        `${labelOf(layout.categories[layout.seats.category[seat]], opened)} ${formatPrice(map.prices.ofSeat(seat), map.prices.currency)}`,
        t(selected.has(seat) ? "selected" : STATE_NAMES[states[seat]]),
      ]
        .filter(Boolean)
        .join(" · "),
    toggle(seat, extend) {
      const adding = !selected.has(seat);
      const other = extend && pick === "all" && anchor >= 0 ? anchor : seat;
      const run = Array.from(
        { length: Math.abs(seat - other) + 1 },
        (_, at) => Math.min(seat, other) + at,
      );
      const seats = run.flatMap((one) => layout.soldWith(one));
      const isTaken = pick === "free" && seats.some((one) => states[one] !== FREE);
      if (pick === "none" || (adding && isTaken)) return;
      anchor = seat;
      const wanted = new Set(selected);
      for (const one of seats) wanted[adding ? "add" : "delete"](one);
      onSelect?.([...wanted].map((one) => layout.seats.id[one]));
      redraw();
    },
  });

  /** @param {string[]} ids */
  const indexesOf = (ids) => ids.map((id) => layout.indexOf(id)).filter((seat) => seat >= 0);

  /** @param {string[]} ids */
  function select(ids) {
    if (JSON.stringify(ids) === shownIds) return;
    shownIds = JSON.stringify(ids);
    selected.clear();
    for (const seat of indexesOf(ids)) selected.add(seat);
    viewport.redraw("overlay");
    refreshCursor();
  }

  function liveStatus() {
    const freePlaces = map.counts.areas.reduce((sum, area) => sum + area.free, 0);
    const count = map.counts.free - freePlaces;
    const text = t(map.live ? (elsewhere ? "inAll" : "live") : "reconnecting", { count });
    return html`<span class="map-status ${map.live ? "good" : "warn"}">${text}</span>`;
  }

  const map = {
    layout,
    ranked,
    hasAccessible: layout.seatKinds.includes("accessible"),
    /** Those of the showing that the map was last asked for. */
    prices: pricesOf(opened, layout, []),
    /** @type {MapCounts} */
    counts: first,
    live: true,
    /** @param {string} id */
    stateOf: (id) => STATE_NAMES[states[layout.indexOf(id)]],
    /** @param {string} area */
    freeIn: (area) =>
      Math.min(
        map.counts.areas.find(({ name }) => name === area)?.free ?? 0,
        elsewhere?.free.get(area) ?? Infinity,
      ),
    /** @param {string} id "" for a standard seat */
    kindName(id) {
      const kind = layout.kindOf(layout.indexOf(id));
      return kind === "standard" ? "" : t(kind);
    },
    /** @param {Elsewhere | undefined} others places that are taken there count as taken here */
    exclude(others) {
      if (others === elsewhere) return;
      elsewhere = others;
      own.forEach((state, seat) => (states[seat] = state || (others?.states[seat] ?? FREE)));
      viewport.redraw("all");
    },
    /** @param {string[]} ids */
    showSeats(ids) {
      const seats = indexesOf(ids);
      if (seats.length === 0) return;
      if (viewport.camera.width === 0) viewport.resize();
      viewport.camera.show(layout.boundsOf(seats), SEATS_AROUND_SHOWN);
    },
    /**
     * @param {Showing} showing
     * @param {string[]} selection
     * @param {Content} [status] in place of "Live"
     */
    view(showing, selection, status = liveStatus()) {
      select(selection);
      const { camera, scene } = viewport;
      return html`<div class="seat-map" ?hidden=${layout.count === 0}>
        <div class="map-bar">
          <div>${status}</div>
          ${iconButton("plus", t("zoomIn"), () => camera.zoom(2))}
          ${iconButton("minus", t("zoomOut"), () => camera.zoom(0.5))}
          ${iconButton("fit", t("zoomFit"), () => camera.zoom(0))}
        </div>
        ${priceKey(showing, colours === "price" ? ranked : [], scene.theme)} ${viewport.element}
        <p class="map-keys small muted" aria-hidden="true">${t("keys")}</p>
        ${stateKey(layout, scene.theme, colours === "state")}
        <p class="visually-hidden map-speech" aria-live="polite">${speech}</p>
      </div>`;
    },
    close() {
      stopFollowing();
      darkness.removeEventListener("change", applyTheme);
      viewport.destroy();
    },
  };

  const stopFollowing = followSeats({ name, plan_id: planId }, own, {
    // The page reads the showing again, and so asks for the map of its new plan.
    onPlanChange() {
      map.live = false;
      refresh();
    },
    onLive(isLive) {
      map.live = isLive;
      redraw();
    },
    onChange(changed, counts) {
      map.counts = counts;
      for (const seat of changed) states[seat] = own[seat] || (elsewhere?.states[seat] ?? FREE);
      viewport.redraw(changed);
      onChange?.();
      refreshCursor();
      // A launch brings ten changes a second, and the counts can wait for the clock's next tick.
      if (changed.length === 0 || changed.some((seat) => selected.has(seat))) redraw();
    },
  });
  return map;
}

/** @typedef {Awaited<ReturnType<typeof openSeatMap>>} SeatMap */

const seatPricesOf = remote(
  async (/** @type {string} */ name) =>
    (await publicApi.get(path`/v1/showings/${name}/prices`)).seat_prices,
  { everyMs: 30_000 },
);

const elsewhereOf = remote(takenIn, { everyMs: 60_000 });

/**
 * Returns the function by which a view asks for the map of a showing, in its present plan and at its
 * present prices, perhaps with only the places that are free in `others` too. A map that is no
 * longer asked for is closed.
 * @param {Options} [options]
 */
export function seatMaps(options = {}) {
  /** @type {Map<string, Showing>} each as it was last asked for */
  const showings = new Map();
  const mapOf = remote(
    (/** @type {[name: string, plan: number]} */ ...[name]) =>
      openSeatMap(/** @type {Showing} */ (showings.get(name)), options),
    { everyMs: Infinity, dispose: (map) => map.close() },
  );
  return (/** @type {Showing} */ showing, /** @type {Showing[]} */ others = []) => {
    showings.set(showing.name, showing);
    const reading = mapOf(showing.name, showing.plan_id);
    const own = showing.priced_seats ? seatPricesOf(showing.name) : { value: [], error: null };
    const taken = others.length > 0 ? elsewhereOf(others.map(({ name }) => name)) : null;
    if (!own.value || (taken && !taken.value))
      return { value: undefined, error: own.error ?? taken?.error, stale: false };
    reading.value?.exclude(taken?.value);
    if (reading.value) reading.value.prices = pricesOf(showing, reading.value.layout, own.value);
    return reading;
  };
}
