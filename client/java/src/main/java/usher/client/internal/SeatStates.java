package usher.client.internal;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import usher.client.Messages.SeatState;

/** The state of each seat by id, in the plan's order. It stays packed at two bits a seat. */
public final class SeatStates extends AbstractMap<String, SeatState> {

  private static final SeatState[] STATES = SeatState.values();

  private final Seating seating;
  private final byte[] packed;

  public SeatStates(Seating seating, byte[] packed) {
    if (4L * packed.length < seating.plan().seats().size()) {
      throw new IndexOutOfBoundsException("some seats have no state");
    }
    this.seating = seating;
    this.packed = packed;
  }

  /** A copy in which these seats have these states. */
  public SeatStates after(List<String> seats, List<SeatState> states) {
    byte[] changed = packed.clone();
    for (int at = 0; at < seats.size(); at++) {
      int index = seating.index(seats.get(at));
      int shift = 2 * (index % 4);
      int others = changed[index / 4] & ~(3 << shift);
      changed[index / 4] = (byte) (others | ((states.get(at).ordinal() & 3) << shift));
    }
    return new SeatStates(seating, changed);
  }

  @Override
  public SeatState get(Object seat) {
    Integer index = seating.index(seat);
    return index == null ? null : state(index);
  }

  @Override
  public boolean containsKey(Object seat) {
    return seating.index(seat) != null;
  }

  @Override
  public Set<Entry<String, SeatState>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Entry<String, SeatState>> iterator() {
        return IntStream.range(0, size())
          .mapToObj(index -> Map.entry(seating.id(index), state(index)))
          .iterator();
      }

      @Override
      public int size() {
        return seating.plan().seats().size();
      }
    };
  }

  private SeatState state(int index) {
    return STATES[(packed[index / 4] >> (2 * (index % 4))) & 3];
  }
}
