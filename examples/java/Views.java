import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import usher.client.Messages.Order;
import usher.client.Messages.OrderState;
import usher.client.Messages.Plan;
import usher.client.Messages.Production;
import usher.client.Messages.Seat;
import usher.client.Messages.SeatMap;
import usher.client.Messages.SeatState;
import usher.client.Messages.Showing;

/** The cinema's pages. */
final class Views {

  private static final DateTimeFormatter START = DateTimeFormatter.ofPattern("EEE d MMM, HH:mm");
  private static final String PAGE = """
  <!doctype html>
  <html lang="en">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>%1$s</title>
  <style>
    body { font: 1rem/1.6 system-ui; max-width: 48rem; margin: 2rem auto; padding: 0 1rem }
    li { margin: 0.5rem 0 }
    .seats { overflow-x: auto; white-space: nowrap; margin: 1rem 0 }
    .seats label, .seats b { display: inline-grid; justify-items: center; min-width: 2rem }
  </style>
  <nav><a href="/">Films</a> | <a href="/orders">My orders</a></nav>
  <h1>%1$s</h1>
  %2$s
  """;

  private Views() {}

  static Html notice(String text) {
    return Html.of(PAGE, "Cinema", Html.of("<p role=alert>%s</p>", text));
  }

  static Html films(List<Production> films) {
    return list("Films", Html.each(films, Views::film));
  }

  static Html showings(Production film, List<Showing> showings) {
    return list(film.title(), Html.each(showings, Views::showing));
  }

  static Html orders(List<Order> orders) {
    return list("My orders", Html.each(orders, Views::order));
  }

  static Html seatMap(Showing showing, Plan plan, SeatMap map, String notice) {
    Map<String, List<Seat>> rows = plan
      .seats()
      .stream()
      .collect(Collectors.groupingBy(Views::rowOf, LinkedHashMap::new, Collectors.toList()));
    Html seats = Html.each(rows.entrySet(), row ->
      Html.of(
        "<div><b>%s</b>%s</div>",
        row.getKey(),
        Html.each(row.getValue(), seat -> seat(seat, map))
      )
    );
    Html prices = Html.each(showing.prices().entrySet(), price ->
      Html.of("<li>%s %s %s", price.getKey(), price.getValue(), showing.currency())
    );
    // The order's id is made here, so that a double click makes one order.
    String form = """
    <p role=alert>%s</p>
    <ul>%s</ul>
    <form method=post action="/lock">
      <input type=hidden name=name value="%s">
      <input type=hidden name=order value="%s">
      <div class=seats>%s</div>
      <button>Hold these seats</button>
    </form>
    """;
    Html body = Html.of(form, notice, prices, showing.name(), UUID.randomUUID(), seats);
    return Html.of(PAGE, showing.title() + ", " + start(showing), body);
  }

  static boolean isUnpaid(Order order) {
    return order.state() == OrderState.LOCKED || order.state() == OrderState.AWAITING_PAYMENT;
  }

  private static Html list(String title, Html entries) {
    return Html.of(
      PAGE,
      title,
      entries.equals(Html.NONE) ? "None yet." : Html.of("<ul>%s</ul>", entries)
    );
  }

  private static Html film(Production film) {
    Html link = link("/film", film.production(), film.title());
    return Html.of("<li>%s, %s minutes", link, film.length().toMinutes());
  }

  private static Html showing(Showing showing) {
    Html link = link("/showing", showing.name(), start(showing));
    return Html.of("<li>%s in %s, %s free", link, showing.hall(), showing.counts().free());
  }

  private static Html seat(Seat seat, SeatMap map) {
    String box = "<label><input type=checkbox name=seat value=\"%s\"%s>%s</label>";
    boolean isFree = map.states().get(seat.id()) == SeatState.FREE;
    return Html.of(box, seat.id(), isFree ? "" : " disabled", seat.number());
  }

  private static Html order(Order order) {
    Html items = Html.each(order.items(), item ->
      Html.of(
        "%s %s,",
        link("/showing", item.showing(), item.showing()),
        String.join(" ", item.seats())
      )
    );
    Html buttons = Html.NONE;
    if (isUnpaid(order)) {
      long minutes = Duration.between(Instant.now(), order.expiresAt()).toMinutes();
      String both =
        "for %s more minutes <button>Pay</button> <button formaction=/cancel>Cancel</button>";
      buttons = Html.of(both, minutes);
    } else if (order.state() == OrderState.SOLD) {
      buttons = Html.of("<button formaction=/cancel>Return the tickets</button>");
    }
    String state = order.state().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    String form = """
    <li><form method=post action="/pay">
      <input type=hidden name=order value="%s">
      %s %s %s: <b>%s</b> %s
    </form>
    """;
    return Html.of(form, order.order(), items, order.total(), order.currency(), state, buttons);
  }

  private static Html link(String path, String name, String text) {
    String query = URLEncoder.encode(name, StandardCharsets.UTF_8);
    return Html.of("<a href=\"%s?name=%s\">%s</a>", path, query, text);
  }

  private static String rowOf(Seat seat) {
    return (seat.section() + " " + seat.row()).strip();
  }

  private static String start(Showing showing) {
    ZoneId zone = ZoneId.of(showing.zone().isEmpty() ? "UTC" : showing.zone());
    return START.format(showing.startsAt().atZone(zone));
  }
}
