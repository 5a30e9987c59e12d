// Must compile against the packed package, with each marked line an error.

import { Client, OutcomeUnknown, SeatTaken, toMinor, verifyWebhook } from "usher-client";
import type { Order, OrderState, SeatState } from "usher-client";

const usher = new Client(["127.0.0.1:7400"], { token: "secret", tls: true });
const items = [{ showing: "gala", seats: ["A-1"] }] as const;

try {
  const locked: Order = await usher.lock({ buyer: "li", items }, { signal: AbortSignal.abort() });
  const amount = toMinor("45.00", "EUR");
  await usher.sell({ order: locked.order, payment: "pi_1", amount, currency: "EUR" });
  locked.expiresAt satisfies Date | null;
} catch (error) {
  if (error instanceof SeatTaken) error.seats satisfies string[];
  if (error instanceof OutcomeUnknown) await usher.call(error.operation, error.request);
}

for await (const order of usher.orders({ state: "sold" })) order.state satisfies OrderState;
for await (const page of usher.pages("ReadArchive", { archive: 1n })) page.orders satisfies Order[];
for await (const { map } of usher.watchSeats({ showing: "gala" })) {
  map.states?.get("A-1") satisfies SeatState | undefined;
}
const feed = usher.events({ follow: true });
for await (const event of feed) [event.sequence, feed.cursor] satisfies [bigint, string];
(await usher.call("GetStatus", {})).sequence satisfies bigint;
verifyWebhook("{}", new Headers(), "whsec_").id satisfies string;

// @ts-expect-error: a misspelt field
await usher.lock({ buyer: "li", items, vouchers: "SPRING" });
// @ts-expect-error: no buyer
await usher.lock({ items });
// @ts-expect-error: an amount is minor units
await usher.sell({ order: "", payment: "pi_1", amount: "45.00", currency: "EUR" });
// @ts-expect-error: no such state
usher.orders({ state: "paid" });
// @ts-expect-error: no such operation
await usher.call("Steal", {});
// @ts-expect-error: an order has no pages
usher.pages("GetOrder", { order: "" });
