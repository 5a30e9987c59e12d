// The ways in which a call fails. index.d.ts describes the public ones.

/** @import { Reason, Refusal, Status } from "./index.js" */

export class UsherError extends Error {
  /** @param {string} message @param {unknown} [cause] */
  constructor(message, cause) {
    super(message, cause === undefined ? undefined : { cause });
    this.name = new.target.name;
  }
}

export class Refused extends UsherError {
  /** @param {Status} status @param {Partial<Refusal>} facts */
  constructor(status, { message, ...facts }) {
    super(message ? `${status}: ${message}` : status);
    this.status = status;
    Object.assign(this, facts);
  }

  toJSON() {
    return { ...toJSON.call(this), message: this.message };
  }
}

export class NotDone extends UsherError {
  /** @param {Reason} reason @param {string} message @param {unknown} [cause] */
  constructor(reason, message, cause) {
    super(message, cause);
    this.reason = reason;
  }
}

export class OutcomeUnknown extends UsherError {
  /** @param {string} operation @param {object} request @param {Refused | NotDone} last */
  constructor(operation, request, last) {
    const isNotDone = last instanceof NotDone;
    super(`the outcome of ${operation} is unknown: ${last.message}`, isNotDone ? last.cause : last);
    this.reason = isNotDone ? last.reason : "unreachable";
    this.operation = operation;
    this.request = request;
  }
}

/** The peer's bytes are not the protocol. Callers see it as NotDone or OutcomeUnknown. */
export class BadReply extends Error {}

/**
 * For objects that hold a bigint, at which JSON.stringify would throw.
 * @this {object}
 */
export function toJSON() {
  /** @type {(value: unknown) => unknown} */
  const plain = (value) =>
    typeof value === "bigint" ? String(value) : Array.isArray(value) ? value.map(plain) : value;
  return Object.fromEntries(Object.entries(this).map(([name, value]) => [name, plain(value)]));
}
