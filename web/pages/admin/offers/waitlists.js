// Waiting lists: the counts of all that anyone has joined, and one showing's entries.

import { path } from "../../lib/api.js";
import { formatDateTime, formatNumber } from "../../lib/i18n.js";
import { Pager } from "../../staff/pager.js";
import { showingCell, showingLabel } from "../../staff/showings.js";
import { table } from "../../staff/table.js";
import { Action } from "../../ui/action.js";
import { confirmDialog } from "../../ui/dialog.js";
import { html, when } from "../../ui/draw.js";
import { textField } from "../../ui/fields.js";
import { remote } from "../../ui/remote.js";
import { badge, countdown, emptyCard, loaded, notice } from "../../ui/widgets.js";
import { t as menu } from "../messages.js";
import { backLink, heading, NAME } from "../programme/parts.js";
import { linkTo } from "../screens.js";
import { archivedCard, showingOpener, unknownHeading } from "../showing/absent.js";
import { isArchived, readShowing } from "../showing/reading.js";
import { t } from "./messages.js";

/** @import { ShowingBrief } from "../../lib/types.js" */
/** @import { Operator } from "../../staff/operator.js" */
/** @import { Managed } from "../showing/reading.js" */
/** @typedef {keyof typeof TONES} State */
/** @typedef {Record<State, number> & {showing: string}} Counts */
/**
 * @typedef {object} Entry
 * @property {string} buyer
 * @property {State} state
 * @property {number} quantity
 * @property {string} [category]
 * @property {string} [area]
 * @property {string} joined_at
 * @property {string | null} order
 * @property {string | null} expires_at
 */

const TONES = /** @type {const} */ ({
  waiting: "info",
  offered: "warn",
  bought: "good",
  lapsed: "",
});
const STATES = /** @type {State[]} */ (Object.keys(TONES));

/** @param {Entry} entry */
const stateOf = ({ state, expires_at: end }) =>
  html`<span
    >${badge(TONES[state], t(`entry.${state}`))}
    ${when(state === "offered" && end, countdown)}</span
  >`;

/** @param {Entry} entry */
const buyerOf = ({ buyer, order, state }) =>
  order && state !== "lapsed" ? html`<a href=${linkTo("orders", { order })}>${buyer}</a>` : buyer;

/** @param {Entry} entry */
const wishOf = ({ quantity, category, area }) =>
  `${area ?? category ?? t("anySeat")} × ${quantity}`;

/** @type {(operator: Operator, name: string) => () => unknown} */
function oneList(operator, name) {
  const route = path`/v1/showings/${name}/waitlist`;
  const [pager, opener] = [new Pager(), showingOpener(operator, "waitlists")];
  const showingOf = remote(() => readShowing(operator, name));
  const draft = { buyer: "", quantity: "1" };
  let counts = "";
  const [removing, adding] = [0, 1].map(() => new Action({ t, about: () => [counts, draft] }));

  /** @param {Entry} entry */
  async function remove({ buyer }) {
    if (!(await confirmDialog(t("leave.title", { buyer }), t("leave.body"), t("leave.yes"))))
      return;
    await operator.api.post(`${route}/leave`, { buyer });
    return t("left", { buyer });
  }
  async function add() {
    const wish = { buyer: draft.buyer.trim(), quantity: Number(draft.quantity) };
    await adding.once(wish, (change) => operator.api.post(`${route}/place`, { ...wish, change }));
    draft.buyer = "";
    return t("joined", wish);
  }

  /** @param {Entry} entry */
  const tool = (entry) =>
    when(operator.may("sales") && ["waiting", "offered"].includes(entry.state), () =>
      removing.button(t("leave"), () => remove(entry), { classes: "small", name: entry.buyer }),
    );
  /** @type {(zone: string, page: Counts & {entries: Entry[], next: string}) => unknown} */
  function list(zone, page) {
    counts = STATES.map((state) => `${t(`entry.${state}`)} ${formatNumber(page[state])}`).join(
      " · ",
    );
    if (page.entries.length === 0) return [emptyCard("clock", t("waitlist.empty")), pager.view("")];
    const rows = table(page.entries, ({ buyer, joined_at: at }) => buyer + at, [
      { label: t("buyer"), cell: buyerOf },
      { label: t("wish"), cell: wishOf },
      { label: t("joinedAt"), cell: ({ joined_at: at }) => formatDateTime(at, zone) },
      { label: t("state"), cell: stateOf },
      { label: t("actions"), unlabelled: true, cell: tool },
    ]);
    return [html`<p class="number">${counts}</p>`, removing.notice(), rows, pager.view(page.next)];
  }
  const addForm = () => {
    const fields = html`<h2>${t("join")}</h2>
      <div class="grid short-fields">
        ${textField(t("buyer"), draft, "buyer", NAME)}
        ${textField(t("join.seats"), draft, "quantity", { type: "number", min: 1, required: true })}
      </div>`;
    return adding.form(fields, t("join.save"), add, { classes: "card stack" });
  };

  /** @param {Managed | null} showing */
  function view(showing) {
    if (!showing) return [unknownHeading(name), opener()];
    const isOn = showing.policy.offer_time !== "none";
    const rules = linkTo("showing", { showing: name, tab: "rules" });
    const off = () => notice("info", html`${t("waitlist.off")} <a href=${rules}>${t("rules")}</a>`);
    const entries = () => [
      when(!isOn, off),
      loaded(operator.watch(route, pager.at({ limit: 50 })), (page) => list(showing.zone, page), t),
      when(
        isOn && operator.may("sales") && ["selling", "sold_out"].includes(showing.state),
        addForm,
      ),
    ];
    return [
      heading(t("waitlist"), backLink("waitlists")),
      html`<p><a href=${linkTo("showing", { showing: name })}>${showingLabel(showing)}</a></p>`,
      isArchived(showing) ? archivedCard() : entries(),
    ];
  }
  return () => loaded(showingOf(), view, t);
}

/** @type {import("../screens.js").Screen} */
export function open(operator, address) {
  const name = address.get("showing");
  if (name) return oneList(operator, name);
  const pager = new Pager();
  /** @param {{waitlists: Counts[], showings: ShowingBrief[], next: string}} page */
  function list({ waitlists, showings, next }) {
    if (waitlists.length === 0 && !next)
      return [
        emptyCard("clock", t("waitlists.none"), html`<p class="muted">${t("waitlists.about")}</p>`),
        pager.view(next),
      ];
    /** @param {Counts} counts */
    function link({ showing }) {
      const brief = showings.find((one) => one.name === showing);
      const href = linkTo("waitlists", { showing });
      return brief ? showingCell(brief, href) : html`<a href=${href}>${showing}</a>`;
    }
    const figures = STATES.map((state) => ({
      label: t(`entry.${state}`),
      number: true,
      cell: (/** @type {Counts} */ counts) => formatNumber(counts[state]),
    }));
    const columns = [{ label: t("showing"), cell: link }, ...figures];
    return [table(waitlists, ({ showing }) => showing, columns), pager.view(next)];
  }
  return () => [
    heading(menu("screen.waitlists")),
    loaded(operator.watch("/v1/waitlists", pager.at({ limit: 50 })), list, t),
  ];
}
