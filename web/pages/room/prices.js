// What a seat costs in some slots, and the way to pay for it.

import { sumOf } from "../lib/amounts.js";
import { path } from "../lib/api.js";
import { formatMoney } from "../lib/i18n.js";
import { buyerApi } from "../lib/session.js";
import { orderLink } from "../lib/showings.js";
import { confirmDialog } from "../ui/dialog.js";
import { t } from "./messages.js";
import { layoutOf } from "./rooms.js";

/** @import { Order, Showing } from "../lib/types.js" */

/** @type {(seat: string, slots: Showing[]) => string | undefined} for views; undefined until known */
export function totalOf(seat, slots) {
  const prices = slots.flatMap(({ plan_id: plan, prices }) => {
    const category = layoutOf(plan).value?.desks.get(seat)?.category;
    return prices.find((price) => price.category === category) ?? [];
  });
  if (prices.length < slots.length) return undefined;
  const fees = [...slots.flatMap((slot) => slot.ticket_fees ?? []), ...(slots[0].order_fees ?? [])];
  return sumOf([...prices, ...fees].map(({ amount }) => amount));
}

/**
 * Goes to the page of a held order, unless the visitor will not pay a total that they have not seen.
 * @type {(order: Order, expected: string) => Promise<boolean>}
 */
export async function goToPay({ order, total, currency }, expected) {
  const [was, now] = [expected, total].map((amount) => formatMoney(amount, currency));
  const agrees =
    Number(total) === Number(expected) ||
    (await confirmDialog(t("price.differs"), t("price.from", { was, now }), t("pay")));
  if (agrees) location.assign(orderLink(order));
  else await buyerApi.post(path`/v1/orders/${order}/release`);
  return agrees;
}
