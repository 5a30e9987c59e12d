// One order through its life: held, paid for, and then its tickets; or how it ended.

import { gatewayFeatures, path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatMoney } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { setBanner, setTitle, startPage } from "../lib/page.js";
import { buyerApi, isGuest } from "../lib/session.js";
import {
  actionButton,
  confirmDialog,
  countdown,
  notice,
  orderBadge,
  refusalNotice,
} from "../lib/widgets.js";
import { loadLayout } from "../seatmap/layout.js";
import { formatPrice } from "../seatmap/prices.js";
import { openSeatMap } from "../seatmap/seat-map.js";
import { OrderWatch } from "./order-watch.js";
import { paymentControls } from "./payment.js";
import { forgetPlaced } from "./placing.js";
import { ticketList } from "./tickets.js";
import { billLine, isUnpaid, loadShowing, showingLink, t, titleOf, whenAndWhere } from "./words.js";

/** @import { Order, Showing } from "../lib/types.js" */
/** @import { SeatMap } from "../seatmap/seat-map.js" */
/** @import { Venues } from "./tickets.js" */
/** @typedef {{watch: OrderWatch, showing: Showing, venues: Venues, news: HTMLElement}} Scene */

const TICKETED = ["sold", "checked_in", "away", "completed"];
/** In a larger hall, the map opens on the buyer's seats. */
const MOST_SEATS_AT_A_GLANCE = 2000;

/** @param {Scene} scene */
function bill({ watch: { order }, venues }) {
  const lines = order.tickets.map(({ showing, seat, area = "", price }) => {
    const venue = venues.get(showing);
    const place = seat ? (venue?.layout.nameOf(seat) ?? seat) : area;
    return billLine(
      venue && venues.size > 1 ? `${titleOf(venue.showing)} · ${place}` : place,
      formatPrice(price, order.currency),
    );
  });
  return [
    h(
      "ul",
      { class: "bill" },
      lines,
      order.adjustments.map(({ label, amount }) =>
        billLine(label, formatMoney(amount, order.currency)),
      ),
    ),
    h(
      "p",
      { class: "total" },
      h("span", null, t("total")),
      h("b", { class: "number" }, formatPrice(order.total, order.currency)),
    ),
  ];
}

/**
 * @param {Scene} scene
 * @param {"release" | "cancel"} command
 */
const giveUpButton = ({ watch, news }, command) =>
  actionButton(
    t(command),
    async () => {
      if (!(await confirmDialog(t(command), t("giveUp.why"), t("giveUp.yes")))) return;
      await watch.act(command).then(
        () => fill(news),
        (error) => fill(news, refusalNotice(error)),
      );
    },
    "quiet",
  );

/**
 * @param {Scene} scene
 * @param {boolean} testPayments
 */
function unpaidCard(scene, testPayments) {
  const { watch, showing, news } = scene;
  const { state, split } = watch.order;
  return h(
    "section",
    { class: "card stack" },
    h(
      "div",
      { class: "opening" },
      h("h2", { class: "eyebrow" }, t(`timer.${state}`)),
      h(
        "p",
        { class: "figure" },
        countdown(() => watch.order.expires_at),
      ),
      h("p", { class: "small muted" }, t(`timer.${state}.why`)),
    ),
    split && notice("warn", t("seatsApart")),
    h("div", { class: "stack tight" }, bill(scene)),
    paymentControls(watch, showing, testPayments, news),
    giveUpButton(scene, "release"),
  );
}

/** @param {Order} order */
const refundNotice = ({ refunded, currency }) =>
  Number(refunded) > 0 &&
  notice("info", t("refundedAmount", { amount: formatMoney(refunded, currency) }));

