// Decimal text and minor units. Neither way passes through a fraction, so neither rounds.

/** The currencies that do not have two decimals, as in base/money.cpp. Those of Intl differ. */
const BY_DIGITS = {
  0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
  3: "BHD IQD JOD KWD LYD OMR TND",
  4: "CLF UYW",
};

/** @param {string} currency */
function digitsOf(currency) {
  if (typeof currency !== "string" || !/^[a-z]{3}$/i.test(currency)) {
    throw new TypeError(`${currency} is not a currency: give a code like "EUR"`);
  }
  const found = Object.entries(BY_DIGITS).find(([, all]) => all.includes(currency.toUpperCase()));
  return found ? Number(found[0]) : 2;
}

/** @type {typeof import("./index.js").toMinor} */
export function toMinor(amount, currency) {
  const digits = digitsOf(currency);
  const parts = typeof amount === "string" && /^(-?\d+)(?:\.(\d+))?$/.exec(amount);
  if (!parts) throw new TypeError(`${amount} is not an amount: give text like "45.00"`);
  const [, whole, decimals = ""] = parts;
  // In some countries "10.000" is ten thousand.
  const isAmbiguous = decimals.length === 3 && digits !== 3 && /^-?[1-9]\d{0,2}$/.test(whole);
  if (isAmbiguous || /[1-9]/.test(decimals.slice(digits))) {
    throw new RangeError(`${amount} has more than the ${digits} decimals of ${currency}`);
  }
  const minor = Number(whole + decimals.slice(0, digits).padEnd(digits, "0"));
  if (!Number.isSafeInteger(minor)) throw new RangeError(`the amount ${amount} is too large`);
  return minor || 0;
}

/** @type {typeof import("./index.js").fromMinor} */
export function fromMinor(amount, currency) {
  const digits = digitsOf(currency);
  if (!Number.isSafeInteger(amount)) throw new TypeError(`${amount} is not whole minor units`);
  const text = String(Math.abs(amount)).padStart(digits + 1, "0");
  const sign = amount < 0 ? "-" : "";
  return digits ? `${sign}${text.slice(0, -digits)}.${text.slice(-digits)}` : sign + text;
}
