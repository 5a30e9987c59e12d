// The body of scripts/trials/payments.

import { parseArgs } from "node:util";
import { cancelShowing } from "./cancellation.js";
import { sellThroughFaults } from "./rough_sale.js";

const usage = "usage: scripts/trials/payments [--purchases N] [--cancelled N] [--seed N]";

function readOptions() {
  const options = { purchases: 10_000, cancelled: 5000, seed: 1 };
  const types = Object.keys(options).map((name) => [name, { type: "string" }]);
  for (const [name, text] of Object.entries(
    parseArgs({ options: Object.fromEntries(types) }).values,
  )) {
    if (!/^\d{1,5}$/.test(text)) throw new Error(`--${name} must be from 0 to 99999, not ${text}`);
    options[name] = Number(text);
  }
  return options;
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`payments trial: ${error.message}\n${usage}`);
  process.exit(2);
}

for (const [size, part] of [
  [options.purchases, sellThroughFaults],
  [options.cancelled, cancelShowing],
]) {
  if (size === 0) continue;
  const { figures, failures } = await part(size, options.seed);
  console.table(figures);
  for (const failure of failures.slice(0, 20)) console.log(`FAILED: ${failure}`);
  console.log(failures.length === 0 ? "The ledgers agree." : `${failures.length} failures.`);
  if (failures.length > 0) process.exitCode = 1;
}
