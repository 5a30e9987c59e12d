package usher.client;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import usher.client.Lookups.NamedPlan;
import usher.client.Lookups.OrderCurrency;
import usher.client.Lookups.PlanById;
import usher.client.Lookups.PriceListCurrency;
import usher.client.Lookups.SeasonShowing;
import usher.client.Lookups.ShowingFacts;
import usher.client.internal.Amounts;
import usher.client.internal.FlatTable;
import usher.client.internal.FlatWriter;
import usher.client.internal.Seating;

/**
 * Turns one request into a frame. The generated records call it with each field and its slot.
 *
 * <p>Seats need a plan and amounts a currency, so the fields that lead to those come first. Null
 * is absent. Zero is left out only where the schema makes it the same as absent.
 */
final class Encoder {

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
  private static final int LONGEST_REPORTED = 32;
  private static final int BODY_SLOT = 2;
  private static final int TIMEOUT_SLOT = 3;

  /** Writes a table, and gives its position. */
  interface Writer<T> {
    int write(T table, Encoder out);
  }

  /** A request's bytes, with the nanoseconds for which the server may hold its answer back. */
  record Frame(long id, byte[] bytes, int waitSlot, long waitTime) {
    /** Brings the times up to date, in milliseconds. */
    void stamp(long timeout, long waitLeft) {
      FlatTable root = new FlatTable(bytes);
      FlatWriter.set(bytes, root.position(TIMEOUT_SLOT), 8, timeout);
      if (waitTime > 0) {
        int at = new FlatTable(root, root.position(BODY_SLOT)).position(waitSlot);
        FlatWriter.set(bytes, at, 8, waitLeft);
      }
    }
  }

  private final FlatWriter out = new FlatWriter();
  private final Lookups lookups;
  private int waitSlot;
  private long waitTime;
  // For the messages of errors: the table being written, and the slot of any map in it.
  private Object table;
  private int mapSlot = -1;
  // The plan's name for each showing that this request adds.
  private Map<String, String> added = Map.of();
  private Scope scope = new Scope();

  /** What the innermost request has said so far. */
  private static final class Scope {

    String showing = "";
    String plan = "";
    String season = "";
    String currency = "";
    boolean isPayment;
    Lookups.Key<String> currencySource;
    Integer planId;
  }

  Encoder(Lookups lookups) {
    this.lookups = lookups;
  }

  /** Throws {@link Lookups.Missing} if something must be fetched first. */
  Frame frame(long id, Request<?> request) {
    table = request;
    int body = request.operation().writer.write(request, this);
    out.begin();
    out.scalar(TIMEOUT_SLOT, 8, 0);
    out.scalar(0, 8, id);
    out.reference(BODY_SLOT, body);
    out.scalar(1, 1, request.operation().number);
    return new Frame(id, out.finish(out.end()), waitSlot, waitTime);
  }

  Encoder begin() {
    out.begin();
    return this;
  }

  int end() {
    return out.end();
  }

  // --- Fields that say what others mean

  Encoder showing(int slot, String name) {
    boolean isSeasons = isEmpty(name) && !scope.season.isEmpty();
    String showing = isSeasons ? lookups.need(new SeasonShowing(scope.season)) : name;
    if (!isEmpty(showing)) {
      scope.showing = showing;
    }
    return string(slot, showing);
  }

  /** They share one currency. */
  Encoder showings(int slot, List<String> names) {
    if (names != null && !names.isEmpty()) {
      scope.showing = names.get(0);
    }
    return strings(slot, names);
  }

  Encoder season(int slot, String name) {
    scope.season = isEmpty(name) ? "" : name;
    return string(slot, name);
  }

  Encoder plan(int slot, String name) {
    scope.plan = isEmpty(name) ? "" : name;
    return string(slot, name);
  }

  Encoder currency(int slot, String code) {
    scope.currency = isEmpty(code) ? "" : code.toUpperCase(Locale.ROOT);
    return string(slot, scope.currency);
  }

  Encoder payment(int slot, String reference) {
    scope.isPayment = !isEmpty(reference);
    return string(slot, reference);
  }

  Encoder order(int slot, UUID order) {
    scope.currencySource = new OrderCurrency(order);
    return uuid(slot, order);
  }

