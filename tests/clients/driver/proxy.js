// Stands between a client and a server, and does to a request what the next fault for its operation
// says. All else passes.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { operations } from "./schema.js";

/** Where a field of a frame's root lies, or 0 if it is absent. */
function placeOf(frame, slot) {
  const table = 4 + frame.readUInt32LE(4);
  const vtable = table - frame.readInt32LE(table);
  const entry = 4 + 2 * slot;
  const offset = entry < frame.readUInt16LE(vtable) ? frame.readUInt16LE(vtable + entry) : 0;
  return offset && table + offset;
}

const idOf = (frame) => (placeOf(frame, 0) ? frame.readBigUInt64LE(placeOf(frame, 0)) : 0n);

function withId(frame, id) {
  const copy = Buffer.from(frame);
  copy.writeBigUInt64LE(id, placeOf(copy, 0));
  return copy;
}

function onFrames(socket, take) {
  let bytes = Buffer.alloc(0);
  socket.on("data", (more) => {
    bytes = Buffer.concat([bytes, more]);
    while (bytes.length >= 4 && bytes.length >= 4 + bytes.readUInt32LE() && !socket.destroyed) {
      const frame = bytes.subarray(0, 4 + bytes.readUInt32LE());
      bytes = bytes.subarray(frame.length);
      take(frame);
    }
  });
}

/** Each gets the connection, the request, and the fault with its `frame`, if it has one. */
const faults = {
  pass: (link, request) => link.forward(request),
  ignore: () => {},
  cut_before: (link) => link.cut(),
  cut_after: (link, request) => link.forward(request, () => link.cut()),
  cut_midway: (link, request) => link.forward(request, (reply) => link.cut(reply.subarray(0, 20))),
  lose_reply: (link, request, { then }) => link.forward(request, () => then?.()),
  reply: (link, request, { frame }) => link.client.write(withId(frame, idOf(request))),
  // As a server ends a connection: the request counts, and a refusal with id 0 comes in its place.
  dismiss: (link, request, { frame }) => link.forward(request, () => link.cut(withId(frame, 0n))),
  rename: (link, request) => link.forward(request.fill(255, ...oneByte(placeOf(request, 1)))),
  garble: (link, request) => link.server.write(request.fill(255, 4)),
  trickle: (link, request) =>
    link.forward(request, async (reply) => {
      for (const byte of reply) await nextTurn(link.client.write(Buffer.of(byte)));
    }),
  // To the server, the client has stopped reading.
  stall: async (link, request, { ms }) => {
    link.forward(request);
    link.server.pause();
    await sleep(ms);
    link.server.resume();
  },
};

const oneByte = (at) => [at, at + 1];

class Link {
  #awaited = new Map();

  constructor(client, address) {
    const [host, port] = address.split(":");
    this.client = client.on("close", () => this.server.destroy()).on("error", () => {});
    this.server = connect({ host, port, noDelay: true });
    this.server.on("close", () => client.end()).on("error", () => {});
    onFrames(this.server, (reply) => {
      const take = this.#awaited.get(idOf(reply)) ?? ((frame) => client.write(frame));
      this.#awaited.delete(idOf(reply));
      take(reply);
    });
  }

  /** `take` gets the reply in place of the client. */
  forward(request, take) {
    if (take) this.#awaited.set(idOf(request), take);
    this.server.write(request);
  }

  cut(lastBytes) {
    this.client.end(lastBytes);
    this.server.destroy();
  }
}

export class Proxy {
  /** Those still to come, each with `fault`, and the operation that it is `of`. */
  faults = [];
  /** Each request so far, with `operation` and `frame`. */
  seen = [];
  /** Where new connections go. */
  target;
  address;
  #links = [];
  #listener = createServer({ noDelay: true }, (client) => this.#serve(client));

  static async start(target) {
    const proxy = Object.assign(new Proxy(), { target });
    await once(proxy.#listener.listen(0, "127.0.0.1"), "listening");
    proxy.address = `127.0.0.1:${proxy.#listener.address().port}`;
    return proxy;
  }

  framesOf(operation) {
    return this.seen.filter((each) => each.operation === operation).map(({ frame }) => frame);
  }

  stop() {
    this.#listener.close();
    for (const { client } of this.#links) client.destroy();
  }

  #serve(client) {
    const link = new Link(client, this.target);
    this.#links.push(link);
    onFrames(client, (frame) => {
      if (link.server.destroyed) return;
      const operation = operations[frame[placeOf(frame, 1)] - 1];
      this.seen.push({ operation, frame });
      const at = this.faults.findIndex(({ of }) => of === operation);
      const [next] = at < 0 ? [{ fault: "pass" }] : this.faults.splice(at, 1);
      faults[next.fault](link, frame, next);
    });
  }
}
