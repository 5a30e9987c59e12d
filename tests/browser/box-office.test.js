// The pages do not offer exchanges, fees or transfers, but must show such orders truly.

import { test } from "node:test";

import { button, clickSeat, openShop, priced, sees } from "./shop.js";

const shop = openShop();

test("a buyer pays a free seat's fee, then only the rest of an exchange, and sees it go", async () => {
  const path = await shop.sell("talk", "--currency", "CNY", "--ticket-fee", "booking=5");
  await shop.sell("gala", ...priced);
  const page = await shop.visit(path);
  await clickSeat(page, "C-8");
  await sees(page, "plus fees");
  await button(page, "Continue").click();
  await button(page, "Pay ¥5.00").click();
  await sees(page, "Your tickets are ready");

  const [{ order: old, buyer }] = await shop.orders("talk");
  const wish = ["--buyer", buyer, "--to", "gala", "--seats", "C-8"];
  const { order } = await shop.usher.ok("exchange", old, ...wish);
  const open = (id) => page.goto(new URL(`/order?order=${id}`, page.url()).href);
  await open(order);
  await sees(page, "Credit for your old tickets");
  await button(page, "Pay ¥75.00").click();
  await sees(page, "Your tickets are ready");

  await shop.usher.ok("transfer", order, "--buyer", buyer, "--to", "wu");
  await open(order);
  await sees(page, "These tickets went to someone else");
  await open(old);
  await sees(page, "You exchanged these tickets for others");
});
