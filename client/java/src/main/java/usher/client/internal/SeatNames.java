package usher.client.internal;

import java.math.BigInteger;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import usher.client.Messages.Plan;
import usher.client.Messages.Refusal;
import usher.client.Messages.Seat;
import usher.client.Refusals.UnknownSeat;

/** Reads seats as people type them, by the rules of client/cpp/seat_names.cpp. */
final class SeatNames {

  private static final Pattern WIDE = Pattern.compile("[０-９Ａ-Ｚａ-ｚ－．]");
  private static final Pattern HYPHEN = Pattern.compile("[\\u2010\\u2011\\u2212]");
  private static final Pattern UNSEEN = Pattern.compile(
    "[\\ufeff\\u200b\\u200e\\u200f\\u2060\\xad]"
  );
  private static final Pattern SPACES = Pattern.compile("(?U)\\s+");
  private static final Pattern GAP = Pattern.compile("[- \\u2012-\\u2015]");
  private static final Pattern APOSTROPHE = Pattern.compile("[\\u2018\\u2019\\u02bc]");
  private static final Pattern LIST_SIGN = Pattern.compile("[,;，；、]");
  private static final Pattern RANGE_SIGN = Pattern.compile("(?=([-~～–—至]|\\.\\.| to | bis ))");
  private static final Pattern NUMBERED = Pattern.compile("(.*?)([0-9]+)([^0-9]*)");
  private static final int WIDE_TO_PLAIN = 0xFEE0;
  private static final int LONGEST_RANGE = 408;

  private record Name(String text, int index) {}

  private record Numbered(String prefix, BigInteger number, String suffix) {
    static final Comparator<Numbered> ORDER = Comparator.comparing(Numbered::prefix)
      .thenComparing(Numbered::number)
      .thenComparing(Numbered::suffix);
  }

  private final Plan plan;
  private final List<Seat> seats;
  private final Map<String, List<Name>> named = new HashMap<>();

  SeatNames(Plan plan) {
    this.plan = plan;
    seats = plan.seats();
    for (int index = 0; index < seats.size(); index++) {
      Seat seat = seats.get(index);
      for (String name : List.of(seat.id(), inRow(seat, seat.number()))) {
        named.computeIfAbsent(folded(name), key -> new ArrayList<>(2)).add(new Name(name, index));
      }
    }
  }

  /** The indexes for a seat, a range or a list. Throws UnknownSeat, with any candidates. */
  Stream<Integer> find(String typed, String showing) {
    List<Integer> found = new ArrayList<>(findOne(typed, showing));
    if (!found.isEmpty()) {
      return found.stream();
    }
    List<String> parts = LIST_SIGN.splitAsStream(clean(typed))
      .map(String::strip)
      .filter(part -> !part.isEmpty())
      .toList();
    for (String part : parts.isEmpty() ? List.of(typed) : parts) {
      List<Integer> one = findOne(part, showing);
      if (!found.addAll(one.isEmpty() ? findRange(part, showing) : one)) {
        throw refusal(showing + " has no seat " + part, showing, List.of(part));
      }
      // So many have one twice, which the server refuses.
      if (found.size() > seats.size()) {
        break;
      }
    }
    return found.stream();
  }

  private List<Integer> findOne(String typed, String showing) {
    String clean = clean(typed);
    List<Name> alike = clean.isEmpty() ? List.of() : named.getOrDefault(folded(typed), List.of());
    List<Predicate<Name>> closestFirst = List.of(
      name -> id(name.index()).equals(clean),
      name -> name.text().equals(typed),
      name -> clean(name.text()).equals(clean),
      name -> true
    );
    for (Predicate<Name> matches : closestFirst) {
      List<Integer> found = alike.stream().filter(matches).map(Name::index).distinct().toList();
      if (found.size() > 1) {
        List<String> ids = found.stream().map(this::id).toList();
        String message = "'%s' could be the seat %s: give one of these ids";
        throw refusal(message.formatted(typed, String.join(" or ", ids)), showing, ids);
      }
      if (!found.isEmpty()) {
        return found;
      }
    }
    return List.of();
  }

