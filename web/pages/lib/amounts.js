// Exact sums of amounts, which the API writes as decimals. A payment that bought nothing may have
// more digits than its currency.

/** @param {string} amount */
export const decimalsOf = (amount) => amount.split(".")[1]?.length ?? 0;

/**
 * @param {string[]} added
 * @param {string[]} taken are subtracted, down to no less than zero
 */
export function sumOf(added, taken = []) {
  const digits = Math.max(0, ...[...added, ...taken].map(decimalsOf));
  /** @param {string} amount */
  const units = (amount) =>
    BigInt(amount.replace(".", "") + "0".repeat(digits - decimalsOf(amount)));
  /** @param {string[]} amounts */
  const total = (amounts) => amounts.reduce((sum, amount) => sum + units(amount), 0n);
  const rest = total(added) - total(taken);
  const text = String(rest > 0n ? rest : 0n).padStart(digits + 1, "0");
  return digits === 0 ? text : `${text.slice(0, -digits)}.${text.slice(-digits)}`;
}
