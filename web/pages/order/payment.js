// The ways to pay for an order. The venue's own payment page comes first, then the gateway's
// providers, then the test provider where that is switched on, and last the box office.

import { Problem } from "../lib/api.js";
import { formatMoney } from "../lib/i18n.js";
import { asItems } from "../lib/places.js";
import { ownerApi } from "../lib/session.js";
import { orderLink } from "../lib/showings.js";
import { browserStore } from "../lib/store.js";
import { html, nothing, when } from "../ui/draw.js";
import { badge, loading, notice } from "../ui/widgets.js";
import { hasAttempt, orderAction, orderRoute } from "./readings.js";
import { isHeld, needsPaying, showingIn } from "./rules.js";
import { t } from "./words.js";

/** @import { WholeOrder } from "../lib/types.js" */
/** @import { Scene } from "./order-page.js" */
/** @import { Paying, Provider } from "./readings.js" */

export const payAction = orderAction();

/** @type {{attempt: string, url?: string, qr?: string} | null} the last that this page began */
let started = null;

/**
 * The showing's `payment_url` with the order and the way back, or null unless it is a web address.
 * @param {WholeOrder} order
 */
function paymentPage(order) {
  const { payment_url: url = "" } = showingIn(order, order.items[0].showing).details;
  if (!/^(https?:\/\/[^/]|\/[^/\\])/.test(url)) return null;
  const address = new URL(url, location.origin);
  address.searchParams.set("order", order.order);
  address.searchParams.set("return", location.origin + orderLink(order.order));
  return address;
}

/** @param {WholeOrder} order */
const declinesOf = ({ history }) => history.filter(({ kind }) => kind === "declined").length;

/**
 * Whether money may be on its way. Of the venue's own page nothing is known but its declines.
 * @param {Scene} scene
 */
export function mayHavePaid({ order, paying }) {
  if (hasAttempt(paying, "open", "processing", "paid")) return true;
  if (!paymentPage(order)) return false;
  const left = browserStore.get("leftToPay");
  if (left?.order === order.order) return left.declines === declinesOf(order);
  return order.state === "awaiting_payment" && declinesOf(order) === 0;
}

/**
 * Looks once more before it asks for money: the order may have been paid or changed since.
 * @param {WholeOrder} shown
 */
async function checkOut(shown) {
  const order = await ownerApi.get(orderRoute);
  if (!needsPaying(order) || order.to_pay !== shown.to_pay) throw new Problem("wrong_state", 409);
  if (order.state === "locked") await ownerApi.post(`${orderRoute}/checkout`);
}

/**
 * Best seats among mixed prices can turn out to be free, and a lock is only ever sold by a payment.
 * @param {WholeOrder} order
 */
async function bookAnew({ order, tickets }) {
  await ownerApi.post(`${orderRoute}/release`);
  const booking = await payAction.once(order, (id) =>
    ownerApi.post("/v1/bookings", { items: asItems(tickets), order: id }),
  );
  location.replace(orderLink(booking.order));
}

/**
 * @param {WholeOrder} order
 * @param {Paying} paying
 * @param {string} amount
 * @param {string} classes
 */
function providerControls(order, { providers, attempts }, amount, classes) {
  /** @param {Provider} provider */
  function offer({ kind, name }) {
    const provider = t.or(`provider.${kind}`, name);
    async function start() {
      await checkOut(order);
      started = await ownerApi.post(`${orderRoute}/pay`, { provider: name });
      if (started?.url) location.assign(started.url);
    }
    return payAction.button(t("payWith", { amount, provider }), start, { classes });
  }
  const isOpen = attempts.some((one) => one.attempt === started?.attempt && one.state === "open");
  const code = (/** @type {string} */ qr) =>
    html`<figure class="pay-code">
      <img src=${qr} alt=${t("payCode")} />
      <p>${t("payCode.how")}</p>
    </figure>`;
  return html`${when(isOpen && started?.qr, code)}${providers.map(offer)}`;
}

/**
 * @param {WholeOrder} order
 * @param {string} label
 */
function testControls(order, label) {
  const pretend = (/** @type {string} */ outcome) => async () => {
    await checkOut(order);
    await ownerApi.post(`${orderRoute}/test-payment`, { outcome });
    if (outcome === "late")
      return { tone: /** @type {const} */ ("info"), content: t("test.late.done") };
  };
  return html`<div class="test-pay stack tight">
    <p class="row small">${badge("warn", t("test.badge"))} ${t("test.noMoney")}</p>
    ${payAction.button(label, pretend("succeed"), { classes: "primary wide" })}
    <details>
      <summary>${t("test.others")}</summary>
      <div class="row">
        ${["fail", "late", "twice"].map((outcome) =>
          payAction.button(t(`test.${outcome}`), pretend(outcome), { classes: "small" }),
        )}
      </div>
    </details>
  </div>`;
}

/** @param {Scene} scene */
function waysToPay(scene) {
  const { order, paying, features } = scene;
  const amount = formatMoney(order.to_pay, order.currency);
  const classes = mayHavePaid(scene) ? "wide" : "primary wide";
  /** @type {(label: string, task: () => Promise<void>) => unknown} */
  const button = (label, task) => payAction.button(label, task, { classes });

  if (Number(order.total) === 0 && order.offer) return button(t("bookNow"), () => checkOut(order));
  // Booking the same seats anew would lose a voucher, a type or a season.
  const isPlain =
    !order.adjustments.length && !order.season && !order.tickets.some((one) => one.type);
  if (Number(order.total) === 0 && isPlain) return button(t("bookNow"), () => bookAnew(order));

  const page = paymentPage(order);
  if (page) {
    return button(t("pay", { amount }), async () => {
      await checkOut(order);
      browserStore.set("leftToPay", { order: order.order, declines: declinesOf(order) });
      location.assign(page);
    });
  }
  if (!paying) return loading();
  if (paying.providers.length > 0) return providerControls(order, paying, amount, classes);
  if (features.test_payments && isHeld(order)) return testControls(order, t("pay", { amount }));
  if (order.state === "locked") return button(t("payAtBoxOffice"), () => checkOut(order));
  return notice(
    "info",
    html`<p>${t(isHeld(order) ? "showAtBoxOffice" : "showAtBoxOffice.booking")}</p>
      <code class="reference">${order.order}</code>`,
  );
}

/** @param {Scene} scene of an order that needs paying */
export function paymentControls(scene) {
  const { order, paying, isCurrent } = scene;
  if (!isCurrent) return notice("warn", t("pay.unknown"));
  if (hasAttempt(paying, "paid")) return notice("good", t("attempt.paid"));
  if (hasAttempt(paying, "processing")) return nothing;
  const hasFailed =
    order.history.at(-1)?.kind === "declined" || paying?.attempts.at(-1)?.state === "closed";
  const news = mayHavePaid(scene)
    ? notice("info", t("attempt.open"))
    : when(hasFailed, () => notice("bad", t("attempt.closed")));
  return html`<div class="stack tight">${news}${waysToPay(scene)}</div>`;
}