  private List<Integer> findRange(String typed, String showing) {
    Set<List<Integer>> readings = new LinkedHashSet<>();
    Matcher sign = RANGE_SIGN.matcher(typed.length() <= LONGEST_RANGE ? typed : "");
    while (sign.find()) {
      String left = typed.substring(0, sign.start()).strip();
      String right = typed.substring(sign.end(1)).strip();
      for (int first : right.isEmpty() ? List.<Integer>of() : findOne(left, showing)) {
        findOne(right, showing).forEach(last -> readings.add(between(first, last)));
        // After A-1 a number is one of that row. After the id 17 it is another id.
        if (!left.chars().allMatch(Character::isDigit)) {
          String end = inRow(seats.get(first), right);
          findOne(end, showing).forEach(last -> readings.add(between(first, last)));
        }
      }
    }
    readings.remove(List.of());
    if (readings.size() > 1) {
      String ranges = readings
        .stream()
        .map(range -> id(range.get(0)) + ".." + id(range.get(range.size() - 1)))
        .collect(Collectors.joining(" or "));
      String message = "'%s' could be %s: list the seats".formatted(typed, ranges);
      throw refusal(message, showing, List.of(typed));
    }
    return readings.isEmpty() ? List.of() : readings.iterator().next();
  }

  private List<Integer> between(int first, int last) {
    Numbered one = numbered(first);
    Numbered other = numbered(last);
    if (one == null || other == null || !one.prefix().equals(other.prefix())) {
      return List.of();
    }
    int start = first;
    while (start > 0 && shareRow(start - 1, first)) {
      start--;
    }
    List<Integer> found = IntStream.range(start, seats.size())
      .takeWhile(index -> shareRow(index, first))
      .filter(index -> isWithin(numbered(index), one, other))
      .boxed()
      .toList();
    return found.contains(last) ? found : List.of();
  }

  private static boolean isWithin(Numbered own, Numbered one, Numbered other) {
    return (
      own != null && Numbered.ORDER.compare(own, one) * Numbered.ORDER.compare(own, other) <= 0
    );
  }

  private boolean shareRow(int one, int other) {
    Seat seat = seats.get(one);
    return (
      seat.section().equals(seats.get(other).section()) && seat.row().equals(seats.get(other).row())
    );
  }

  private Numbered numbered(int index) {
    Matcher parts = NUMBERED.matcher(seats.get(index).number());
    return parts.matches()
      ? new Numbered(parts.group(1), new BigInteger(parts.group(2)), parts.group(3))
      : null;
  }

  private String id(int index) {
    return seats.get(index).id();
  }

  private UnknownSeat refusal(String message, String showing, List<String> ids) {
    return new UnknownSeat(
      Refusal.builder().message(message).showing(showing).planId(plan.planId()).seats(ids).build()
    );
  }

  private static String inRow(Seat seat, String number) {
    Stream<String> parts = Stream.of(seat.section(), seat.row(), number).filter(p -> !p.isEmpty());
    return clean(parts.collect(Collectors.joining("-")).replace(",", ""));
  }

  /** The spelling in which an import stores a name. */
  private static String clean(String text) {
    String plain = WIDE.matcher(text).replaceAll(wide ->
      Character.toString(wide.group().charAt(0) - WIDE_TO_PLAIN)
    );
    plain = UNSEEN.matcher(HYPHEN.matcher(plain).replaceAll("-")).replaceAll("");
    return SPACES.matcher(Normalizer.normalize(plain, Normalizer.Form.NFC)).replaceAll(" ").strip();
  }

  /** What all spellings of one name have in common. */
  private static String folded(String text) {
    String compatible = Normalizer.normalize(clean(text), Normalizer.Form.NFKC);
    // The JDK has no case folding. Both ways round, ẞ, ß and ss meet, as do the two small sigmas.
    String caseless = compatible.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT);
    String composed = Normalizer.normalize(caseless, Normalizer.Form.NFKC);
    return APOSTROPHE.matcher(GAP.matcher(composed).replaceAll("_")).replaceAll("'");
  }
}
