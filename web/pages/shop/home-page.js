// What's on: the showings, gathered by title, and the study rooms.

import { path, publicApi, serverNow } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatDate, formatMoney, formatTime } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { setBanner, startPage } from "../lib/page.js";
import { actionButton, badge, reportIn } from "../lib/widgets.js";
import { poster } from "./poster.js";
import { detail, placeOf, showingLink, t, titleOf } from "./words.js";

/** @import { Showing } from "../lib/types.js" */

const PAGE_SIZE = 100;
const HOUR_MS = 3_600_000;
/** A showing that began this long ago may still be selling. */
const LOOK_BACK_MS = 24 * HOUR_MS;
const GONE = ["ended", "archiving", "archived"];
const search = new URLSearchParams(location.search).get("title") ?? "";

/** @param {Showing} showing */
function timeLink(showing) {
  const scarce = showing.state === "selling" && showing.free < showing.capacity / 10;
  return h(
    "a.time",
    { href: showingLink(showing.name) },
    h("span.small.muted", formatDate(showing.starts_at, showing.zone)),
    h("b.number", formatTime(showing.starts_at, showing.zone)),
    scarce && badge("warn", t("fewLeft", { count: showing.free })),
    showing.state !== "selling" &&
      badge(showing.state === "upcoming" ? "info" : "bad", t(`sale.${showing.state}`)),
  );
}

/** @param {Showing[]} showings of one title */
function titleCard(showings) {
  const [first] = showings;
  const amounts = showings.flatMap(({ prices }) => prices.map(({ amount }) => amount));
  const lowest = amounts.filter(Number).sort((a, b) => Number(a) - Number(b))[0];
  const [format, synopsis] = [detail(first, "format"), detail(first, "synopsis")];
  return h(
    "article.card.listing",
    poster(first),
    h(
      "div.stack.tight",
      h("p.eyebrow", placeOf(first)),
      h("h2", titleOf(first)),
      h(
        "p.row.small",
        h("b", lowest ? t("from", { price: formatMoney(lowest, first.currency) }) : t("freeEntry")),
        format && badge("", format),
      ),
      synopsis && h("p.small.muted.synopsis", synopsis),
    ),
    h("div.times", showings.map(timeLink)),
  );
}

/** @param {Showing[]} showings */
function titleCards(showings) {
  /** @type {Map<string, Showing[]>} */
  const titles = new Map();
  for (const showing of showings) {
    const key = JSON.stringify([showing.title, showing.venue, showing.hall, showing.currency]);
    titles.set(key, [...(titles.get(key) ?? []), showing]);
  }
  return [...titles.values()].map(titleCard);
}

/** @param {{room: string, title: string}} room */
const roomCard = ({ room, title }) =>
  h(
    "a.card.link-card",
    { href: path`/room?room=${room}` },
    h("span.emblem", icon("book")),
    h("div", h("h3", title || room), h("p.small.muted", t("bookDesk"))),
    icon("arrow"),
  );

startPage({ title: t("whatsOn") }, async (main) => {
  setBanner(
    h("p.eyebrow", t("boxOffice")),
    h("h1.headline", t("headline")),
    h(
      "form.search",
      { role: "search" },
      h("input", {
        type: "search",
        name: "title",
        value: search,
        placeholder: t("searchTitles"),
        "aria-label": t("searchTitles"),
      }),
      h("button.button", t("search")),
    ),
  );

  /** @type {Showing[]} */
  const showings = [];
  const list = h("div.listings");
  const trouble = h("div");
  const more = actionButton(t("more"), () => reportIn(trouble, loadPage));
  const query = {
    no_slots: true,
    title: search,
    // In whole hours, so that visitors ask the same and the gateway can give them one reply.
    from: new Date(Math.floor((serverNow() - LOOK_BACK_MS) / HOUR_MS) * HOUR_MS).toISOString(),
    limit: PAGE_SIZE,
    after: "",
  };
  async function loadPage() {
    /** @type {{showings: Showing[], next: string}} */
    const page = await publicApi.get("/v1/showings", query);
    showings.push(...page.showings.filter(({ state }) => !GONE.includes(state)));
    query.after = page.next;
    more.hidden = !page.next;
    fill(list, titleCards(showings));
  }

  const [{ rooms }] = await Promise.all([
    search ? { rooms: [] } : publicApi.get("/v1/rooms"),
    loadPage(),
  ]);
  const nothing = showings.length + rooms.length === 0 && more.hidden;
  fill(
    main,
    h(
      "div.stack.loose",
      list,
      nothing &&
        h(
          "div.card.empty",
          icon("ticket"),
          h("p", t(search ? "noMatch" : "nothingOn", { search })),
        ),
      trouble,
      more,
      rooms.length > 0 && [h("h2", t("rooms")), h("div.listings", rooms.map(roomCard))],
    ),
  );
});
