package usher.client.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What builders ask of their arguments. */
public final class Checks {

  private Checks() {}

  /** A null is no way to leave a field out: for a filter or a refund, that means everything. */
  public static <T> T given(String name, T value) {
    if (value == null) {
      throw new NullPointerException(name + " is null: leave it out if you mean none");
    }
    return value;
  }

  public static <T> T needed(String name, T value) {
    if (value == null) {
      throw new IllegalArgumentException(name + " is missing");
    }
    return value;
  }

  public static <T> List<T> list(String name, List<T> values) {
    return List.copyOf(given(name, values));
  }

  public static <V> Map<String, V> map(String name, Map<String, V> entries) {
    Map<String, V> copy = new LinkedHashMap<>();
    given(name, entries).forEach((key, value) -> copy.put(given(name, key), given(name, value)));
    return Collections.unmodifiableMap(copy);
  }

  /** The server takes an empty one for everything, but it is more likely a slip. */
  public static String filter(String name, String value) {
    refuseEmpty(name, given(name, value).isEmpty());
    return value;
  }

  public static <T> List<T> filter(String name, List<T> values) {
    refuseEmpty(name, given(name, values).isEmpty());
    return List.copyOf(values);
  }

  public static Duration timeout(String name, Duration value) {
    if (value.isNegative() || value.isZero() || value.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException(name + " must be above 0 and at most a day, not " + value);
    }
    return value;
  }

  public static <B> B filled(B builder, Consumer<B> fields) {
    fields.accept(builder);
    return builder;
  }

  private static void refuseEmpty(String name, boolean isEmpty) {
    if (isEmpty) {
      throw new IllegalArgumentException(name + " is empty: leave it out if you mean all");
    }
  }
}
