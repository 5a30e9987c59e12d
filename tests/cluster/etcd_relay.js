// Passes gRPC calls on to a real etcd, but for those that a test holds back or denies.

import { once } from "node:events";
import { connect, createServer } from "node:http2";
import { buffer } from "node:stream/consumers";

const ignore = () => {};

export class EtcdRelay {
  /** The value of --etcd. */
  address;
  /** A method that is refused as later releases of etcd refuse it to a user who is not root. */
  denied;
  /** What lets each held call go on. */
  held = [];
  #heldText;

  static async start(t, etcd) {
    await etcd.ready();
    const relay = new EtcdRelay();
    const upstream = connect(`http://${etcd.members[0].address}`).on("error", ignore);
    const server = createServer().on("stream", (stream, headers) => {
      stream.on("error", ignore);
      relay.#pass(upstream, stream, headers).catch(() => stream.destroy());
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => [upstream.destroy(), server.close()]);
    relay.address = `127.0.0.1:${server.address().port}`;
    return relay;
  }

  /** Holds back the calls that have this text in them, until `release`. */
  hold(text) {
    this.#heldText = text;
  }

  release() {
    this.#heldText = undefined;
    for (const goOn of this.held.splice(0)) goOn();
  }

  async #pass(upstream, stream, headers) {
    const request = await buffer(stream.iterator({ destroyOnReturn: false }));
    if (headers[":path"].endsWith(`/${this.denied}`)) {
      const denial = { "grpc-status": 7, "grpc-message": "etcdserver: permission denied" };
      return stream.respond({ "content-type": "application/grpc", ...denial }, { endStream: true });
    }
    if (this.#heldText && request.includes(this.#heldText)) {
      await new Promise((resolve) => this.held.push(resolve));
    }
    const call = upstream.request(headers).end(request);
    let trailers;
    call.on("trailers", (given) => (trailers = given));
    const [head] = await once(call, "response");
    const answer = await buffer(call);
    // A refusal has its status in the head, and nothing after.
    stream.respond(head, { waitForTrailers: Boolean(trailers), endStream: !trailers });
    if (trailers) stream.on("wantTrailers", () => stream.sendTrailers(trailers)).end(answer);
  }
}
