// Checks what a client is made with, so that a slip fails at the start and not at the first sale.

import { readFileSync } from "node:fs";
import { checkServerIdentity, createSecureContext } from "node:tls";

/**
 * @import { CallOptions, ClientOptions } from "./index.js"
 * @typedef {{ host: string, port: number, text: string }} Address
 * @typedef {ReturnType<typeof readSettings>} Settings
 */

export const DEFAULT_ADDRESS = "127.0.0.1:7400";
const DAY_MS = 86_400_000;
const DEFAULT_TIMEOUT_MS = 10_000;

/** @param {string} text @returns {Address | undefined} */
export function parseAddress(text) {
  const parts = /^(?:\[([^\]]+)\]|([^:/\s]+)):(\d{1,5})$/.exec(text);
  const port = Number(parts?.[3]);
  return parts && port > 0 && port < 65536 ? { host: parts[1] ?? parts[2], port, text } : undefined;
}

/** @param {string} what @param {unknown} options @param {string[]} known */
export function checkNames(what, options, known) {
  if (typeof options !== "object" || !options) throw new TypeError(`${what}: expected an object`);
  for (const name in options) {
    if (!known.includes(name)) throw new TypeError(`${what}.${name}: there are only ${known}`);
  }
}

/** @param {string} name @param {number} value @param {number} most */
function positive(name, value, most) {
  if (typeof value === "number" && value > 0 && value <= most) return Math.ceil(value);
  throw new RangeError(`${name} must be a number above 0 and at most ${most}, not ${value}`);
}

/** By RFC 9525 a common name does not name a host. @type {typeof checkServerIdentity} */
const checkAltNames = (host, certificate) =>
  checkServerIdentity(host, { ...certificate, subject: { ...certificate.subject, CN: "" } });

/** @param {ClientOptions["tls"]} tls */
function readTls(tls = false) {
  if (tls === false) return undefined;
  if (tls !== true) checkNames("tls", tls, ["ca", "servername"]);
  const { ca, servername } = tls === true ? {} : tls;
  if (servername !== undefined && typeof servername !== "string") {
    throw new TypeError("tls.servername: expected a string");
  }
  const pem = ca === undefined ? undefined : Buffer.from(ca);
  if (pem && !pem.includes("-----BEGIN")) {
    throw new TypeError("tls.ca: give the content of a PEM file");
  }
  // Whatever `ca` holds is trusted, root or not. Node before 20.18 ignores this, and needs a root.
  const trust = { ca: pem, allowPartialTrustChain: pem !== undefined };
  const secureContext = createSecureContext({ ...trust, minVersion: "TLSv1.2" });
  return { secureContext, checkServerIdentity: checkAltNames, ...(servername && { servername }) };
}

/** @param {string | readonly string[]} servers @param {ClientOptions} options */
export function readSettings(servers, options) {
  checkNames("options", options, ["token", "tls", "timeoutMs", "connectTimeoutMs", "maxPending"]);
  const texts = typeof servers === "string" ? servers.split(",") : servers;
  if (!Array.isArray(texts) || !texts.length) {
    throw new TypeError(`name at least one server, like "${DEFAULT_ADDRESS}"`);
  }
  const addresses = [...new Set(texts.map((text) => String(text).trim()))].map((text) => {
    const address = parseAddress(text);
    if (address) return address;
    throw new TypeError(`"${text}" is not an address: write it like ${DEFAULT_ADDRESS}`);
  });
  const { token = "", connectTimeoutMs = 3000, maxPending = 65_536 } = options;
  if (typeof token !== "string") throw new TypeError("token: expected a string");
  const timeoutMs = positive("timeoutMs", options.timeoutMs ?? DEFAULT_TIMEOUT_MS, DAY_MS);
  return {
    addresses,
    token,
    tls: readTls(options.tls),
    timeoutMs,
    // A look-up outlasts a hasty caller, so that the next one finds the plan.
    lookUpTimeoutMs: Math.max(timeoutMs, DEFAULT_TIMEOUT_MS),
    connectTimeoutMs: positive("connectTimeoutMs", connectTimeoutMs, DAY_MS),
    maxPending: positive("maxPending", maxPending, 2 ** 24),
  };
}

/** @param {CallOptions} options @param {number} usualMs */
export function timeoutOf(options, usualMs) {
  checkNames("options", options, ["signal", "timeoutMs"]);
  if (options.signal !== undefined && typeof options.signal?.addEventListener !== "function") {
    throw new TypeError("options.signal: expected an AbortSignal");
  }
  return positive("timeoutMs", options.timeoutMs ?? usualMs, DAY_MS);
}

export function readEnvironment() {
  const { USHER_SERVER, USHER_TOKEN, USHER_TLS = "", USHER_TLS_CA } = process.env;
  const wantsTls = !["", "0", "false", "no", "off"].includes(USHER_TLS.toLowerCase());
  const tls = USHER_TLS_CA ? { ca: readFileSync(USHER_TLS_CA) } : wantsTls;
  return { servers: USHER_SERVER || DEFAULT_ADDRESS, token: USHER_TOKEN, tls };
}
