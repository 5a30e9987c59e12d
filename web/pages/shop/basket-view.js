// The tickets chosen so far, with their types and fees; the standing places; and the voucher.

import { formatDateTime, formatList, formatMoney } from "../lib/i18n.js";
import { categoryPrice, formatPrice, labelOf } from "../seatmap/prices.js";
import { focusOn, html, live, when } from "../ui/draw.js";
import { textField } from "../ui/fields.js";
import { iconButton } from "../ui/widgets.js";
import { canChoose } from "./basket.js";
import { choice, hasTypes } from "./choice.js";
import { t } from "./messages.js";
import { asked, opensFor } from "./sale.js";

/** @import { Basket, Line } from "./basket.js" */
/** @import { Pick } from "./choice.js" */
/** @typedef {(picks: Pick[]) => void} Choose */

/** @type {(basket: Basket, line: Line, choose: Choose) => unknown} */
function typeSelect({ sale, lines }, line, choose) {
  /** @param {{target: HTMLSelectElement}} event */
  const retype = ({ target }) =>
    choose(lines.map((one) => (one === line ? { ...one, type: target.value } : one)));
  return html`<select aria-label=${t("typeOf", { name: line.name })} @input=${retype}>
    ${[["", line.plain], ...line.types].map(
      ([type, amount]) =>
        html`<option value=${type} .selected=${live(type === line.type)}>
          ${type ? labelOf(type, sale) : t("fullPrice")} · ${formatPrice(amount, sale.currency)}
        </option>`,
    )}
  </select>`;
}

/** @type {(basket: Basket, line: Line, choose: Choose) => unknown} */
function ticketLine(basket, line, choose) {
  const { sale, lines, map } = basket;
  const { layout } = map;
  const seats = line.seat ? layout.soldWith(layout.indexOf(line.seat)) : [];
  const pair = seats.map((seat) => layout.seats.id[seat]);
  function remove() {
    choose(lines.filter((one) => one !== line && !pair.includes(one.seat ?? "")));
    focusOn(".basket");
  }
  const notes = [
    line.seat && map.kindName(line.seat),
    !hasTypes && line.type && labelOf(line.type, sale),
  ].filter(Boolean);
  return html`<li>
    <span>${line.name} <small class="muted">${notes.join(" · ")}</small></span>
    <span class="number">${formatPrice(line.amount, sale.currency)}</span>
    ${iconButton("close", t("remove", { name: line.name }), remove, { classes: "quiet" })}
    ${when(hasTypes && line.types.size > 0, () => typeSelect(basket, line, choose))}
  </li>`;
}

/** @type {(basket: Basket, area: {name: string, category: string}, choose: Choose) => unknown} */
function areaLine({ sale, map, lines }, { name: area, category }, choose) {
  const own = lines.filter((line) => line.area === area);
  const [name, free, isOpen] = [labelOf(area, sale), map.freeIn(area), canChoose(sale, category)];
  const stock = free > 0 ? t("fewLeft", { count: free }) : t("sale.sold_out");
  const opens = () => t("opensAt", { time: formatDateTime(opensFor(sale, category), sale.zone) });
  const fewer = () => choose(lines.filter((line) => line !== own.at(-1)));
  const more = () => choose([...lines, { area }]);
  return html`<li>
    <div>
      <h3>${name}</h3>
      <p class="small muted number">
        ${formatPrice(categoryPrice(sale, category), sale.currency)} · ${isOpen ? stock : opens()}
      </p>
    </div>
    ${iconButton("minus", t("fewer", { name }), fewer, { disabled: own.length === 0 })}
    <b class="number count">${own.length}</b>
    ${iconButton("plus", t("oneMore", { name }), more, { disabled: !isOpen || own.length >= free })}
  </li>`;
}

const hadVoucher = Boolean(choice.voucher);

/** @type {(basket: Basket, choose: Choose, isPresale: boolean) => unknown} */
export function basketView(basket, choose, isPresale) {
  const { sale, map, lines, fees } = basket;
  const hint = () => html`<p class="small muted">${t("pickHint")}</p>`;
  const voucherField = () =>
    html`<details ?open=${hadVoucher || isPresale}>
      <summary>${t("voucher.have")}</summary>
      ${textField(t("voucher.code"), choice, "voucher", { hint: t("voucher.hint") })}
    </details>`;
  return html`<section class="card stack tight basket" aria-label=${t("yourChoice")}>
    <h2>${t("yourChoice")}</h2>
    <ul class="lines areas" ?hidden=${map.layout.areas.length === 0}>
      ${map.layout.areas.map((area) => areaLine(basket, area, choose))}
    </ul>
    <ul class="lines chosen" ?hidden=${lines.length === 0}>
      ${lines.map((line) => ticketLine(basket, line, choose))}
      ${fees.map(
        ({ label, amount }) =>
          html`<li class="fee muted">
            <span>${t("fee", { label: labelOf(label, sale) })}</span>
            <span class="number">${formatMoney(amount, sale.currency)}</span>
          </li>`,
      )}
    </ul>
    ${when(lines.length === 0 && map.layout.count > 0 && map.counts.free > 0, hint)}
    ${when(!asked.exchange, voucherField)}
  </section>`;
}

/** @param {{name: string}[]} picks */
export const namesOf = (picks) => formatList([...new Set(picks.map(({ name }) => name))]);
