package usher.client.internal;

import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Which address to try next, for how long, and when to give up. Times are in nanoseconds. */
public final class Failover {

  /** An engine that says nothing for this long may be dead, and another may do. */
  public static final long SILENCE = 1_000_000_000;

  private static final long FIRST_PAUSE = 10_000_000;
  private static final long LONGEST_PAUSE = 500_000_000;
  // By this time a failover would be over, so a hello that still hangs may only be slow.
  private static final long HURRY = 4 * SILENCE;

  private final List<Address> given;
  private final long connectTimeout;
  private final Map<Address, String> reasons = new LinkedHashMap<>();
  private final Set<Address> tried = new HashSet<>();
  private List<Address> addresses;
  private Address address;
  private long pause = FIRST_PAUSE;
  private long hurryUntil;
  private long setbackAt;
  private long pauseNow;
  private boolean isHurried;
  private boolean wasCutShort;
  private boolean hasReachedAny;

  public Failover(List<Address> given, Duration connectTimeout) {
    this.given = given;
    this.connectTimeout = connectTimeout.toNanos();
    addresses = given;
    address = given.get(0);
  }

  public Address address() {
    return address;
  }

  public boolean hasChoice() {
    return addresses.size() > 1;
  }

  /** Why the latest connections failed. It is empty once a reply has come. */
  public String reasons() {
    return String.join("; ", reasons.values());
  }

  /** The given addresses stay first, since the advertised ones may be out of reach from here. */
  public void learn(List<String> advertised) {
    Stream<Address> valid = advertised.stream().flatMap(text -> Address.parse(text).stream());
    addresses = Stream.concat(given.stream(), valid).distinct().toList();
  }

  public long pauseLeft(long now) {
    return pauseNow == 0 ? 0 : setbackAt + pauseNow - now;
  }

  /** Gives the time that a new connection has to be ready. */
  public long beginAttempt(long now) {
    if (now - setbackAt > 2 * LONGEST_PAUSE) {
      startAfresh();
    }
    if (reasons.isEmpty()) {
      hurryUntil = now + HURRY;
    }
    isHurried = hasChoice() && now - hurryUntil < 0 && SILENCE < connectTimeout;
    return isHurried ? SILENCE : connectTimeout;
  }

  public void greeted() {
    hasReachedAny = true;
  }

  public void startAfresh() {
    if (!reasons.isEmpty()) {
      reasons.clear();
      tried.clear();
      pause = FIRST_PAUSE;
      wasCutShort = false;
    }
  }

  /** Moves to the next address. Gives false if it is time to give up. */
  public boolean setback(Exception error, long now) {
    if (reasons.isEmpty()) {
      hurryUntil = now + HURRY;
    }
    setbackAt = now;
    pauseNow = 0;
    tried.add(address);
    reasons.put(address, address + ": " + describe(error));
    wasCutShort |= isHurried && error instanceof SocketTimeoutException;

    List<Address> inTurn = new ArrayList<>(addresses);
    Collections.rotate(inTurn, -1 - addresses.indexOf(address));
    for (Address next : inTurn) {
      if (!tried.contains(next)) {
        address = next;
        return true;
      }
    }
    address = inTurn.get(0);
    return endRound(now);
  }

  private boolean endRound(long now) {
    tried.clear();
    if (!hasReachedAny) {
      // A server that was never reached is more likely a mistake than a restart.
      if (!wasCutShort) {
        return false;
      }
      hurryUntil = now;
      wasCutShort = false;
    }
    pauseNow = pause;
    pause = Math.min(2 * pause, LONGEST_PAUSE);
    return true;
  }

  private static String describe(Exception error) {
    if (error instanceof UnknownHostException) {
      return "no such host";
    }
    return error.getMessage() == null ? error.toString() : error.getMessage();
  }
}
