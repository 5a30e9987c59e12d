// Calls the gateway. Every failure is a Problem, and what may be passing is retried a few times.
// Retrying is safe because Usher takes every change twice, provided that a new order, refund or
// scan names its own id: make that with newId() and put it in the body.

const ATTEMPTS = 4;
const ATTEMPT_MS = 15_000;
// These read every order of their range, and the server works on after the page has given up.
const LONG_REPORT = /\/v1\/reports\/(sales|payments|occupancy)/;
const LONG_REPORT_MS = 120_000;
const LONGEST_PAUSE_MS = 3000;

export class Problem extends Error {
  /**
   * @param {string} status Usher's name for the refusal, or "unreachable"
   * @param {number} http 0 if no answer came
   * @param {Record<string, any>} facts the problem document
   */
  constructor(status, http = 0, facts = {}) {
    super(facts.detail ?? status);
    this.status = status;
    this.http = http;
    this.facts = facts;
    /** @type {number} */
    this.retryAfterMs = facts.retry_after_ms ?? 0;
    /** The request may or may not have been done, and the same one may yet succeed. */
    this.transient = http === 0 || http === 408 || http >= 500;
  }
}

/**
 * @param {unknown} error
 * @param {string[]} statuses
 * @returns {error is Problem}
 */
export const refused = (error, ...statuses) =>
  error instanceof Problem && statuses.includes(error.status);

/**
 * The answer, or null after one of these refusals. Any other failure is thrown.
 * @param {Promise<any>} request
 * @param {string[]} statuses
 */
export const orNull = (request, ...statuses) =>
  request.catch((error) => (refused(error, ...statuses) ? null : Promise.reject(error)));

/** @param {unknown} error */
export const isTransient = (error) => error instanceof Problem && error.transient;

/**
 * Whether a change may have been made all the same. A refusal of the token or of the rate says
 * nothing of an earlier attempt.
 * @param {Problem} problem
 */
export const isInDoubt = ({ transient, http }) => transient || http === 401 || http === 429;

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A random UUID. `crypto.randomUUID` is missing on a venue's plain-HTTP network. */
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const digits = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/**
 * A template tag that escapes what it inserts: path`/v1/showings/${name}`.
 * @param {TemplateStringsArray} fixed
 * @param {(string | number)[]} names
 */
export const path = (fixed, ...names) => String.raw(fixed, ...names.map(encodeURIComponent));

/**
 * @param {string} address
 * @param {RequestInit} request
 * @returns {Promise<any>} JSON, or a Blob for any other type
 */
async function attempt(address, request) {
  let response, body;
  try {
    const signal = AbortSignal.timeout(LONG_REPORT.test(address) ? LONG_REPORT_MS : ATTEMPT_MS);
    response = await fetch(address, { ...request, signal });
    const isJson = response.headers.get("Content-Type")?.includes("json");
    body = await (isJson ? response.json() : response.blob());
  } catch {
    throw new Problem("unreachable");
  }
  if (response.ok) return body;
  const problem = new Problem(body.code ?? `http_${response.status}`, response.status, body);
  problem.retryAfterMs ||= 1000 * (Number(response.headers.get("Retry-After")) || 0);
  throw problem;
}

/**
 * @param {string} address
 * @param {RequestInit} request
 */
async function send(address, request) {
  for (let count = 1; ; count += 1) {
    try {
      return await attempt(address, request);
    } catch (error) {
      if (!(error instanceof Problem) || count === ATTEMPTS) throw error;
      const passing = error.transient || error.http === 429;
      if (!passing || error.retryAfterMs > LONGEST_PAUSE_MS) throw error;
      // The random part keeps a crowd from coming back in step.
      await sleep(error.retryAfterMs + 200 * 2 ** count * (0.5 + Math.random()));
    }
  }
}

/**
 * @param {string} route
 * @param {Record<string, any>} query what is empty is left out, and a list repeats its name
 */
export function withQuery(route, query) {
  const search = new URLSearchParams();
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat()) if ((value ?? "") !== "") search.append(name, value);
  }
  return String(search) ? `${route}?${search}` : route;
}

/**
 * @typedef {object} Api
 * @property {(route: string, query?: Record<string, any>) => Promise<any>} get
 * @property {(route: string, body?: object, method?: string) => Promise<any>} post a Blob is
 *   sent as its bytes
 */

/**
 * @param {string | null} token
 * @returns {Api}
 */
export function apiWithToken(token) {
  /** @type {Record<string, string>} */
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  return {
    get: (route, query = {}) => send(withQuery(route, query), { headers }),
    post(route, body = {}, method = "POST") {
      const isFile = body instanceof Blob;
      return send(route, {
        method,
        headers: { ...headers, "Content-Type": `application/${isFile ? "octet-stream" : "json"}` },
        body: isFile ? body : JSON.stringify(body),
      });
    },
  };
}

export const publicApi = apiWithToken(null);

let clockOffsetMs = 0;
/** @type {Promise<Record<string, boolean>> | undefined} */
let features;

/** What the gateway has switched on. The first call also sets the clock of serverNow(). */
export function gatewayFeatures() {
  features ??= publicApi.get("/v1/session").then(
    (session) => {
      clockOffsetMs = Date.parse(session.now_at) - Date.now();
      return session.features;
    },
    (error) => {
      features = undefined;
      throw error;
    },
  );
  return features;
}

/** Milliseconds since 1970 by the engine's clock, whatever this device's says. */
export const serverNow = () => Date.now() + clockOffsetMs;
