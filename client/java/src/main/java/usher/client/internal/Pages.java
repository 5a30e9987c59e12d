package usher.client.internal;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The entries of a listing, with one page in memory at a time. */
public final class Pages<P, T> implements Iterator<T> {

  private final Function<P, P> fetch;
  private final Function<P, List<T>> entries;
  private P page;
  private Iterator<T> left = Collections.emptyIterator();

  private Pages(Function<P, P> fetch, Function<P, List<T>> entries) {
    this.fetch = fetch;
    this.entries = entries;
  }

  /** Fetch gets the page before, or null at first, and gives null after the last. */
  public static <P, T> Stream<T> stream(Function<P, P> fetch, Function<P, List<T>> entries) {
    Iterator<T> all = new Pages<>(fetch, entries);
    return StreamSupport.stream(
      Spliterators.spliteratorUnknownSize(all, Spliterator.ORDERED),
      false
    );
  }

  /** For the usual listing, where each page's next is the after of the one that follows. */
  public static <P, T> Stream<T> listing(
    String first,
    Function<String, P> after,
    Function<P, String> next,
    Function<P, List<T>> entries
  ) {
    return stream(page -> {
      String cursor = page == null ? first : next.apply(page);
      return page != null && cursor.isEmpty() ? null : after.apply(cursor);
    }, entries);
  }

  @Override
  public boolean hasNext() {
    while (!left.hasNext()) {
      P following = fetch.apply(page);
      if (following == null) {
        return false;
      }
      page = following;
      left = entries.apply(page).iterator();
    }
    return true;
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return left.next();
  }
}