/** @param {Scene} scene */
function ticketsView(scene) {
  const { order } = scene.watch;
  return h(
    "div",
    { class: "stack wallet" },
    h(
      "div",
      { class: "stack no-print" },
      h(
        "div",
        { class: "row spread" },
        h(
          "div",
          null,
          h("h2", { class: "confirmed" }, icon("check"), t("confirmed")),
          h("p", { class: "muted" }, t("showAtDoor")),
        ),
        actionButton([icon("print"), t("print")], () => print()),
      ),
      refundNotice(order),
    ),
    ticketList(order, scene.venues),
    isGuest() && h("p", { class: "small muted no-print" }, t("guestWarning")),
    h(
      "div",
      { class: "row spread no-print" },
      h("p", { class: "small muted" }, t("orderId"), " ", h("code", null, order.order)),
      order.state === "sold" && Number(order.paid) === 0 && giveUpButton(scene, "cancel"),
    ),
  );
}

/** @param {Scene} scene */
const endedView = ({ watch: { order }, showing }) =>
  h(
    "section",
    { class: "card narrow empty" },
    icon(order.state === "expired" ? "clock" : "ticket"),
    orderBadge(order.state),
    h("h2", null, t(`ended.${order.state}`)),
    order.state === "expired" && h("p", { class: "muted" }, t("ended.expired.why")),
    refundNotice(order),
    h("a", { class: "button primary", href: showingLink(showing.name) }, t("chooseAgain")),
  );

/**
 * @param {Order} order
 * @returns {Promise<Venues>}
 */
async function loadVenues({ items, refunded_items: refunded }) {
  const venues = new Map();
  for (const name of new Set([...items, ...refunded].map(({ showing }) => showing))) {
    const showing = await loadShowing(name);
    venues.set(name, { showing, layout: await loadLayout(showing.plan_id) });
  }
  return venues;
}

startPage({ title: t("yourOrder") }, async (main) => {
  const id = new URLSearchParams(location.search).get("order");
  if (!id) return location.replace("/orders");
  const first = await buyerApi.get(path`/v1/orders/${id}`);
  forgetPlaced(first);
  const venues = await loadVenues(first);
  const [{ showing }] = venues.values();
  const { test_payments: testPayments } = await gatewayFeatures();
  setTitle(`${t("yourOrder")} · ${titleOf(showing)}`);
  setBanner(
    h("p", { class: "eyebrow" }, t("yourOrder")),
    h("h1", null, titleOf(showing)),
    whenAndWhere(showing),
  );

  const [connection, news] = [0, 1].map(() => h("div", { class: "slot no-print" }));
  const body = h("div", { tabindex: -1 });
  const [side, mapCard] = [
    h("div", { class: "side" }),
    h("section", { class: "card", hidden: true }),
  ];
  const unpaidView = h("div", { class: "picker paying" }, side, mapCard);
  fill(main, h("div", { class: "stack" }, connection, news, body));

  const watch = new OrderWatch(first, (error) => {
    fill(connection, Boolean(error) && refusalNotice(error));
    show();
  });
  const scene = { watch, showing, venues, news };
  /** @type {SeatMap | undefined} */
  let map;
  let shown = "";

  // A heartbeat changes only the deadline, and must not take a button from under the buyer's finger.
  function show() {
    const { order } = watch;
    const key = JSON.stringify([order.state, order.tickets, order.total, order.refunded]);
    if (key === shown) return;
    if (isUnpaid(order)) {
      fill(side, unpaidCard(scene, testPayments));
      if (!unpaidView.isConnected) fill(body, unpaidView);
      map?.setSelection(ownSeats());
    } else {
      map?.destroy();
      fill(body, TICKETED.includes(order.state) ? ticketsView(scene) : endedView(scene));
    }
    if (shown) body.focus({ preventScroll: true });
    shown = key;
  }
  const ownSeats = () =>
    watch.order.items.flatMap((item) => (item.showing === showing.name && item.seats) || []);
  show();

  if (!isUnpaid(first) || ownSeats().length === 0) return;
  // The map only shows where the seats are, so paying goes on without it.
  map = await openSeatMap(showing, { pick: "none" }).catch(() => undefined);
  if (!map || !isUnpaid(watch.order)) return map?.destroy();
  fill(mapCard, map.element);
  mapCard.hidden = false;
  map.setSelection(ownSeats());
  if (map.layout.count > MOST_SEATS_AT_A_GLANCE) map.showSeats(ownSeats());
});
