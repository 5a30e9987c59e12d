import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One HTTP request and its response: what a web framework would do. */
final class Visit {

  private static final Pattern SESSION = Pattern.compile("(?:^|; )cinema=([-0-9a-f]{36})");
  private static final int LONGEST_FORM = 16_384;

  private final HttpExchange exchange;
  private final String form;
  private final String session;

  Visit(HttpExchange exchange) throws IOException {
    this.exchange = exchange;
    form = exchange.getRequestMethod().equals("POST")
      ? new String(exchange.getRequestBody().readNBytes(LONGEST_FORM + 1), StandardCharsets.UTF_8)
      : Objects.toString(exchange.getRequestURI().getRawQuery(), "");
    Matcher cookie = SESSION.matcher(
      Objects.toString(exchange.getRequestHeaders().getFirst("Cookie"))
    );
    session = cookie.find() ? cookie.group(1) : UUID.randomUUID().toString();
  }

  String route() {
    return exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
  }

  /** A real shop gives its account's id. This is a hash, so that staff never see the cookie. */
  String buyer() {
    return "guest-" + UUID.nameUUIDFromBytes(session.getBytes(StandardCharsets.UTF_8));
  }

  List<String> fields(String name) {
    if (form.length() > LONGEST_FORM) {
      throw new IllegalArgumentException("the form is too long");
    }
    return Stream.of(form.split("&"))
      .filter(pair -> pair.startsWith(name + "="))
      .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), StandardCharsets.UTF_8))
      .toList();
  }

  String field(String name) {
    return fields(name)
      .stream()
      .findFirst()
      .orElseThrow(() -> new IllegalArgumentException("it lacks " + name));
  }

  void show(int status, Html page) throws IOException {
    byte[] body = page.markup().getBytes(StandardCharsets.UTF_8);
    var headers = exchange.getResponseHeaders();
    headers.set("Content-Type", "text/html; charset=utf-8");
    headers.set("Cache-Control", "no-store");
    // SameSite keeps other sites from posting in the buyer's name. Theirs get no cookie back either.
    if (exchange.getRequestMethod().equals("GET")) {
      headers.set("Set-Cookie", "cinema=" + session + "; Path=/; HttpOnly; SameSite=Lax");
    }
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  void redirect(String path) throws IOException {
    exchange.getResponseHeaders().set("Location", path);
    exchange.sendResponseHeaders(303, -1);
  }
}
