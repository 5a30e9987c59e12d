// Checks messages that are signed as Standard Webhooks specifies.

import { createHmac, timingSafeEqual } from "node:crypto";

export class InvalidWebhook extends Error {
  name = "InvalidWebhook";
}

/** @param {string} secrets */
function keysOf(secrets) {
  const words = typeof secrets === "string" ? secrets.replace(/#.*/g, "").match(/\S+/g) : null;
  if (!words?.every((word) => /^whsec_[A-Za-z0-9+/]{32,}={0,2}$/.test(word))) {
    throw new TypeError("a webhook secret is whsec_ and at least 24 bytes in base64");
  }
  return words.map((word) => Buffer.from(word.slice("whsec_".length), "base64"));
}

/** @param {any} headers @param {string} name @returns {string} */
function header(headers, name) {
  const value =
    typeof headers.get === "function"
      ? headers.get(name)
      : Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1];
  if (!value) throw new InvalidWebhook(`the header ${name} is missing`);
  return [value].flat().join(" ");
}

/** @type {typeof import("./index.js").verifyWebhook} */
export function verifyWebhook(body, headers, secrets, options = {}) {
  const { toleranceMs = 300_000, now = new Date() } = options;
  const keys = keysOf(secrets);
  if (typeof body !== "string" && !(body instanceof Uint8Array)) {
    throw new TypeError(
      "give the body as it came, as text or bytes: a parsed one has no signature",
    );
  }
  const id = header(headers, "webhook-id");
  const seconds = header(headers, "webhook-timestamp");
  const given = header(headers, "webhook-signature")
    .split(" ")
    .map((signature) => Buffer.from(signature));
  const isSigned = keys.some((key) => {
    const digest = createHmac("sha256", key).update(`${id}.${seconds}.`).update(body);
    const right = Buffer.from(`v1,${digest.digest("base64")}`);
    return given.some((one) => one.length === right.length && timingSafeEqual(one, right));
  });
  if (!isSigned) throw new InvalidWebhook("no signature matches the body and the secret");
  if (!(Math.abs(now.getTime() - Number(seconds) * 1000) <= toleranceMs)) {
    throw new InvalidWebhook("it was signed too long ago, or a clock is wrong");
  }
  return { ...JSON.parse(Buffer.from(body).toString()), id };
}