  Encoder adds(String showing, String plan, String priceList, String venue) {
    if (added.isEmpty()) {
      added = new HashMap<>();
    }
    added.put(showing, plan);
    if (!isEmpty(priceList)) {
      scope.currencySource = new PriceListCurrency(priceList, isEmpty(venue) ? "main" : venue);
    }
    return this;
  }

  // --- Seats and amounts

  Encoder seats(int slot, List<String> seats) {
    if (seats == null || seats.isEmpty()) {
      return this;
    }
    if (scope.showing.isEmpty()) {
      throw invalid(slot, "name the showing that they are in");
    }
    String newPlan = added.get(scope.showing);
    boolean isNew = newPlan != null && lookups.isUnknown(new ShowingFacts(scope.showing));
    String plan = isNew ? newPlan : scope.plan;
    int planId = plan.isEmpty()
      ? lookups.need(new ShowingFacts(scope.showing)).planId()
      : lookups.need(new NamedPlan(plan));
    Seating seating = lookups.need(new PlanById(planId));
    lookups.plansOfSeats().add(planId);
    // The shard of a showing that is yet to be added has an id of its own for the plan.
    scope.planId = isNew ? 0 : planId;
    out.reference(slot, out.vector(seating.find(seats, scope.showing), false));
    return this;
  }

  /** Comes after the seats, whose plan it names. */
  Encoder planId(int slot, int given) {
    int planId = scope.planId == null ? given : scope.planId;
    scope.planId = null;
    return scalar(slot, 4, planId, false);
  }

  Encoder amount(int slot, BigDecimal amount, boolean sendsZero) {
    if (amount == null || amount.signum() == 0) {
      return scalar(slot, 8, 0, sendsZero && amount != null);
    }
    int digits = digits(slot);
    try {
      return scalar(slot, 8, Amounts.toMinor(amount, digits), true);
    } catch (IllegalArgumentException error) {
      throw invalid(slot, error.getMessage());
    }
  }

  /** Money has moved, so a sum with too many decimals is reported as text and not refused. */
  Encoder paid(int slot, BigDecimal amount, int reportedSlot, String reported) {
    if (amount != null && amount.signum() > 0 && amount.scale() < LONGEST_REPORTED) {
      int digits = digits(slot);
      String exact = Amounts.isTooFine(amount, digits)
        ? amount.stripTrailingZeros().toPlainString()
        : "";
      if (!exact.isEmpty() && exact.length() <= LONGEST_REPORTED) {
        return amount(slot, amount.setScale(digits, RoundingMode.DOWN), false).string(
          reportedSlot,
          exact
        );
      }
    }
    return amount(slot, amount, false).string(reportedSlot, reported);
  }

  private int digits(int slot) {
    if (!scope.currency.isEmpty()) {
      return Amounts.digits(scope.currency);
    }
    // A payment must be recorded even if its order or showing is unknown.
    if (scope.isPayment) {
      throw invalid(slot, "a payment needs its currency");
    }
    if (!scope.showing.isEmpty()) {
      return Amounts.digits(lookups.need(new ShowingFacts(scope.showing)).currency());
    }
    return Amounts.digits(scope.currencySource == null ? "" : lookups.need(scope.currencySource));
  }

  // --- Plain values

  Encoder bool(int slot, Boolean value, boolean sendsZero) {
    return value == null ? this : scalar(slot, 1, value ? 1 : 0, sendsZero);
  }

  Encoder number(int slot, Integer value, int width, boolean sendsZero) {
    if (value != null && width < 4 && value >> (8 * width) != 0) {
      throw invalid(slot, value + " is out of range");
    }
    return value == null ? this : scalar(slot, width, value, sendsZero);
  }

  Encoder ulong(int slot, Long value, boolean sendsZero) {
    return value == null ? this : scalar(slot, 8, value, sendsZero);
  }

  Encoder real(int slot, Number value, int width, boolean sendsZero) {
    if (value == null) {
      return this;
    }
    long bits =
      width == 4
        ? Float.floatToIntBits(value.floatValue())
        : Double.doubleToLongBits(value.doubleValue());
    return scalar(slot, width, bits, sendsZero);
  }

