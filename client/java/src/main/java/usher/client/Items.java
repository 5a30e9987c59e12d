package usher.client;

import usher.client.Messages.BestSeats;
import usher.client.Messages.Item;

/** Short ways to say what an order is for. */
public final class Items {

  private Items() {}

  /** These seats: each an id, a seat as people type it, or a range such as {@code A-1..6}. */
  public static Item seats(String showing, String... seats) {
    return Item.builder().showing(showing).seats(seats).build();
  }

  /** Places in an area without seats. */
  public static Item area(String showing, String area, int quantity) {
    return Item.builder().showing(showing).area(area).quantity(quantity).build();
  }

  /** The best free seats, side by side. */
  public static Item best(String showing, int count) {
    return Item.builder().showing(showing).best(BestSeats.builder().count(count).build()).build();
  }
}
