// What the tests of choosing share.

import { button } from "../shop.js";

/** Does `act`, and returns the order to whose page that leads. The page itself has its own tests. */
export async function orderAfter(shop, page, act) {
  const stand = { contentType: "text/html", body: "<link rel=icon href=/icon.svg>" };
  await page.route("**/order?*", (route) => route.fulfill(stand), { times: 1 });
  await act();
  await page.waitForURL("**/order?*");
  return shop.usher.ok("order", new URL(page.url()).searchParams.get("order"));
}

export const orderBy = (shop, page, label) =>
  orderAfter(shop, page, () => button(page, label).last().click());

export const placesOf = ({ tickets }) => tickets.map(({ seat, area }) => seat ?? area);

export const inAnHour = () => new Date(Date.now() + 3_600_000).toISOString();
