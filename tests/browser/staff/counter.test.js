// The counter and the door.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";

import { example, until } from "../../support/usher.js";
import { catchUp, Site } from "../harness.js";
import {
  chooseShowing,
  readSale,
  readTotal,
  readVerdict,
  scanTicket,
  sellAtCounter,
} from "./counter.js";

const MARKUP = "<img src=x> Heidi";
/** A zone in which it is about noon, so that no test meets midnight. */
const offset = new Date().getUTCHours() - 12;
const zone = `Etc/GMT${offset < 0 ? "" : "+"}${offset}`;

let site, usher, page;

/** As a colleague at another desk. */
async function api(route, body, method = body ? "POST" : "GET") {
  const reply = await fetch(`${site.url}/v1/${route}`, {
    method,
    headers: { Authorization: `Bearer ${usher.tokens.admin}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!reply.headers.get("Content-Type").includes("json")) return reply.text();
  const json = await reply.json();
  assert.equal(json.status, "ok", `${route}: ${json.detail}`);
  return json;
}

const sees = (text) => page.getByText(text).locator("visible=true").first().waitFor();
const press = (name) => page.getByRole("button", { name, exact: true }).first().click();
const ordersOf = async (showing) => (await api(`orders?showing=${showing}`)).orders;
const attendance = (showing) => api(`reports/attendance?showing=${showing}`);

async function ticketsFor(showing, best) {
  const { order } = await api("bookings", {
    showings: [showing],
    buyer: "li",
    best,
    counter: true,
  });
  return { order, codes: (await api(`orders/${order}/tickets`)).tickets.map(({ code }) => code) };
}

/** Each is refused at once and for good, as a proxy would, so that no test waits for retries. */
const lose = (route) =>
  route.fulfill({ status: 504, headers: { "Retry-After": "60" }, body: "Gateway Time-out" });
const loseReply = (route) => route.fetch().then(() => lose(route));

const onSales = (handle) => page.route("**/v1/bookings", handle);

/** Counts the dialogs and sounds, which a headless browser has none of. */
function spy() {
  Object.assign(window, { prints: [], waves: [] });
  window.print = () => window.prints.push(document.querySelectorAll("[data-order] img.qr").length);
  OscillatorNode.prototype.start = function () {
    window.waves.push(this.type);
  };
  OscillatorNode.prototype.stop = () => {};
}

before(async () => {
  site = await Site.start({ usher: { tokens: true } });
  usher = site.usher;
  await usher.ok("plan", "import", "hall", example("hall.csv"));
  const titles = { dune: "Dune", heidi: MARKUP, up: "Up", jaws: "Jaws", alien: "Alien" };
  for (const [at, [name, title]] of Object.entries(titles).entries()) {
    const terms = {
      ...{ plan: "hall", title, venue: "Rex", hall: `${at + 1}`, zone, currency: "EUR" },
      starts_at: new Date(Date.now() + (at + 2) * 1_800_000).toISOString(),
      prices: [{ amount: "10" }, { category: "premium", amount: "15" }],
      types: [{ type: "child", amount: "6" }],
      staff_types: ["comp"],
      ticket_fees: [{ label: "booking", amount: "1" }],
      // No limit and no waiting room binds the counter.
      settings: {
        seats_per_order: "2",
        admit_per_second: "1",
        re_entry: name === "jaws" ? "allow" : "refuse",
      },
    };
    await api(`showings/${name}`, terms, "PUT");
  }
  await usher.ok("voucher", "create", "TEN", "--off", "10%");
  page = await site.visit(`/counter#token=${usher.tokens.sales}`);
  await page.addInitScript(spy);
  await page.evaluate(spy);
});
afterEach(async () => {
  await page.unrouteAll({ behavior: "ignoreErrors" });
  site.assertClean();
});
after(() => site?.stop());

test("a cashier sells by keyboard alone, gives change, prints, and serves the next", async () => {
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  await page.getByRole("radio").first().focus();
  await keys("Space");
  await page.locator(".picks").waitFor();
  await keys("3");
  await page.getByLabel("Type of Best seat 1").press("ArrowDown");
  await page.getByLabel("Voucher").pressSequentially("ten\n");
  assert.equal(await readTotal(page), "26.40 EUR");
  await keys("F2", "2", "0", "Enter");
  await sees("6.40 EUR too little");
  assert.deepEqual(await ordersOf("dune"), []);
  await keys("Backspace", "Backspace", "5", "0");
  await sees("Change 23.60 EUR");
  await site.review(page, "counter");
  await keys("Enter");
  const { order, codes } = await readSale(page);
  await keys("F8");
  assert.match(await page.locator(".sold").innerText(), /Change\s+23\.60/);
  await page.waitForFunction(() => window.prints.length > 0);
  assert.deepEqual(await page.evaluate(() => window.prints), [3]);
  const { tickets } = await api(`orders/${order}/tickets`);
  assert.deepEqual(
    codes,
    tickets.map(({ code }) => code),
  );
  assert.deepEqual(
    tickets.map(({ type }) => type),
    ["child", null, null],
  );
  await page.emulateMedia({ colorScheme: "dark" });
  await site.review(page, "counter-sold");
  await page.emulateMedia({ media: "print" });
  const paper = await page.locator("body").innerText();
  assert.match(paper, /Receipt.*26\.40.*Cash received 50\.00/s);
  assert.doesNotMatch(paper, /This till/);

  await page.emulateMedia({ media: null, colorScheme: null });

  await keys("1");
  assert.equal(await readTotal(page), "11.00 EUR");
  assert.equal(await page.locator(".sold").count(), 0);
  await keys("F4", "F4");
  await sees("Taken in all 37.40 EUR");
  await sees("Cash (1) 26.40 EUR");
  await sees("Card (1) 11.00 EUR");
  assert.equal((await ordersOf("dune")).length, 2);
  assert.equal(await page.evaluate(() => sessionStorage.getItem("usher.login")), null);
});

test("each seat and standing place gets the type that stands beside it", async () => {
  await chooseShowing(page, { showing: MARKUP });
  await sees(`${MARKUP} ·`);
  await page.locator(".map-view").press("Enter");
  const standing = page.getByRole("button", { name: /^Standing/ });
  for (let count = 0; count < 3; count += 1) await standing.click();
  await page.locator(".picks select").last().selectOption("comp");
  assert.equal(await readTotal(page), "33.00 EUR");
  await press("Card");
  const { tickets } = await api(`orders/${(await readSale(page)).order}`);
  const kinds = tickets.map(({ area, type }) => `${area ?? "seat"} ${type}`).sort();
  assert.deepEqual(kinds, ["seat null", "standing comp", "standing null", "standing null"]);

  await standing.click();
  await press("Best 1");
  await page.getByLabel("Type of Best seat 1").selectOption("child");
  await sees("choose the seats on the map");
  await page.getByLabel("Type of Standing").selectOption("comp");
  assert.equal(await readTotal(page), "7.00 EUR");
  await press("Cash");
  const mixed = await api(`orders/${(await readSale(page)).order}`);
  assert.equal(mixed.tickets.find(({ seat }) => seat).type, "child");

  await page.getByLabel("Print after each sale").check();
  const free = await sellAtCounter(page, { showing: MARKUP, types: ["Comp"] });
  await page.waitForFunction(() => window.prints.at(-1) === 1);
  assert.deepEqual([free.total, free.codes.length], ["0.00 EUR", 1]);
});

test("nothing is sold at a total that the cashier did not see, nor a seat that has gone", async () => {
  await chooseShowing(page, { showing: "Up" });
  await sees("Up ·");
  await page.locator(".map-view").press("Enter");
  await page.getByLabel("Voucher").fill("NONE");
  await press("Card");
  await sees("That voucher is unknown");
  await page.getByLabel("Voucher").fill("");
  await press("Apply");
  assert.equal(await readTotal(page), "11.00 EUR");
  await api("showings/up", { prices: [{ category: "standard", amount: "12" }] }, "PATCH");
  await press("Cash");
  await sees("the price has changed");
  assert.equal(await readTotal(page), "13.00 EUR");

  const [, row, number] = /Row (\w+), Seat (\d+)/.exec(await page.locator(".picks").innerText());
  await api("bookings", {
    showings: ["up"],
    buyer: "li",
    seats: [`${row}-${number}`],
    counter: true,
  });
  await press("Cash");
  await sees(`Someone else has Row ${row}, Seat ${number}`);
  assert.deepEqual(
    (await ordersOf("up")).map(({ buyer }) => buyer),
    ["li"],
  );
  await page.keyboard.press("Escape");
});

test("a lost reply, a reload and a restart neither sell twice nor hide a sale", async () => {
  const earlier = (await ordersOf("up")).length;
  const sold = async () => (await ordersOf("up")).length - earlier;
  async function sellInVain(handle) {
    await onSales(handle);
    await press("Best 1");
    await readTotal(page);
    await press("Cash");
    await sees("may or may not be made");
    assert.equal(await page.locator(".sold").count(), 0);
  }
  await page.route("**/v1/orders/*", lose);
  await sellInVain(loseReply);
  for (const name of ["Send it again", "Give it up"]) {
    await press(name);
    await sees("No answer came from the server");
  }
  await usher.server.stop();
  await usher.serve();
  await page.reload();
  await sees("may or may not be made");
  await page.unrouteAll();
  await catchUp(page);
  await readSale(page);
  assert.equal(await sold(), 1);

  await sellInVain(lose);
  await page.unrouteAll();
  await press("Send it again");
  await readSale(page);
  await sellInVain(lose);
  await press("Give it up");
  await sees("Nothing was sold.");
  assert.equal(await sold(), 2);
});

test("the door admits once, says why not, counts, and undoes", async () => {
  const { order, codes } = await ticketsFor("jaws", 3);
  await page.goto(`/scan#token=${usher.tokens.door}`);
  await page.getByLabel("Gate").fill("north");
  await page.keyboard.type(`${codes[0].toLowerCase()}\n`);
  assert.match(await readVerdict(page), /^Admit Row A, Seat \d+ · Full price Jaws/);
  await sees("At this gate");
  await site.review(page, "scan");
  assert.deepEqual((await attendance("jaws")).gates, [{ gate: "north", entries: 1, exits: 0 }]);
  assert.match(await scanTicket(page, codes[0]), /^Do not admit A-\d+ Already used: admitted/);
  assert.deepEqual(await page.evaluate(() => window.waves), ["sine", "square"]);
  await page.route("**/v1/scans/undo", loseReply, { times: 1 });
  await press("Undo");
  await sees("No answer came from the server");
  await press("Undo");
  await sees("is unused again");
  assert.equal(await page.locator(".verdict.admitted, .scans .good").count(), 0);
  assert.match(await scanTicket(page, codes[0]), /^Admit/);

  await press("Going out");
  assert.match(await scanTicket(page, codes[0]), /^Exit recorded/);
  assert.match(await scanTicket(page, codes[1]), /^Exit not recorded.*not count as inside/);
  await press("Coming in");
  assert.match(await scanTicket(page, codes[0]), /^Admit/);
  await api("showings/dune", { settings: { entry_before: "1m" } }, "PATCH");
  const [early] = (await ticketsFor("dune", 1)).codes;
  assert.match(
    await scanTicket(page, early),
    /^Do not admit Too early: entry opens in \d+ minutes/,
  );
  assert.match(await scanTicket(page, MARKUP), /^Do not admit No ticket has this code/);
  await usher.ok("refund", order, "--ticket", codes[2]);
  assert.match(await scanTicket(page, codes[2]), /^Do not admit This ticket was refunded/);

  // The scanner types while the list has the focus.
  const list = page.getByRole("combobox", { name: "Showing" });
  await list.selectOption("alien");
  await list.focus();
  await page.keyboard.type(`${codes[1]}\n`);
  assert.match(await readVerdict(page), /^Do not admit This ticket is for another showing/);
  assert.equal(await list.inputValue(), "alien");
  assert.equal(await page.getByRole("button", { name: "Going out" }).count(), 0);
});

test("the door shows no yes for another code, nor without an answer", async () => {
  const { codes } = await ticketsFor("alien", 4);
  const [box, verdict] = [page.getByLabel("Ticket code"), page.locator(".verdict")];
  const held = [];
  const enter = (code) => box.fill(code).then(() => box.press("Enter"));
  assert.match(await scanTicket(page, codes[0]), /^Admit/);
  await box.press("7");
  assert.match(await verdict.innerText(), /^Ready/);

  await page.route("**/v1/scans", (route) => held.push(route));
  for (const code of [codes[1], "forged", codes[2], codes[2]]) await enter(code);
  await until(() => held.length === 3);
  await held[0].continue();
  await page.locator(".scans li:nth-child(3) .good").waitFor();
  assert.match(await verdict.innerText(), /^Checking/);
  await held[2].continue();
  assert.match(await readVerdict(page), /^Admit/);
  await held[1].continue();
  await sees("just before this one did not pass");
  assert.equal(held.length, 3);

  await page.route("**/v1/scans", (route) => route.fulfill({ body: "Sign in to this network" }));
  assert.match(await scanTicket(page, codes[3]), /^No answer/);
  await page.route("**/v1/scans", loseReply);
  assert.match(await scanTicket(page, codes[3]), /^No answer/);
  assert.equal((await attendance("alien")).admitted, 4);
  await page.unrouteAll();
  await page.reload();
  assert.match(await readVerdict(page), /^No answer/);
  assert.match(await scanTicket(page, codes[3]), /^Admit/);
  assert.match(await scanTicket(page, codes[3]), /Already used/);
});

test("the camera reads a real QR code, once for as long as it sees it", async () => {
  const { order } = await ticketsFor("alien", 2);
  const pictures = await Promise.all([0, 1].map((at) => api(`orders/${order}/tickets/${at}/qr`)));
  const scans = [];
  page.on("request", (request) => request.url().endsWith("/v1/scans") && scans.push(request));
  await page.evaluate(() => {
    navigator.mediaDevices.getUserMedia = () =>
      Promise.reject(new DOMException("", "NotAllowedError"));
  });
  assert.equal(await page.evaluate(() => "jsQR" in window), false);
  await press("Use the camera");
  await sees("may not use the camera");

  await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 240, height: 240 });
    const [pen, decode] = [canvas.getContext("2d"), window.jsQR];
    window.stream = canvas.captureStream();
    navigator.mediaDevices.getUserMedia = async () => window.stream;
    window.jsQR = (...picture) => {
      const found = decode(...picture);
      window.onPicture?.(Boolean(found));
      return found;
    };
    /** Holds up a picture, or none, until the page has looked at it three times. */
    window.holdUp = async (svg) => {
      const image = new Image();
      if (svg) image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
      if (svg) await image.decode();
      await new Promise((done) => {
        let looks = 0;
        const timer = setInterval(() => {
          pen.fillStyle = "white";
          pen.fillRect(0, 0, 240, 240);
          if (svg) pen.drawImage(image, 10, 10, 220, 220);
        }, 50);
        window.onPicture = (found) => {
          if (found === Boolean(svg) && ++looks === 3) done(clearInterval(timer));
        };
      });
    };
  });
  await press("Use the camera");
  for (const svg of [pictures[0], null, pictures[0]])
    await page.evaluate((one) => window.holdUp(one), svg);
  await page.locator(".scans li:first-child .good").waitFor();
  assert.equal(scans.length, 1);
  await page.evaluate((one) => window.holdUp(one), pictures[1]);
  await until(async () => (await attendance("alien")).admitted === 6);
  assert.equal(scans.length, 2);

  await press("Stop the camera");
  await page.waitForFunction(() => !window.stream.active);
});

test("in Chinese, the door says what the camera needs, and its token cannot sell", async () => {
  await page.addInitScript(() =>
    Object.defineProperty(window, "isSecureContext", { value: false }),
  );
  await page.goto("/scan?lang=zh");
  await sees("只有通过 https");
  await page.getByLabel("票码").pressSequentially("x\n");
  assert.match(await readVerdict(page), /^不可入场 没有这个票码/);
  await page.goto("/counter");
  await page.locator(".sign-in .notice").waitFor();
});
