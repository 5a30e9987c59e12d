// The types of what is written by hand. generated/api.d.ts has those that follow from the schema.

import { Methods } from "./generated/api.js";
import type * as wire from "./generated/api.js";

export * from "./generated/api.js";

/** A whole number of a currency's smallest unit: 4500 is 45.00 euros, or 4500 yen. */
export type MinorUnits = number;

/** "45.00" is 4500 in EUR. Throws for an amount that the currency cannot express. */
export function toMinor(amount: string, currency: string): MinorUnits;
/** 4500 is "45.00" in EUR, and "4500" in JPY. */
export function fromMinor(amount: MinorUnits, currency: string): string;

/** The state of each seat by id, in the plan's order. */
export interface SeatStates extends Iterable<[string, wire.SeatState]> {
  readonly size: number;
  get(seat: string): wire.SeatState | undefined;
  toJSON(): Record<string, wire.SeatState>;
}

export interface ClientOptions {
  /** The secret, if the server has tokens. */
  token?: string | undefined;
  /** `true` trusts Node's authorities, and `ca` only these PEM certificates. */
  tls?: boolean | { ca?: string | Uint8Array; servername?: string } | undefined;
  /** For a whole call, with its look-ups and reconnections. 10,000 unless given. */
  timeoutMs?: number | undefined;
  /** For one address to connect and answer the hello. 3000 unless given. */
  connectTimeoutMs?: number | undefined;
  /** Calls under way at once; more are NotDone. 65,536 unless given. */
  maxPending?: number | undefined;
}

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** In place of the client's. For an iterator it counts for each page. */
  timeoutMs?: number | undefined;
}

/** After an error or a `break` it stands where it stood, and can be asked again. */
export interface EventFeed extends AsyncIterableIterator<wire.Event> {
  /** Where to go on after the last event given. */
  readonly cursor: string;
}

export interface EventsRequest extends Omit<wire.ReadEvents, "waitMs"> {
  /** Wait for new events, instead of ending once it has caught up. */
  follow?: boolean | undefined;
}

type Name = keyof wire.Operations;
type RequestOf<N extends Name> = wire.Operations[N][0];
type AnswerOf<N extends Name> = wire.Operations[N][1];
type Paged = { [N in Name]: AnswerOf<N> extends { next: string } ? N : never }[Name];

/** Make one and share it: its calls are pipelined on one connection, which the first one opens. */
export class Client extends Methods {
  /** @param servers HOST:PORT, or several in an array or between commas, which are tried in turn */
  constructor(servers?: string | readonly string[], options?: ClientOptions);
  /** Reads USHER_SERVER, USHER_TOKEN, USHER_TLS and USHER_TLS_CA, as the commands do. */
  static fromEnvironment(options?: ClientOptions): Client;

  /** Sends one request of any operation. */
  call<N extends Name>(
    operation: N,
    request: RequestOf<N>,
    options?: CallOptions,
  ): Promise<AnswerOf<N>>;
  /** The pages of an answer that has a `next`. */
  pages<N extends Exclude<Paged, "ReadEvents">>(
    operation: N,
    request: RequestOf<N>,
    options?: CallOptions,
  ): AsyncIterableIterator<AnswerOf<N>>;
  /** A plan with all its seats: by its id, or the latest of a name. */
  plan(request: { planId: number } | { name: string }, options?: CallOptions): Promise<wire.Plan>;
  /** The seats that do not cost what their category does. */
  seatPrices(
    request: { showing: string },
    options?: CallOptions,
  ): AsyncIterableIterator<wire.SeatPrice>;
  /** The events after a cursor. */
  events(request?: EventsRequest, options?: CallOptions): EventFeed;
  /** The map now, and again at each change. `map.states` always has every seat. */
  watchSeats(
    request: { showing: string; allocation?: string },
    options?: CallOptions,
  ): AsyncIterableIterator<wire.SeatMapUpdate & { map: wire.SeatMap }>;
  /** Closes the connection for good, and fails the calls under way. */
  close(): void;
}

/** The base of the three ways in which a call fails. Bad arguments are a TypeError or RangeError. */
export class UsherError extends Error {}

/** The answer was no. Each status has a subclass; one from a later release has none. */
export class Refused extends UsherError {
  constructor(status: wire.Status, facts: Partial<wire.Refusal>);
  status: wire.Status;
  /** The refusal's own, in place of an Error's. */
  cause: wire.Refusal["cause"];
}
export interface Refused extends wire.Refusal {
  cause: wire.Refusal["cause"];
}

/** Why no answer came. */
export type Reason =
  "timeout" | "aborted" | "closed" | "overloaded" | "unreachable" | "other_store" | "bad_reply";

/** No answer came, and the call changed nothing: it was never sent, or it only reads. */
export class NotDone extends UsherError {
  reason: Reason;
}

/** A change was sent, and may have happened. `call(operation, request)` settles it safely. */
export class OutcomeUnknown extends UsherError {
  reason: Reason;
  operation: Name;
  /** With the ids that the client made up. It is plain data, as `call` takes it. */
  request: RequestOf<Name>;
}

export interface Webhook {
  /** The same in each delivery of one message. */
  id: string;
  type: wire.EventType | "refund_due";
  timestamp: string;
  /** In the JSON of the HTTP API, and not in the forms of this client. */
  data: Record<string, any>;
}

export interface WebhookOptions {
  /** How far the time of signing may be from now. Five minutes unless given. */
  toleranceMs?: number | undefined;
  now?: Date | undefined;
}

/** The message is not from the holder of the secret, or is too old. Answer it with 400. */
export class InvalidWebhook extends Error {}

/**
 * Checks the signature and time of a message of `usher webhooks`, and gives its content.
 * @param body as it came, before any parsing
 * @param secrets the text of the secret file, with one secret or more
 */
export function verifyWebhook(
  body: string | Uint8Array,
  headers: { get(name: string): string | null } | Record<string, string | string[] | undefined>,
  secrets: string,
  options?: WebhookOptions,
): Webhook;
