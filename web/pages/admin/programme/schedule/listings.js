// Listings that a view needs whole: the choices of a field, or the showings of one week.

import { remote } from "../../../ui/remote.js";

/** @param {import("../../../staff/operator.js").Operator} operator */
export const listings = (operator) =>
  remote(
    /** @type {(name: string, query: object) => Promise<any[]>} */
    async (name, query) => {
      const rows = [];
      let after = "";
      do {
        const page = await operator.api.get(`/v1/${name}`, { ...query, after, limit: 1000 });
        rows.push(...page[name.replace("-", "_")]);
        after = page.next;
      } while (after);
      return rows;
    },
    { everyMs: 15_000 },
  );
