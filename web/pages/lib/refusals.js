// Turns a refusal into plain words that say what to do next.

import { Problem } from "./api.js";
import { formatWait, language } from "./i18n.js";
import { t } from "./refusal-messages.js";

/**
 * @param {unknown} error
 * @param {(id: string) => string} [nameSeat]
 */
export function explain(error, nameSeat = (id) => id) {
  if (!(error instanceof Problem)) {
    console.error(error);
    return t("other", { status: String(error) });
  }
  const { status, facts } = error;
  const keys = [`${status}.${facts.limit}`, status, error.transient ? "unreachable" : "other"];
  const text = t(keys.find((key) => key in t.catalogue) ?? "other", {
    status,
    allowed: facts.allowed,
    seats: (facts.seats ?? []).map(nameSeat).join(language === "zh" ? "、" : "; "),
  });
  if (error.retryAfterMs < 1000) return text;
  return [text, t("wait", { wait: formatWait(error.retryAfterMs) })].join(
    language === "zh" ? "" : " ",
  );
}
