// What a wrong address shows.

import "../lib/session.js";
import { html } from "../ui/draw.js";
import { startPage } from "../ui/page.js";
import { emptyCard } from "../ui/widgets.js";
import { t } from "./messages.js";

const ways = html`<p class="muted">${t("notFound.why")}</p>
  <a class="button primary" href="/">${t("otherShowings")}</a>`;

startPage(() => ({
  title: t("notFound"),
  main: html`<div class="narrow">${emptyCard("place", t("notFound"), ways)}</div>`,
}));
