// The steps by which staff refund an order and read the takings. `page` is at /admin, in English, and
// signed in with at least the role sales.

import { fillIn, openScreen, press } from "./cinema.js";

export const answer = (page, name) =>
  page.getByRole("dialog").getByRole("button", { name }).click();

/** Searches by an order's id, buyer, payment or reference. One match opens its card. */
export async function findOrder(page, text) {
  await openScreen(page, "orders");
  await page.locator(".order-filters").waitFor();
  await page.getByRole("searchbox").fill(text);
  await press(page, "Find");
}

/**
 * Refunds the places with these names, such as "Row A, Seat 7", or else the whole order. Returns the
 * amount as the page says it, such as "11.00 EUR".
 */
export async function refundOrder(page, text, places = []) {
  await findOrder(page, text);
  for (const place of places)
    await page.locator(".ticket-list").getByText(place, { exact: true }).check();
  await press(page, places.length > 0 ? "Refund chosen" : "Refund the order");
  await answer(page, /^Refund /);
  const news = await page.getByText("is now under “Refunds due”").innerText();
  return news.split(" is now")[0].replace("\u00a0", " ");
}

export async function settleAllRefunds(page) {
  await openScreen(page, "refunds");
  await page.getByRole("button", { name: /^Settle (all|it)/ }).click();
  await answer(page, /^Yes/);
  await page.getByText("No refund is due").waitFor();
}

/** Each row of the page's table, as its cells' texts by their columns' labels. */
export const readTable = (page) =>
  page
    .locator("tbody tr")
    .evaluateAll((rows) =>
      rows.map(({ cells }) =>
        Object.fromEntries(
          [...cells].map((cell) => [
            cell.dataset.label,
            cell.innerText.replace(/\s+/g, " ").trim(),
          ]),
        ),
      ),
    );

/** Sets the reports' range. Without dates it is a week either side of today. */
export async function openReports(page, { from, to, venue } = {}) {
  await openScreen(page, "reports");
  await fillIn(page, { Venue: venue, "Showings from": from, Through: to });
}

/**
 * Returns the `totals`, as [{takings, currency}] like those of `usher report sales`, and the table's
 * `rows`. `by` is a button's label, such as "Till". Something must have been sold in the range.
 */
export async function readTakings(page, { by = "Day", ...range } = {}) {
  await openReports(page, range);
  await press(page, "Takings");
  await press(page, by);
  await page.getByRole("columnheader", { name: by }).waitFor();
  const figures = page.locator(".report-figures > *", { hasText: "Takings" }).locator("dd");
  const totals = (await figures.allInnerTexts()).map((text) => {
    const [takings, currency] = text.replaceAll(",", "").split("\u00a0");
    return { takings, currency };
  });
  return { totals, rows: await readTable(page) };
}
