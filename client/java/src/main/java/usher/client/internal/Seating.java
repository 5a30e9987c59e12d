package usher.client.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import usher.client.Messages.Plan;
import usher.client.Messages.Seat;

/** A whole plan, with its seats by id. It never changes, and threads share it. */
public final class Seating {

  private final Plan plan;
  private final Map<String, Integer> indexes = new HashMap<>();
  private SeatNames names;

  public Seating(Plan plan) {
    this.plan = plan;
    for (int index = 0; index < plan.seats().size(); index++) {
      indexes.put(plan.seats().get(index).id(), index);
    }
  }

  public Plan plan() {
    return plan;
  }

  public String id(int index) {
    List<Seat> seats = plan.seats();
    return index >= 0 && index < seats.size() ? seats.get(index).id() : "#" + index;
  }

  /** Null unless it is exactly a seat's id. */
  Integer index(Object id) {
    return indexes.get(id);
  }

  /** The indexes for ids, or else for seats as people type them, ranges and lists. */
  public int[] find(List<String> typed, String showing) {
    int[] found = new int[typed.size()];
    for (int at = 0; at < found.length; at++) {
      Integer index = index(typed.get(at));
      if (index == null) {
        return typed
          .stream()
          .flatMap(one -> index(one) == null ? names().find(one, showing) : Stream.of(index(one)))
          .mapToInt(Integer::intValue)
          .toArray();
      }
      found[at] = index;
    }
    return found;
  }

  private synchronized SeatNames names() {
    if (names == null) {
      names = new SeatNames(plan);
    }
    return names;
  }
}
