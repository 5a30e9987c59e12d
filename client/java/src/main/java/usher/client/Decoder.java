package usher.client;

import java.math.BigDecimal;
import java.net.ProtocolException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import usher.client.Lookups.PlanById;
import usher.client.Messages.Refusal;
import usher.client.Messages.SeatState;
import usher.client.Messages.Status;
import usher.client.UsherException.Refused;
import usher.client.internal.Amounts;
import usher.client.internal.FlatTable;
import usher.client.internal.SeatStates;
import usher.client.internal.Seating;

/**
 * One table of a reply. The generated records ask it for the value at each position that {@link
 * #position} gives for their slots, so fields that they do not know are never looked at.
 */
final class Decoder extends FlatTable {

  /** A frame whose envelope has been read. */
  record Reply(FlatTable root, long id, int code) {
    static Reply of(byte[] frame) throws ProtocolException {
      try {
        FlatTable root = new FlatTable(frame);
        long id = root.unsigned(root.position(0), 8);
        return new Reply(root, id, (int) root.unsigned(root.position(1), 2));
      } catch (IndexOutOfBoundsException damage) {
        throw damaged();
      }
    }

    Status status() {
      return Status.of(code);
    }

    /** Throws the refusal if it is one, or {@link Lookups.Missing} for a plan. */
    <A> A answer(Request.Operation<A> operation, Lookups lookups) throws ProtocolException {
      if (code != 0) {
        throw refusal(lookups);
      }
      A answer = body(operation.answerNumber, operation.reader, lookups);
      if (answer == null) {
        throw new ProtocolException("the reply is not the answer to this request");
      }
      return answer;
    }

    Refused refusal(Lookups lookups) throws ProtocolException {
      Refusal facts = body(Refusal.NUMBER, Refusal::read, lookups);
      return Refusals.of(code, facts == null ? Refusal.builder().build() : facts);
    }

    private <A> A body(int type, Function<Decoder, A> reader, Lookups lookups)
      throws ProtocolException {
      try {
        int at = root.position(3);
        boolean matches = at != 0 && root.unsigned(root.position(2), 1) == type;
        return matches ? reader.apply(new Decoder(root, at, new Context(lookups))) : null;
      } catch (IndexOutOfBoundsException damage) {
        throw damaged();
      }
    }

    private static ProtocolException damaged() {
      return new ProtocolException("a reply is damaged");
    }
  }

  /** Those of the latest table to have a currency or a plan: no amount or seat comes before it. */
  private static final class Context {

    final Lookups lookups;
    int digits = 2;
    int planId;

    Context(Lookups lookups) {
      this.lookups = lookups;
    }
  }

  private final Context context;

  private Decoder(FlatTable parent, int reference, Context context) {
    super(parent, reference);
    this.context = context;
  }

  void noteCurrency(int slot) {
    context.digits = Amounts.digits(text(position(slot)));
  }

  void notePlan(int slot) {
    context.planId = (int) unsigned(position(slot), 4);
  }

  /** Short for {@link #position}. */
  int at(int slot) {
    return position(slot);
  }

  boolean bool(int at) {
    return unsigned(at, 1) != 0;
  }

  int number(int at, int width) {
    return (int) unsigned(at, width);
  }

  long ulong(int at) {
    return unsigned(at, 8);
  }

  float float32(int at) {
    return Float.intBitsToFloat(number(at, 4));
  }

  double float64(int at) {
    return Double.longBitsToDouble(ulong(at));
  }

  BigDecimal amount(int at) {
    return BigDecimal.valueOf(ulong(at), context.digits);
  }

  Instant time(int at) {
    return ulong(at) == 0 ? null : Instant.ofEpochMilli(ulong(at));
  }

  Duration duration(int at) {
    return Duration.ofMillis(ulong(at));
  }

  UUID uuid(int at) {
    long first = Long.reverseBytes(ulong(at));
    long second = at == 0 ? 0 : Long.reverseBytes(ulong(at + 8));
    return first == 0 && second == 0 ? null : new UUID(first, second);
  }

  String seat(int at) {
    Seating seating = seating();
    return seating == null ? "#" + number(at, 4) : seating.id(number(at, 4));
  }

  String area(int at) {
    Seating seating = seating();
    return seating == null ? "#" + number(at, 4) : seating.plan().areas().get(number(at, 4)).name();
  }

  Map<String, SeatState> states(int at) {
    Seating seating = length(at, 1) == 0 ? null : seating();
    return seating == null ? Map.of() : new SeatStates(seating, raw(at));
  }

  <T> T table(int at, Function<Decoder, T> reader) {
    return at == 0 ? null : reader.apply(new Decoder(this, at, context));
  }

  <T> List<T> tables(int at, Function<Decoder, T> reader) {
    return length(at, 4) == 0 ? List.of() : list(at, 4, each -> table(each, reader));
  }

  <T> List<T> list(int at, int width, IntFunction<T> element) {
    int length = length(at, width);
    if (length == 0) {
      return List.of();
    }
    int first = firstElement(at);
    if (length == 1) {
      return Collections.singletonList(element.apply(first));
    }
    List<T> elements = new ArrayList<>(length);
    for (int index = 0; index < length; index++) {
      elements.add(element.apply(first + index * width));
    }
    return Collections.unmodifiableList(elements);
  }

  /** A list of tables, each with a key in slot 0 and a value in slot 1. */
  <V> Map<String, V> map(int at, IntFunction<V> value) {
    Map<String, V> entries = new LinkedHashMap<>();
    for (Decoder pair : tables(at, Function.identity())) {
      entries.put(text(pair.at(0)), value.apply(pair.at(1)));
    }
    return Collections.unmodifiableMap(entries);
  }

  private Seating seating() {
    boolean isKnown = context.planId != 0 && context.lookups != null;
    return isKnown ? context.lookups.need(new PlanById(context.planId)) : null;
  }
}
