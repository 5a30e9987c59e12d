package usher.client.internal;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a server listens. */
public record Address(String host, int port) {
  private static final Pattern FORM = Pattern.compile("(?:\\[([^\\]]+)]|([^:/\\s]+)):(\\d{1,5})");

  public static Optional<Address> parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    int port = parts.matches() ? Integer.parseInt(parts.group(3)) : 0;
    return port == 0 || port > 65_535
      ? Optional.empty()
      : Optional.of(new Address(parts.group(parts.group(1) == null ? 2 : 1), port));
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
