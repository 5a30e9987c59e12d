// The client, with the methods that take several requests. index.d.ts describes them.

import { Call } from "./call.js";
import { Methods } from "./generated/api.js";
import { OPERATIONS } from "./generated/wire.js";
import { readPlan } from "./plans.js";
import { refusal } from "./replies.js";
import { checkRequest } from "./requests.js";
import { Session } from "./session.js";
import {
  checkNames,
  DEFAULT_ADDRESS,
  readEnvironment,
  readSettings,
  timeoutOf,
} from "./settings.js";
import { Stream } from "./stream.js";

/** @import { CallOptions, Client as Declared, ClientOptions, Event } from "./index.js" */

const WAIT_MS = 10_000;

/** @implements {Declared} */
export class Client extends Methods {
  #session;
  #timeoutMs;

  /** @param {string | readonly string[]} servers @param {ClientOptions} options */
  constructor(servers = DEFAULT_ADDRESS, options = {}) {
    super();
    const settings = readSettings(servers, options);
    this.#session = new Session(settings);
    this.#timeoutMs = settings.timeoutMs;
  }

  /** @param {ClientOptions} [options] */
  static fromEnvironment(options = {}) {
    const { servers, token, tls } = readEnvironment();
    // An option that is undefined must not turn TLS off.
    return new Client(servers, {
      ...options,
      token: options.token ?? token,
      tls: options.tls ?? tls,
    });
  }

  /** @param {string} name @param {unknown} request @param {CallOptions} [options]
   * @returns {Promise<any>} */
  call(name, request = {}, options = undefined) {
    return new Promise((resolve, reject) => {
      if (name === "Hello") throw new TypeError("the client sends Hello itself");
      const timeoutMs =
        options === undefined ? this.#timeoutMs : timeoutOf(options, this.#timeoutMs);
      const call = new Call(this.#session, name, request, resolve, reject);
      call.start(timeoutMs, options?.signal, false);
    });
  }

  close() {
    this.#session.close();
  }

  /** @param {string} name @param {unknown} request @param {CallOptions} [options] */
  pages(name, request, options) {
    return this.#paged(name, request, options, (page) => [page]);
  }

  /** For the generated methods of listings.
   * @param {string} name @param {unknown} request @param {CallOptions} [options] */
  list(name, request, options) {
    return this.#paged(name, request, options, (page) => page[String(OPERATIONS[name].lists)]);
  }

  /** @type {Declared["plan"]} */
  async plan(request, options) {
    checkNames("plan", request, ["planId", "name"]);
    const first = await this.call("GetPlan", request, options);
    return readPlan((name, page) => this.call(name, page, options), first.planId, first);
  }

  /** @type {Declared["seatPrices"]} */
  seatPrices(request, options) {
    const asked = checkRequest("GetSeatPrices", request, []);
    let planId = 0;
    return new Stream(async () => {
      const page = await this.call("GetSeatPrices", asked, options);
      // The pages go by index, so some seats would come twice and others never.
      if ((planId ||= page.planId) !== page.planId) {
        const message = "the plan has changed: begin again";
        throw refusal("plan_changed", { message, showing: page.showing, planId: page.planId });
      }
      asked.firstSeat = page.nextSeat;
      return { items: page.prices, hasMore: page.nextSeat > 0 };
    }, options?.signal);
  }

  /** @type {Declared["events"]} */
  events(request = {}, options = undefined) {
    checkNames("events", request, ["after", "fromNow", "limit", "follow"]);
    const { follow = false, ...rest } = request;
    if (typeof follow !== "boolean") throw new TypeError("events.follow: expected true or false");
    const asked = checkRequest("ReadEvents", { ...rest, waitMs: follow ? WAIT_MS : 0 }, []);
    /** @type {Stream<Event>} */
    const feed = new Stream(async () => {
      const page = await this.call("ReadEvents", asked, options);
      Object.assign(asked, { after: page.next, fromNow: false });
      return { items: page.events, hasMore: follow || page.behind > 0 };
    }, options?.signal);
    const get = () => feed.midPage?.cursor ?? asked.after ?? "";
    return /** @type {any} */ (Object.defineProperty(feed, "cursor", { get }));
  }

  /** @type {Declared["watchSeats"]} */
  watchSeats(request, options) {
    const asked = checkRequest("WatchSeatMap", { waitMs: WAIT_MS, ...request }, []);
    /** @type {import("./seat_states.js").SeatStates | undefined} */
    let states;
    return new Stream(async () => {
      const update = await this.call("WatchSeatMap", asked, options);
      const { map, whole, epoch } = update;
      const isNews = whole || (map && map.version !== asked.knownVersion);
      if (!isNews) return { items: [], hasMore: true };
      if (!whole) map.states = states?.after(update.changedSeats, update.changedStates) ?? null;
      states = map.states;
      Object.assign(asked, { knownVersion: map.version, epoch });
      return { items: [update], hasMore: true };
    }, options?.signal);
  }

  /** @param {string} name @param {unknown} request @param {CallOptions | undefined} options
   * @param {(page: any) => any[]} itemsOf */
  #paged(name, request, options, itemsOf) {
    const asked = checkRequest(name, request ?? {}, []);
    return new Stream(async () => {
      const page = await this.call(name, asked, options);
      asked.after = page.next;
      return { items: itemsOf(page), hasMore: Boolean(page.next) };
    }, options?.signal);
  }
}
