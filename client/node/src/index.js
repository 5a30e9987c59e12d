export { Client } from "./client.js";
export { NotDone, OutcomeUnknown, Refused, UsherError } from "./errors.js";
export * from "./generated/api.js";
export { fromMinor, toMinor } from "./money.js";
export { InvalidWebhook, verifyWebhook } from "./webhooks.js";
