// One showing or season: what and where it is, and its sale.

import { formatDateTime } from "../lib/i18n.js";
import { detail, placeOf, titleOf } from "../lib/showings.js";
import { html, when } from "../ui/draw.js";
import { icon } from "../ui/icons.js";
import { startPage, waitingPage } from "../ui/page.js";
import { loaded } from "../ui/widgets.js";
import { settleDoubt } from "./checkout.js";
import { t } from "./messages.js";
import { saleView } from "./sale-view.js";
import { asked, readSale } from "./sale.js";
import { seasonDates } from "./season.js";

/** @param {import("./sale.js").Sale} sale */
function banner(sale) {
  const labels = [sale.season && t("season"), detail(sale, "format"), detail(sale, "rating")];
  const time = formatDateTime(sale.starts_at, sale.zone);
  const dates = sale.parts ? t("season.dates", { count: sale.parts.length, time }) : time;
  return html`${when(labels.filter(Boolean).join(" · "), (text) => html`<p class="eyebrow">${text}</p>`)}
    <h1>${titleOf(sale)}</h1>
    <p class="when-where muted">
      <span>${icon("calendar")}${dates}</span><span>${icon("place")}${placeOf(sale)}</span>
    </p>`;
}

/** @param {string} synopsis */
const about = (synopsis) =>
  html`<section class="about stack tight">
    <h2>${t("about")}</h2>
    <p class="muted">${synopsis}</p>
  </section>`;

function view() {
  const reading = readSale();
  const sale = reading.value;
  if (!sale) return waitingPage(reading);
  const main = html`${loaded(reading, saleView)}
  ${when(sale.state !== "ended" && sale.parts, seasonDates)}
  ${when(detail(sale, "synopsis"), about)}`;
  return { title: titleOf(sale), banner: banner(sale), main, classes: "stack sale" };
}

if (asked.showing || asked.season) {
  startPage(view);
  settleDoubt();
} else {
  location.replace("/");
}
