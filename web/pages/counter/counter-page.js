// /counter: sells to one walk-in after another.

import { tabStore } from "../lib/store.js";
import { seatMaps } from "../seatmap/seat-map.js";
import { showingLabel } from "../staff/showings.js";
import { startStaffPage } from "../staff/sign-in.js";
import { venueOrUsual, venuesOf } from "../staff/venues.js";
import { Action } from "../ui/action.js";
import { focusOn, html, when } from "../ui/draw.js";
import { waitingPage } from "../ui/page.js";
import { refresh } from "../ui/remote.js";
import { emptyCard, loaded, loading, notice } from "../ui/widgets.js";
import { basketView } from "./basket.js";
import { adopt, chooseSeats, desk, draft, nextCustomer } from "./draft.js";
import { keyButton } from "./keys.js";
import { t } from "./messages.js";
import { paymentView, pendingView } from "./payment.js";
import { seller } from "./seller.js";
import { chosenShowing, isToday, showingList } from "./showings.js";
import { printSale, soldViews } from "./sold.js";
import { tillCard } from "./till.js";

/** @import { Showing } from "../lib/types.js" */
/** @import { SeatMap } from "../seatmap/seat-map.js" */
/** @import { Operator } from "../staff/operator.js" */
/** @import { Sale } from "./seller.js" */

const mapOf = seatMaps({ onSelect: chooseSeats });

/** The keyboard goes back to where a sale starts. */
const startOver = () => focusOn(".day-showings :checked");

/** @type {(sale: Sale, isNew: boolean) => void} */
const show = (sale, isNew) => tabStore.set("sold", { sale, isNew });

/** @param {Operator} operator */
function counter(operator) {
  const newAction = () => new Action({ about: () => [draft, desk.till], t });
  let selling = newAction();
  let isLookingBack = false;
  const sales = seller(operator.api, (sale) => {
    show(sale, true);
    isLookingBack = false;
    nextCustomer();
    // The next sale need not wait until the last one's action has read everything afresh.
    if (selling.running === null) refresh();
    selling = newAction();
    if (desk.printAlways) printSale(sale.order);
    startOver();
  });
  const sold = soldViews(operator.api);
  const till = tillCard(operator, (sale) => {
    show(sale, false);
    isLookingBack = true;
    focusOn(".sold button");
  });

  function clear() {
    nextCustomer();
    startOver();
  }

  /** @type {(showing: Showing, map: SeatMap) => unknown} */
  const saleView = (showing, map) =>
    html`<p class="small">${showingLabel(showing)}</p>
      ${when(!isToday(showing), () => notice("warn", t("notToday")))} ${basketView(showing, map)}
      ${when(draft.picks.length > 0, () => paymentView(sales, selling, showing, map))}`;

  return () => {
    const venues = venuesOf(operator);
    if (!venues.value) return waitingPage(venues);
    desk.venue = venueOrUsual(venues.value, desk.venue);
    const [{ showing, isLoading }, pending] = [chosenShowing(operator), sales.pending()];
    if (showing) adopt(showing);
    const map = showing && mapOf(showing);
    const seats = draft.picks.flatMap(({ seat }) => seat ?? []);
    /** @type {{sale: Sale, isNew: boolean} | null} */
    const last = tabStore.get("sold");
    const hall =
      showing && map
        ? html`<div class="card" ?hidden=${map.value?.layout.count === 0}>
            ${loaded(map, (one) => one.view(showing, seats), t)}
          </div>`
        : isLoading
          ? loading()
          : emptyCard("ticket", t("chooseShowing"));
    const sale = pending
      ? pendingView(sales, selling, pending)
      : showing && map?.value && saleView(showing, map.value);
    // The last customer's "Sold" must not come back when the next one's sale is cleared.
    if (last?.isNew && draft.picks.length > 0) show(last.sale, false);
    const isFree = !pending && (draft.picks.length === 0 || isLookingBack);
    const main = html`<div class="counter no-print">
        <h1 class="visually-hidden">${t("page.counter")}</h1>
        <div class="stack tight day" ?inert=${pending}>${showingList(operator)}</div>
        <div class="hall" ?inert=${pending}>${hall}</div>
        <div class="stack side">
          <section class="card stack tight sale" ?hidden=${!sale}>
            <div class="row spread">
              <h2>${t("sale")}</h2>
              ${when(!pending, () => keyButton("Escape", t("clear"), clear, "small quiet"))}
            </div>
            ${sale}
          </section>
          ${when(isFree && last, (one) => sold.card(one.sale, one.isNew))}
        </div>
        ${till()}
      </div>
      ${when(last, (one) => sold.paper(one.sale))}`;
    return { title: t("page.counter"), main };
  };
}

startStaffPage("sales", counter);
