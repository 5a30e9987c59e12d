// The steps by which a manager sets up a cinema in the back office. `page` is at /admin, in English,
// and signed in as an admin.

/** Goes to a screen, such as "schedule" or "prices?add=1", without loading the page again. */
export const openScreen = (page, fragment) =>
  page.evaluate((to) => void (location.hash = to), fragment);

/** A field by the start of its label. Of several, the last. */
export const fieldOf = (page, label) =>
  page
    .locator("label.field")
    .filter({ has: page.locator(`xpath=./span[1][.="${label}" or starts-with(., "${label} (")]`) })
    .locator("input, select, textarea")
    .last();

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Fills in fields by their labels, and leaves out those whose value is undefined. */
export async function fillIn(page, values) {
  for (const [label, value] of Object.entries(values)) {
    if (value === undefined) continue;
    const field = fieldOf(page, label);
    const isChoice = await field.evaluate(({ tagName }) => tagName === "SELECT");
    await (isChoice ? field.selectOption({ label: value }) : field.fill(String(value)));
  }
}

export async function save(page, name) {
  await press(page, "Save");
  await page.getByText(`“${name}” was saved.`).waitFor();
}

/** `more` has further fields by their labels. */
export async function addFilm(page, title, minutes, more = {}) {
  await openScreen(page, "productions?add=1");
  await fillIn(page, { Title: title, "Length in minutes": minutes, ...more });
  await save(page, title);
}

/** Its seats are A-1 and so on. The last `premiumRows` have the category premium. */
export async function addHall(page, name, { rows, seats, premiumRows }) {
  await openScreen(page, "halls?add=1");
  await fillIn(page, {
    "Name of the hall": name,
    Rows: rows,
    "Seats in a row": seats,
    "Premium rows at the back": premiumRows,
  });
  await save(page, name);
}

/** `categories`, `types` and `fees`, which are for each ticket, give amounts by name. */
export async function addPriceList(page, name, { currency, price, ...parts }) {
  await openScreen(page, "prices?add=1");
  await fillIn(page, { Name: name, Currency: currency, "Price of a seat": price });
  for (const [part, add, nameLabel, amountLabel] of [
    ["categories", "Price a category", "Category", "Price"],
    ["types", "Add a ticket type", "Ticket type", "Price"],
    ["fees", "Add a fee", "Name of the fee", "Amount"],
  ]) {
    for (const [what, amount] of Object.entries(parts[part] ?? {})) {
      await press(page, add);
      await fillIn(page, { [nameLabel]: what, [amountLabel]: amount });
    }
  }
  await save(page, name);
}

/** What setUpCinema makes. */
export const CINEMA = {
  venue: "Rex",
  zone: "Europe/Berlin",
  film: "Night Train",
  hall: "Screen 1",
  plan: { rows: 6, seats: 10, premiumRows: 2 },
  prices: {
    currency: "EUR",
    price: "10",
    categories: { premium: "14" },
    types: { child: "6" },
    fees: { booking: "1" },
  },
};

export async function setUpCinema(page) {
  await addFilm(page, CINEMA.film, 118, { "Title in Chinese": "夜行列车", "Age rating": "12" });
  await addHall(page, CINEMA.hall, CINEMA.plan);
  await addPriceList(page, "Standard", CINEMA.prices);
}

/**
 * Adds the first showings after setUpCinema: seven days from the date `from`, or from today, whose
 * past times are left out. Returns the names of the week's showings, by their start.
 */
export async function scheduleWeek(
  page,
  { from, times = "14:00, 19:30", zone = CINEMA.zone } = {},
) {
  await openScreen(page, "schedule?add=1");
  await fillIn(page, { Venue: CINEMA.venue, "Time zone": zone, "First day": from, Times: times });
  await page.getByText("will be added").waitFor();
  await press(page, "Save the showings");
  await page.getByText("now in the schedule").waitFor();
  const links = page.locator('.slot a[href^="#showing?"]');
  await links.first().waitFor();
  const hashes = await links.evaluateAll((all) => all.map(({ hash }) => hash));
  return hashes.map((hash) => new URLSearchParams(hash.split("?")[1]).get("showing"));
}
