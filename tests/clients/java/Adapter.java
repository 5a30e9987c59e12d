import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Stream;
import usher.client.Feeds.EventFeed;
import usher.client.Items;
import usher.client.Messages;
import usher.client.Request;
import usher.client.UsherClient;
import usher.client.UsherException.NotDone;
import usher.client.UsherException.OutcomeUnknown;
import usher.client.UsherException.Refused;
import usher.client.UsherOperations;

/** Does the suite's commands through the client's public API: see ../README.md. */
final class Adapter {

  private final Map<String, UsherClient> clients = new HashMap<>();

  private Adapter() {}

  public static void main(String[] arguments) throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    Adapter adapter = new Adapter();
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      try {
        output.println(adapter.run(JsonParser.parseString(line).getAsJsonObject()));
      } catch (RuntimeException error) {
        output.println(failure(error));
      }
    }
  }

  private JsonElement run(JsonObject command) {
    String name = text(command, "client");
    UsherClient usher = clients.get(name);
    switch (text(command, "do")) {
      case "open":
        clients.put(name, open(command));
        return new JsonObject();
      case "close":
        clients.remove(name).close();
        return new JsonObject();
      case "call":
        return answer(usher.call(request(command)));
      case "pipeline":
        return pipeline(usher, command.getAsJsonArray("calls"));
      case "list":
        return Values.toJson(Map.of("items", list(usher, command).toList()));
      case "events":
        return events(usher.events(text(command, "after")), command.get("count").getAsInt());
      case "load":
        return load(usher, command);
      default:
        throw new IllegalStateException("no such command: " + command.get("do"));
    }
  }

  private static UsherClient open(JsonObject command) {
    var builder = UsherClient.builder()
      .servers(String.join(",", texts(command, "servers")))
      .timeout(Duration.ofMillis(command.get("timeout_ms").getAsLong()));
    if (command.has("token")) {
      builder.token(text(command, "token"));
    }
    if (command.has("tls_ca")) {
      builder.tls(Path.of(text(command, "tls_ca")));
    }
    if (command.has("connect_timeout_ms")) {
      builder.connectTimeout(Duration.ofMillis(command.get("connect_timeout_ms").getAsLong()));
    }
    return builder.build();
  }

  private static Request<?> request(JsonObject call) {
    try {
      Class<?> table = Class.forName(Messages.class.getName() + "$" + text(call, "operation"));
      return (Request<?>) Values.record(table, call.getAsJsonObject("request"));
    } catch (ClassNotFoundException missing) {
      throw new IllegalStateException(missing);
    }
  }

  private static JsonElement pipeline(UsherClient usher, JsonArray calls) {
    List<CompletableFuture<?>> started = new ArrayList<>();
    for (JsonElement call : calls) {
      try {
        started.add(usher.async().call(request(call.getAsJsonObject())));
      } catch (IllegalArgumentException invalid) {
        started.add(CompletableFuture.failedFuture(invalid));
      }
    }
    JsonArray outcomes = new JsonArray();
    for (CompletableFuture<?> call : started) {
      outcomes.add(call.thenApply(Adapter::answer).exceptionally(Adapter::failure).join());
    }
    JsonObject result = new JsonObject();
    result.add("outcomes", outcomes);
    return result;
  }

  private static Stream<?> list(UsherClient usher, JsonObject command) {
    String builder = "$" + text(command, "operation") + "$Builder>)";
    Method listing = Stream.of(UsherOperations.class.getMethods())
      .filter(method -> method.toGenericString().endsWith(builder))
      .findAny()
      .orElseThrow();
    Consumer<Object> query = fields -> Values.fill(fields, command.getAsJsonObject("request"));
    return (Stream<?>) Values.invoke(listing, usher, query);
  }

  private static JsonElement events(EventFeed feed, int count) {
    List<?> events = Stream.generate(feed.follow()::next).limit(count).toList();
    return Values.toJson(Map.of("events", events, "cursor", feed.cursor()));
  }

  private static JsonElement load(UsherClient usher, JsonObject command) {
    List<String> showings = texts(command, "showings");
    List<String> seats = texts(command, "seats");
    String buyer = text(command, "buyer") + "-";
    int window = command.get("window").getAsInt();
    Semaphore places = new Semaphore(window);
    UUID[] orders = new UUID[showings.size() * seats.size()];
    var errors = new ConcurrentLinkedQueue<Throwable>();
    long start = System.nanoTime();
    for (int count = 0; count < orders.length; count++) {
      int number = count;
      var item = Items.seats(showings.get(number / seats.size()), seats.get(number % seats.size()));
      places.acquireUninterruptibly();
      usher
        .async()
        .lock(buyer + number, item)
        .whenComplete((order, error) -> {
          if (error == null) {
            orders[number] = order.order();
          } else {
            errors.add(error);
          }
          places.release();
        });
    }
    places.acquireUninterruptibly(window);
    JsonObject result = new JsonObject();
    result.addProperty("seconds", (System.nanoTime() - start) / 1e9);
    result.addProperty("locked", orders.length - errors.size());
    JsonArray failures = new JsonArray();
    errors.stream().limit(10).map(Adapter::failure).forEach(failures::add);
    result.add("failures", failures);
    if (command.has("report")) {
      result.add("orders", Values.toJson(Arrays.asList(orders)));
    }
    return result;
  }

  private static JsonElement answer(Object answer) {
    return Values.toJson(Map.of("answer", answer));
  }

  private static JsonElement failure(Throwable thrown) {
    Throwable error = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    if (error instanceof Refused refusal) {
      String type = refusal.getClass().getSimpleName();
      return Values.toJson(
        Map.of("refused", refusal.status(), "facts", refusal.facts(), "type", type)
      );
    }
    Map<Class<?>, String> kinds = Map.of(
      NotDone.class,
      "not_done",
      OutcomeUnknown.class,
      "outcome_unknown",
      IllegalArgumentException.class,
      "invalid"
    );
    String kind = kinds.get(error.getClass());
    return Values.toJson(
      kind == null
        ? Map.of("broken", error.toString())
        : Map.of("failed", kind, "message", error.getMessage())
    );
  }

  private static String text(JsonObject command, String field) {
    return command.get(field).getAsString();
  }

  private static List<String> texts(JsonObject command, String field) {
    return command.getAsJsonArray(field).asList().stream().map(JsonElement::getAsString).toList();
  }
}
