package usher.client;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import java.util.UUID;
import usher.client.Decoder.Reply;
import usher.client.Messages.GetShardMap;
import usher.client.Messages.Hello;
import usher.client.Messages.Refusal;
import usher.client.Messages.Shard;
import usher.client.Messages.ShardMap;
import usher.client.Messages.Welcome;
import usher.client.UsherException.Refused;
import usher.client.internal.Connection;

/**
 * A series of connections, of which the servers let only the newest decide anything. The connecting
 * thread greets, and any may read what it has learnt.
 */
final class Session {

  /** The id of the session's own requests. */
  static final long OWN_ID = 1;

  private static final int PROTOCOL_VERSION = 1;
  private static final GetShardMap GET_MAP = new GetShardMap();

  /** Asks for the map, which an engine answers itself, however long other shards take. */
  static final byte[] HEARTBEAT = encode(GET_MAP);

  private final UUID id = UUID.randomUUID();
  private final String token;
  private int attempt;
  // The shard of the first engine that answered. Empty for a single server.
  private String home = "";
  private volatile Welcome welcome;
  private volatile Store store = new Store();

  Session(String token) {
    this.token = token;
  }

  Store store() {
    return store;
  }

  boolean routes() {
    return welcome.routes();
  }

  /** Gives the engines' addresses. Throws if this engine will not do. */
  List<String> greet(Connection connection) throws IOException {
    Hello hello = Hello.builder()
      .protocolVersion(PROTOCOL_VERSION)
      .token(token)
      .session(id)
      .attempt(++attempt)
      .route(true)
      .home(home)
      .build();
    connection.write(List.of(encode(hello)));
    welcome = Reply.of(connection.read()).answer(hello.operation(), null);
    if (welcome.protocolVersion() != PROTOCOL_VERSION) {
      int version = welcome.protocolVersion();
      String message = "the server speaks version " + version + ": update this client";
      throw new Refusals.UnsupportedVersion(overLimit(message, "protocol_version", version));
    }
    if (welcome.shard().isEmpty()) {
      meet(List.of(welcome.store()));
      return List.of();
    }
    if (!welcome.routes()) {
      throw new ProtocolException(
        "its release, " + welcome.serverVersion() + ", does not route for this client: upgrade it"
      );
    }
    connection.write(List.of(HEARTBEAT));
    List<String> addresses = takeMap(Reply.of(connection.read()));
    home = home.isEmpty() ? welcome.shard() : home;
    return addresses;
  }

  /** Takes the answer to a heartbeat, and gives the engines' addresses. */
  List<String> takeMap(Reply reply) throws ProtocolException {
    ShardMap map = reply.answer(GET_MAP.operation(), null);
    meet(map.shards().stream().map(Shard::store).toList());
    return map
      .shards()
      .stream()
      .flatMap(shard -> shard.addresses().stream())
      .toList();
  }

  /** The refusal for a frame that would make the server close the connection, or else null. */
  Refused refuseLarge(Call<?> call) {
    int allowed = welcome.maxFrameBytes();
    if (call.frame.bytes().length <= allowed) {
      return null;
    }
    // A role that cannot import plans has a lower limit, and then the role is the thing to fix.
    Messages.Role needed = call.request.operation().role();
    if (welcome.role().compareTo(needed) < 0) {
      String message = "this needs the role " + needed + ", and the token has " + welcome.role();
      return new Refusals.Unauthorized(Refusal.builder().message(message).build());
    }
    String message = "the request is over the limit of " + allowed + " bytes";
    return new Refusals.FrameTooLarge(overLimit(message, "max_frame_bytes", allowed));
  }

  private void meet(List<UUID> stores) {
    if (!store.adopt(stores)) {
      Store other = new Store();
      other.adopt(stores);
      store = other;
    }
  }

  private static Refusal overLimit(String message, String limit, int allowed) {
    return Refusal.builder().message(message).limit(limit).allowed(allowed).build();
  }

  private static byte[] encode(Request<?> request) {
    return new Encoder(null).frame(OWN_ID, request).bytes();
  }
}
