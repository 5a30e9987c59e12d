// Turns a refusal into plain words that say what to do next.

import { Problem } from "./api.js";
import { formatList, formatWait, language } from "./i18n.js";
import { t as usual } from "./refusal-messages.js";

/** @import { Translator } from "./i18n.js" */

const MOST_SEATS_NAMED = 10;

/**
 * @param {unknown} error
 * @param {object} [options]
 * @param {Translator} [options.t] may word it for its own readers, under the key
 *   `refusal.STATUS.LIMIT`, `refusal.STATUS` or, for what nothing else words, `refusal.other`. The
 *   text can have {status}, {seats}, {allowed}, {wait} and the server's {detail}.
 * @param {(id: string) => string} [options.nameSeat]
 */
export function explain(error, { t, nameSeat = (id) => id } = {}) {
  if (!(error instanceof Problem)) {
    console.error(error);
    return usual("other", { status: String(error) });
  }
  const { status, facts } = error;
  const seats = (facts.seats ?? []).slice(0, MOST_SEATS_NAMED).map(nameSeat);
  const values = {
    status,
    allowed: facts.allowed,
    seats: formatList(seats),
    wait: formatWait(error.retryAfterMs),
    detail: error.message,
  };
  const keys = [`${status}.${facts.limit}`, status, error.transient ? "unreachable" : "other"];
  for (const key of keys) {
    if (t && `refusal.${key}` in t.catalogue) return t(`refusal.${key}`, values);
    if (!(key in usual.catalogue)) continue;
    const sentences = [usual(key, values), error.retryAfterMs >= 1000 && usual("wait", values)];
    return sentences.filter(Boolean).join(language === "zh" ? "" : " ");
  }
  return usual("other", values);
}
