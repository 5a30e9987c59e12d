// A small study room, in a zone where it is now a little past noon: hours from either end of a slot.

import { Site } from "../harness.js";

export const TITLE = "Quiet <img src=x onerror=alert(1)> room";

const hoursAhead = 12 - new Date().getUTCHours();
export const zone = `Etc/GMT${hoursAhead > 0 ? "-" : "+"}${Math.abs(hoursAhead)}`;

/** The room's date, so many days from now. */
export const day = (days) =>
  new Date(Date.now() + (hoursAhead + 24 * days) * 3_600_000).toISOString().slice(0, 10);

export const instant = (date, time) => Date.parse(`${date}T${time}Z`) - hoursAhead * 3_600_000;

/** The plan `desks` has A-1 to B-6, of which A-1 is accessible. */
export async function startLibrary(options) {
  const site = await Site.start(options);
  await site.usher.ok(
    "plan",
    "import",
    "desks",
    site.usher.file("desks.txt", "A: aoo ooo\nB: ooo ooo\n"),
  );
  return site;
}

/** By default it has slots at 06:00, 10:00, 14:00 and 18:00, today and tomorrow. */
export function openRoom(site, name, options = {}, ...settings) {
  const usual = {
    from: day(0),
    days: 2,
    hours: "06:00-22:00",
    every: "4h",
    plan: "desks",
    title: TITLE,
  };
  const flags = Object.entries({ ...usual, zone, venue: name, ...options }).flatMap(
    ([key, value]) => [`--${key}`, value],
  );
  const rules = ["locks_per_second=none", ...settings].flatMap((rule) => ["--set", rule]);
  return site.usher.ok("slots", "create", name, ...flags, ...rules);
}

/** The server's clock cannot be moved, so the page's is. */
export const setClock = (page, moment) =>
  page.evaluate((to) => {
    const shift = to - new Date().getTime();
    Date.now = () => new Date().getTime() + shift;
  }, moment);

export const button = (page, name) => page.getByRole("button", { name, exact: true });
