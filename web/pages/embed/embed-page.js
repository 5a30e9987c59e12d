// The picker in a frame on a shop's page. It talks only to the window around it, and only if the
// gateway names that window's origin. The other end is /embed.js.

import { publicApi } from "../lib/api.js";
import { knownToken } from "../lib/session.js";
import { orderLink } from "../lib/showings.js";
import { tabStore } from "../lib/store.js";
import { settleDoubt } from "../shop/checkout.js";
import { ownOrders, withOrderLink } from "../shop/held.js";
import { t } from "../shop/messages.js";
import { shown } from "../shop/picker.js";
import { saleView } from "../shop/sale-view.js";
import { host, readSale } from "../shop/sale.js";
import { afterDraws, redraw } from "../ui/draw.js";
import { startPage, waitingPage } from "../ui/page.js";
import { remote } from "../ui/remote.js";
import { emptyCard, loaded, notice } from "../ui/widgets.js";

/** @type {{origin: string, token: string | null} | null} the last greeting, not yet checked */
let hello = null;
let shop = "";
/** @type {Record<string, string>} */
const lastTold = {};

const originsOf = remote(
  /** @returns {Promise<string[]>} */
  async () => (await publicApi.get("/v1/session")).embed_origins ?? [],
  { everyMs: Infinity },
);

/** @type {(type: string, detail: object) => void} */
function tell(type, detail) {
  const text = JSON.stringify(detail);
  if (!shop || lastTold[type] === text) return;
  lastTold[type] = text;
  parent.postMessage({ usher: type, detail }, shop);
}

/** @param {string | null} token */
function signIn(token) {
  const last = tabStore.get("login");
  if (token === last) return;
  // As on any page, a token in the address replaces the last buyer's, and reloads.
  if (token && (last || shop)) return location.replace(`#${new URLSearchParams({ token })}`);
  if (last) tabStore.clear();
  tabStore.set("login", token);
  if (last) location.reload();
}

// A browser keeps a frame's storage apart from that of the same site in a tab of its own.
host.orderLink = (id) => `${orderLink(id)}#${new URLSearchParams({ token: knownToken() ?? "" })}`;
host.onOrder = ({ order, state, total, to_pay, currency, expires_at, tickets }) => {
  const facts = { order, state, total, to_pay, currency, expires_at, tickets };
  tell("order", { ...facts, link: host.orderLink(order) });
};

addEventListener("message", ({ source, origin, data }) => {
  if (source !== parent || data?.usher !== "hello") return;
  hello = { origin, token: typeof data.token === "string" && data.token ? data.token : null };
  redraw();
});

afterDraws(() => {
  if (hello && originsOf().value?.includes(hello.origin)) {
    const { origin, token } = hello;
    signIn(token);
    if (!shop) settleDoubt();
    [hello, shop] = [null, origin];
    redraw();
  }
  tell("size", { height: Math.ceil(document.documentElement.getBoundingClientRect().height) });
  if (!shown) return;
  const tickets = shown.lines.map(({ seat, area, name, type, amount }) => {
    return { seat, area, name, type: type || null, price: amount };
  });
  tell("choice", { tickets, total: shown.total, currency: shown.sale.currency });
});

/**
 * A guest of the frame has no other way back to their tickets.
 * @param {import("../shop/sale.js").Sale} sale
 */
const bought = (sale) =>
  (ownOrders(sale).value ?? [])
    .filter(({ state }) => state === "sold")
    .map((order) => notice("good", withOrderLink(t("youBought"), order)));

function view() {
  const origins = originsOf();
  if (parent === window || (hello && origins.value?.includes(hello.origin) === false))
    return { title: t("embed.alone"), main: emptyCard("info", t("embed.alone")) };
  const reading = shop ? readSale() : { value: undefined, error: origins.error, stale: false };
  if (!reading.value) return waitingPage(reading);
  return { title: t("yourChoice"), main: [loaded(reading, saleView), bought(reading.value)] };
}

startPage(view, { bare: true, classes: "stack sale" });
