package usher.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import usher.client.Lookups.Key;
import usher.client.Lookups.PlanById;

/** What is known of the data of a server, or of all shards. Threads share it. */
final class Store {

  private static final int MAX_PLANS = 64;
  private static final int MAX_OTHERS = 10_000;

  private final Map<Key<?>, Object> plans = new ConcurrentHashMap<>();
  private final Map<Key<?>, Object> others = new ConcurrentHashMap<>();
  // Who waits for each fetch that is under way, in the order of asking. Guarded by this.
  private final Map<Key<?>, Set<CompletableFuture<Object>>> waiting = new HashMap<>();
  // By the shard's position. Only the connecting thread uses it.
  private List<UUID> ids = List.of();

  /** Whether it is the same data. Shards are only ever added, so one map may be the shorter. */
  boolean adopt(List<UUID> seen) {
    int shared = Math.min(ids.size(), seen.size());
    if (!ids.subList(0, shared).equals(seen.subList(0, shared))) {
      return false;
    }
    ids = seen.size() > shared ? seen : ids;
    return true;
  }

  /** Null if it must be fetched. */
  Object known(Key<?> key) {
    return cacheFor(key).get(key);
  }

  void forget(Key<?> key, Object value) {
    cacheFor(key).remove(key, value);
  }

  /** Completes the waiter with the value. Calls that ask at the same time share one fetch. */
  void fetch(Key<?> key, AsyncUsherOperations usher, CompletableFuture<Object> waiter) {
    Object value;
    boolean isFirst = false;
    synchronized (this) {
      value = known(key);
      if (value == null) {
        isFirst = !waiting.containsKey(key);
        Set<CompletableFuture<Object>> waiters = waiting.computeIfAbsent(key, none ->
          new LinkedHashSet<>()
        );
        waiters.add(waiter);
        waiter.whenComplete((result, error) -> leave(waiters, waiter));
      }
    }
    if (value != null) {
      waiter.complete(value);
    } else if (isFirst) {
      CompletableFuture.completedFuture(usher)
        .<Object>thenCompose(same -> key.fetch(usher).thenApply(Object.class::cast))
        .whenComplete((fetched, error) -> deliver(key, fetched, error));
    }
  }

  private synchronized void leave(Set<?> waiters, Object waiter) {
    waiters.remove(waiter);
  }

  private void deliver(Key<?> key, Object value, Throwable error) {
    List<CompletableFuture<Object>> waiters;
    synchronized (this) {
      waiters = new ArrayList<>(waiting.remove(key));
      if (error == null && key.isKept()) {
        remember(key, value);
      }
    }
    for (CompletableFuture<Object> waiter : waiters) {
      Call.settle(waiter, value, error);
    }
  }

  private void remember(Key<?> key, Object value) {
    Map<Key<?>, Object> cache = cacheFor(key);
    int limit = cache == plans ? MAX_PLANS : MAX_OTHERS;
    if (cache.size() >= limit) {
      cache
        .keySet()
        .stream()
        .limit(limit / 8)
        .toList()
        .forEach(cache::remove);
    }
    cache.put(key, value);
  }

  private Map<Key<?>, Object> cacheFor(Key<?> key) {
    return key instanceof PlanById ? plans : others;
  }
}
