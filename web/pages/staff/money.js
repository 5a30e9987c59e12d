// Money as staff read it: with the currency's code, since CNY and JPY share one sign, and many share $.

import { formatMoney } from "../lib/i18n.js";

/** @type {typeof formatMoney} such as "1,045.00 CNY" */
export const money = (amount, currency) =>
  formatMoney(amount, "") + (currency && currency !== "XXX" ? `\u00a0${currency}` : "");
