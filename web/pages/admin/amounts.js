// Exact sums of amounts, which the API writes as decimals with all of their currency's digits.

/** @param {string} amount */
export const minorUnits = (amount) => BigInt(amount.replace(".", ""));

/** @param {string[]} amounts */
export const sumOf = (amounts) => amounts.reduce((sum, amount) => sum + minorUnits(amount), 0n);

/**
 * @param {bigint} units not negative
 * @param {string} like any amount of the same currency
 */
export function asAmount(units, like) {
  const digits = like.split(".")[1]?.length ?? 0;
  const text = String(units).padStart(digits + 1, "0");
  return digits === 0 ? text : `${text.slice(0, -digits)}.${text.slice(-digits)}`;
}
