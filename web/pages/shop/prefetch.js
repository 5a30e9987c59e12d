// Asks for the plan while the rest of the page's modules load: a stadium's is what the map waits for.

import { path, publicApi } from "../lib/api.js";
import { loadLayout } from "../seatmap/layout.js";

const name = new URLSearchParams(location.search).get("showing");

async function prefetch() {
  const { state, policy, plan_id } = await publicApi.get(path`/v1/showings/${name ?? ""}`);
  // Most of those in a waiting room will not see the map for a long time, if ever.
  if (state === "selling" && !Number(policy.admit_per_second)) await loadLayout(plan_id);
}

// The page asks for the same, and tells of any failure.
if (name) prefetch().catch(() => {});
