// The steps by which staff sell at the counter and admit at the door. `page` is in English, and
// signed in with at least the role sales to sell, or door to admit.

/** `showing` matches a time or a title. Without a `date` it is today's. */
export async function chooseShowing(page, { venue, date, showing }) {
  if (new URL(page.url()).pathname !== "/counter") await page.goto("/counter");
  if (venue) await page.getByLabel("Venue").selectOption(venue);
  if (date) await page.getByLabel("Day", { exact: true }).fill(date);
  const choice = page.getByRole("radio", { name: showing }).first();
  await choice.check();
  await page.locator(".sale .picks").waitFor();
}

const plain = (text) => text.replace(/\s+/g, " ").trim();

/** Waits for the total of the sale under way, such as "22.00 EUR". */
export const readTotal = async (page) =>
  plain(await page.locator(".sale .due b", { hasText: /\d/ }).innerText());

/** Waits until the sale is made, and gives its `order` and the `codes` on its printed tickets. */
export async function readSale(page) {
  await page.getByRole("region", { name: "Sold", exact: true }).waitFor();
  const paper = page.locator("[data-order]");
  const order = await paper.getAttribute("data-order");
  return { order, codes: await paper.locator(".ticket code").allTextContents() };
}

/**
 * Sells the `best` seats of a showing, which is named as for chooseShowing. `types` has the labels of
 * the first tickets' types, and `method` is "Cash" or "Card". Returns the `total`, `order` and `codes`.
 */
export async function sellAtCounter(
  page,
  { best = 1, types = [], voucher, method = "Cash", ...which },
) {
  await chooseShowing(page, which);
  await page.getByRole("button", { name: `Best ${best}`, exact: true }).click();
  for (const [at, label] of types.entries())
    await page.locator(".picks select").nth(at).selectOption({ label });
  if (voucher) {
    await page.getByLabel("Voucher").fill(voucher);
    await page.keyboard.press("Enter");
  }
  const total = await readTotal(page);
  await page.getByRole("button", { name: method, exact: true }).click();
  return { total, ...(await readSale(page)) };
}

/** Waits for a verdict, and gives all its words, such as "Admit Row A, Seat 4 · Child …". */
export async function readVerdict(page) {
  const words = await page.waitForFunction(
    () => document.querySelector(".verdict:not(.ready, .checking)")?.innerText,
  );
  return plain(await words.jsonValue());
}

/** Enters a code as a hand scanner does, and gives the verdict. */
export async function scanTicket(page, code) {
  if (new URL(page.url()).pathname !== "/scan") await page.goto("/scan");
  await page.getByLabel("Ticket code").fill(code);
  await page.keyboard.press("Enter");
  return readVerdict(page);
}
