// Keeps the states of a showing's seats up to date from its stream.

import { path, publicApi } from "../lib/api.js";

/** @import { MapCounts } from "../lib/types.js" */

export const FREE = 0;
export const LOCKED = 1;
export const SOLD = 2;
export const BLOCKED = 3;
export const STATE_NAMES = ["free", "locked", "sold", "blocked"];

const LONGEST_PAUSE_MS = 10_000;

/**
 * @param {string} packed two bits a seat, in base64
 * @param {Uint8Array} states
 * @returns {number[]} the seats that changed
 */
export function unpackStates(packed, states) {
  const bytes = atob(packed);
  const changed = [];
  for (let seat = 0; seat < states.length; seat += 1) {
    const state = (bytes.charCodeAt(seat >> 2) >> ((seat % 4) * 2)) & 3;
    if (state !== states[seat]) changed.push(seat);
    states[seat] = state;
  }
  return changed;
}

/**
 * Showings of one plan taken together: a seat is free only if it is in all, and an area has the
 * places that the fullest has. They are read and not followed, as a browser has few connections.
 * @param {string[]} names
 */
export async function takenIn(names) {
  /** @type {(MapCounts & {seat_count: number, states: string})[]} */
  const maps = await Promise.all(
    names.map((name) => publicApi.get(path`/v1/showings/${name}/map/packed`)),
  );
  const [states, each] = [0, 1].map(() => new Uint8Array(maps[0].seat_count));
  /** @type {Map<string, number>} */
  const free = new Map();
  for (const map of maps) {
    for (const seat of unpackStates(map.states, each)) states[seat] ||= each[seat];
    for (const area of map.areas)
      free.set(area.name, Math.min(area.free, free.get(area.name) ?? Infinity));
  }
  return { states, free };
}

/**
 * @param {{name: string, plan_id: number}} showing
 * @param {Uint8Array} states a byte for each seat, which is written to
 * @param {object} handlers
 * @param {(changed: number[], counts: MapCounts) => void} handlers.onChange
 * @param {(live: boolean) => void} handlers.onLive
 * @param {() => void} handlers.onPlanChange the showing has another plan, and this has stopped
 * @returns {() => void} stops it
 */
export function followSeats(showing, states, { onChange, onLive, onPlanChange }) {
  /** @type {EventSource | undefined} */
  let source;
  let [timer, failures] = [0, 0];

  /** @param {MessageEvent} event */
  function replace(event) {
    const map = JSON.parse(event.data);
    // A new plan always comes as a whole map, whose states would here fall on the wrong seats.
    if (map.plan_id !== showing.plan_id) {
      stop();
      return onPlanChange();
    }
    failures = 0;
    onChange(unpackStates(map.states, states), map);
    onLive(true);
  }

  /** @param {MessageEvent} event */
  function patch(event) {
    const change = JSON.parse(event.data);
    for (let at = 0; at < change.seats.length; at += 1) states[change.seats[at]] = change.to[at];
    onChange(change.seats, change);
  }

  function close() {
    clearTimeout(timer);
    source?.close();
  }

  function connect() {
    close();
    // A browser has only six connections to a host, so a hidden tab gives its own back.
    if (document.hidden) return;
    source = new EventSource(path`/v1/showings/${showing.name}/stream`);
    source.addEventListener("map", replace);
    source.addEventListener("change", patch);
    // EventSource would give up for good after an answer such as 503.
    source.addEventListener("error", () => {
      close();
      onLive(false);
      const pause = Math.min(LONGEST_PAUSE_MS, 500 * 2 ** failures++);
      timer = setTimeout(connect, pause * (0.5 + Math.random()));
    });
  }

  function stop() {
    close();
    document.removeEventListener("visibilitychange", connect);
    removeEventListener("online", connect);
  }

  connect();
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  return stop;
}
