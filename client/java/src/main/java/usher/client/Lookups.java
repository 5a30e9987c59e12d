package usher.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import usher.client.Messages.GetOrder;
import usher.client.Messages.GetPlan;
import usher.client.Messages.GetPriceList;
import usher.client.Messages.GetSeason;
import usher.client.Messages.GetShowing;
import usher.client.Messages.Order;
import usher.client.Messages.Plan;
import usher.client.Messages.PriceList;
import usher.client.Messages.Seat;
import usher.client.UsherException.NotDone;
import usher.client.internal.Seating;

/**
 * The plans and currencies that one call uses. Encoding and decoding never wait: they throw {@link
 * Missing}, and the call runs them again once it has the value. For one thread at a time.
 */
final class Lookups {

  /** Something to look up, and how. */
  interface Key<V> {
    CompletableFuture<V> fetch(AsyncUsherOperations usher);

    /** Whether other calls may use the value later. */
    default boolean isKept() {
      return true;
    }
  }

  /** Only the plan can change. Requests name it, so the server says when it has. */
  record Facts(int planId, String currency) {}

  record ShowingFacts(String showing) implements Key<Facts> {
    // A record's own two go through method handles, and each lock needs these several times.
    @Override
    public boolean equals(Object other) {
      return other instanceof ShowingFacts key && key.showing.equals(showing);
    }

    @Override
    public int hashCode() {
      return showing.hashCode();
    }

    @Override
    public CompletableFuture<Facts> fetch(AsyncUsherOperations usher) {
      return usher
        .call(GetShowing.builder().showing(showing).build())
        .thenApply(found -> new Facts(found.planId(), found.currency()));
    }
  }

  /** A season's seats need a plan, which any one of its showings has. */
  record SeasonShowing(String season) implements Key<String> {
    @Override
    public CompletableFuture<String> fetch(AsyncUsherOperations usher) {
      return usher
        .call(GetSeason.builder().season(season).build())
        .thenApply(found -> found.showings().get(0));
    }
  }

  record PlanById(int planId) implements Key<Seating> {
    @Override
    public boolean equals(Object other) {
      return other instanceof PlanById key && key.planId == planId;
    }

    @Override
    public int hashCode() {
      return planId;
    }

    @Override
    public CompletableFuture<Seating> fetch(AsyncUsherOperations usher) {
      return fetchRest(usher, new ArrayList<>());
    }

    private CompletableFuture<Seating> fetchRest(AsyncUsherOperations usher, List<Seat> seats) {
      GetPlan request = GetPlan.builder().planId(planId).firstSeat(seats.size()).build();
      return usher.call(request).thenCompose(page -> {
        boolean hasGrown = seats.addAll(page.seats());
        if (seats.size() >= page.seatCount()) {
          return CompletableFuture.completedFuture(new Seating(page.withSeats(List.copyOf(seats))));
        }
        if (!hasGrown) {
          throw new NotDone("the server sent only part of a plan", null);
        }
        return fetchRest(usher, seats);
      });
    }
  }

  /** What can change, or is seldom asked for twice. */
  interface Passing<V> extends Key<V> {
    @Override
    default boolean isKept() {
      return false;
    }
  }

  record NamedPlan(String name) implements Passing<Integer> {
    @Override
    public CompletableFuture<Integer> fetch(AsyncUsherOperations usher) {
      return usher.call(GetPlan.builder().name(name).build()).thenApply(Plan::planId);
    }
  }

  record OrderCurrency(UUID order) implements Passing<String> {
    @Override
    public CompletableFuture<String> fetch(AsyncUsherOperations usher) {
      return usher.call(GetOrder.builder().order(order).build()).thenApply(Order::currency);
    }
  }

  record PriceListCurrency(String name, String venue) implements Passing<String> {
    @Override
    public CompletableFuture<String> fetch(AsyncUsherOperations usher) {
      return usher
        .call(GetPriceList.builder().name(name).venue(venue).build())
        .thenApply(PriceList::currency);
    }
  }

  /** Says what must be fetched. It never reaches a caller. */
  static final class Missing extends RuntimeException {

    private static final long serialVersionUID = 1;

    final transient Key<?> key;
    /** A refusal is then an answer too, for {@link #isUnknown}. */
    final boolean mayBeUnknown;

    Missing(Key<?> key, boolean mayBeUnknown) {
      super(null, null, false, false);
      this.key = key;
      this.mayBeUnknown = mayBeUnknown;
    }
  }

  static final Object UNKNOWN = new Object();

  private final Store store;
  // The store may drop a value while this call still needs it.
  private final Map<Key<?>, Object> used = new HashMap<>(4);
  private final List<Integer> plansOfSeats = new ArrayList<>(1);

  Lookups(Store store) {
    this.store = store;
  }

  @SuppressWarnings("unchecked") // A key's value is what its own fetch gave.
  <V> V need(Key<V> key) {
    Object value = find(key, false);
    if (value == UNKNOWN) {
      throw new Missing(key, false);
    }
    return (V) value;
  }

  boolean isUnknown(Key<?> key) {
    return find(key, true) == UNKNOWN;
  }

  void put(Key<?> key, Object value) {
    used.put(key, value);
  }

  /** The plans in which the request names seats, as the encoder has noted them. */
  List<Integer> plansOfSeats() {
    return plansOfSeats;
  }

  /** Has the showings read again. A new plan that the request names gets this id, unless 0. */
  void refresh(int newPlanId) {
    used.entrySet().removeIf(entry -> {
      if (entry.getKey() instanceof NamedPlan && newPlanId != 0) {
        entry.setValue(newPlanId);
      }
      boolean isShowing = entry.getKey() instanceof ShowingFacts;
      if (isShowing) {
        store.forget(entry.getKey(), entry.getValue());
      }
      return isShowing;
    });
  }

  private Object find(Key<?> key, boolean mayBeUnknown) {
    Object value = used.get(key);
    if (value == null) {
      value = store.known(key);
      if (value == null) {
        throw new Missing(key, mayBeUnknown);
      }
      used.put(key, value);
    }
    return value;
  }
}