  Encoder choice(int slot, Enum<?> value, int width, boolean sendsZero) {
    if (value != null && value.name().equals("UNRECOGNIZED")) {
      throw invalid(slot, "UNRECOGNIZED cannot be sent");
    }
    return value == null ? this : scalar(slot, width, value.ordinal(), sendsZero);
  }

  Encoder time(int slot, Instant time, boolean sendsZero) {
    try {
      return time == null ? this : scalar(slot, 8, time.toEpochMilli(), sendsZero);
    } catch (ArithmeticException overflow) {
      throw invalid(slot, time + " is out of range");
    }
  }

  Encoder duration(int slot, Duration duration, boolean sendsZero) {
    try {
      // Rounded up, since 0 means "not given".
      return duration == null
        ? this
        : scalar(slot, 8, duration.plusNanos(999_999).toMillis(), sendsZero);
    } catch (ArithmeticException overflow) {
      throw invalid(slot, duration + " is out of range");
    }
  }

  Encoder waitTime(int slot, Duration wait) {
    if (wait != null && !wait.isNegative()) {
      waitSlot = slot;
      waitTime = (wait.compareTo(LONGEST_WAIT) < 0 ? wait : LONGEST_WAIT).toNanos();
    }
    return duration(slot, wait, false);
  }

  Encoder uuid(int slot, UUID id) {
    if (id != null) {
      long first = Long.reverseBytes(id.getMostSignificantBits());
      out.struct(slot, first, Long.reverseBytes(id.getLeastSignificantBits()));
    }
    return this;
  }

  Encoder string(int slot, String text) {
    if (!isEmpty(text)) {
      out.reference(slot, text(slot, text));
    }
    return this;
  }

  // --- Tables and lists

  Encoder strings(int slot, List<String> texts) {
    return vector(slot, texts, (text, same) -> text(slot, text));
  }

  <T> Encoder table(int slot, T value, Writer<T> writer) {
    if (value != null) {
      out.reference(slot, nested(value, writer));
    }
    return this;
  }

  <T> Encoder tables(int slot, List<T> values, Writer<T> writer) {
    return vector(slot, values, (value, same) -> nested(value, writer));
  }

  /** A list of tables, each with a key in slot 0 and a value in slot 1. */
  <V> Encoder map(int slot, Map<String, V> entries, BiConsumer<Encoder, V> value) {
    if (entries != null && !entries.isEmpty()) {
      mapSlot = slot;
      vector(slot, new ArrayList<>(entries.entrySet()), (entry, same) -> {
        value.accept(begin().string(0, entry.getKey()), entry.getValue());
        return end();
      });
      mapSlot = -1;
    }
    return this;
  }

  private <T> Encoder vector(int slot, List<T> values, Writer<T> writer) {
    if (values != null && !values.isEmpty()) {
      int[] positions = new int[values.size()];
      for (int index = 0; index < positions.length; index++) {
        positions[index] = writer.write(values.get(index), this);
      }
      out.reference(slot, out.vector(positions, true));
    }
    return this;
  }

  private <T> int nested(T value, Writer<T> writer) {
    Object outerTable = table;
    Scope outerScope = scope;
    table = value;
    scope = value instanceof Request ? new Scope() : scope;
    int position = writer.write(value, this);
    table = outerTable;
    scope = outerScope;
    return position;
  }

  private Encoder scalar(int slot, int width, long value, boolean sendsZero) {
    if (value != 0 || sendsZero) {
      out.scalar(slot, width, value);
    }
    return this;
  }

  private int text(int slot, String text) {
    // The JDK writes half a surrogate pair as "?", which would make two buyers one.
    int at = 0;
    while (at < text.length()) {
      int point = text.codePointAt(at);
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        throw invalid(slot, "the text has half of a surrogate pair");
      }
      at += Character.charCount(point);
    }
    return out.string(text.getBytes(StandardCharsets.UTF_8));
  }

  private IllegalArgumentException invalid(int slot, String why) {
    Class<?> type = table.getClass();
    String field = type.getRecordComponents()[mapSlot < 0 ? slot : mapSlot].getName();
    return new IllegalArgumentException(type.getSimpleName() + "." + field + ": " + why);
  }

  private static boolean isEmpty(String text) {
    return text == null || text.isEmpty();
  }
}
