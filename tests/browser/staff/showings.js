// What the tests of Live, a showing's screen and the offers have in common.

import { after, afterEach, before } from "node:test";

import { example } from "../../support/usher.js";
import { sees, Site } from "../harness.js";
import { openScreen, press } from "./cinema.js";

/** Starts a site with tokens for this file's tests, and keeps one admin's page open. */
export function openBackOffice() {
  let days = 0;
  const office = {
    signIn: (role, options) =>
      office.site.visit(`/admin#token=${office.usher.tokens[role]}`, options),
    addPlan: () => office.usher.ok("plan", "import", "hall", example("hall.csv")),
    /** Puts examples/hall.csv on sale, on a day of its own unless `flags` have --starts. */
    sell(name, ...flags) {
      const day = `2040-01-${10 + days++}T19:30`;
      const start = flags.includes("--starts") ? [] : ["--starts", day];
      const terms = ["--plan", "hall", "--zone", "Europe/Berlin", "--price", "45"];
      const all = [...terms, "--currency", "EUR", ...start, ...flags];
      return office.usher.ok("showing", "create", name, ...all);
    },
    book: (name, buyer, ...places) =>
      office.usher.ok("book", name, "--buyer", buyer, "--counter", ...places),
    show: (name) => office.usher.ok("showing", "show", name),
    update: (name, ...flags) => office.usher.ok("showing", "update", name, ...flags),
    /** Returns the admin's page, once it shows `text`. */
    async open(fragment, text) {
      await openScreen(office.page, fragment);
      await sees(office.page, text);
      return office.page;
    },
  };
  before(async () => {
    office.site = await Site.start({ usher: { tokens: true } });
    office.usher = office.site.usher;
    office.page = await office.signIn("admin");
  });
  afterEach(() => office.site.assertClean());
  after(() => office.site?.stop());
  return office;
}

export const seesNo = (page, text) => page.getByText(text).waitFor({ state: "detached" });

/** Waits for a question that has `text`, and gives `reply`. */
export async function answer(page, text, reply) {
  await sees(page.getByRole("dialog"), text);
  await press(page.getByRole("dialog"), reply);
}
