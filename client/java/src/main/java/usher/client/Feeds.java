package usher.client;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import usher.client.Messages.Event;
import usher.client.Messages.EventPage;
import usher.client.Messages.ReadEvents;
import usher.client.Messages.SeatMap;
import usher.client.Messages.SeatMapUpdate;
import usher.client.Messages.WatchSeatMap;
import usher.client.internal.SeatStates;

/**
 * What a client can follow. A feed fetches a page only when its reader wants more, and is for one
 * thread at a time. After an exception it stands where it stood, and may be asked again.
 */
public final class Feeds {

  private static final Duration WAIT = Duration.ofSeconds(10);

  private Feeds() {}

  /** The durable changes, oldest first. Ignore those whose type is {@code UNRECOGNIZED}. */
  public static final class EventFeed implements Iterator<Event>, Iterable<Event> {

    private final UsherOperations usher;
    private final Deque<Event> ready = new ArrayDeque<>();
    private String cursor;
    private String next;
    private boolean follows;
    private boolean isCaughtUp;

    EventFeed(UsherOperations usher, String after) {
      this.usher = usher;
      cursor = after;
      next = after;
    }

    /** Makes it wait for more, where it would have ended. Interrupt the thread to stop it. */
    public EventFeed follow() {
      follows = true;
      return this;
    }

    /** Where to go on after the last event given. Save it once that event is handled. */
    public String cursor() {
      return cursor;
    }

    @Override
    public boolean hasNext() {
      while (ready.isEmpty() && (follows || !isCaughtUp)) {
        Duration wait = follows ? WAIT : Duration.ZERO;
        EventPage page = usher.call(ReadEvents.builder().after(next).waitTime(wait).build());
        ready.addAll(page.events());
        next = page.next();
        cursor = ready.isEmpty() ? next : cursor;
        isCaughtUp = page.behind() == 0;
      }
      return !ready.isEmpty();
    }

    @Override
    public Event next() {
      if (!hasNext()) {
        throw new NoSuchElementException("the feed has caught up");
      }
      Event event = ready.remove();
      cursor = ready.isEmpty() ? next : event.cursor();
      return event;
    }

    @Override
    public Iterator<Event> iterator() {
      return this;
    }
  }

  /** A showing's map now, and again at each change. Its {@code states} always has every seat. */
  public static final class SeatFeed implements Iterator<SeatMapUpdate>, Iterable<SeatMapUpdate> {

    private final UsherOperations usher;
    private final WatchSeatMap.Builder request;
    private SeatMap latest;

    SeatFeed(UsherOperations usher, String showing, String allocation) {
      this.usher = usher;
      request = WatchSeatMap.builder().showing(showing).allocation(allocation).waitTime(WAIT);
    }

    @Override
    public boolean hasNext() {
      return true;
    }

    @Override
    public SeatMapUpdate next() {
      SeatMapUpdate update;
      do {
        update = usher.call(request.build());
      } while (!update.whole() && update.map().version() == latest.version());
      SeatMap map = update.map();
      if (!update.whole() && latest.states() instanceof SeatStates states) {
        map = map.withStates(states.after(update.changedSeats(), update.changedStates()));
      }
      latest = map;
      request.knownVersion(map.version()).epoch(update.epoch());
      return update.withMap(map);
    }

    @Override
    public Iterator<SeatMapUpdate> iterator() {
      return this;
    }
  }
}
