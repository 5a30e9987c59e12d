import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import usher.client.Items;
import usher.client.Messages.Item;
import usher.client.Messages.Order;
import usher.client.Messages.OrderState;
import usher.client.Messages.ProductionState;
import usher.client.Messages.SeatMap;
import usher.client.Messages.Showing;
import usher.client.Refusals.RefundDue;
import usher.client.Refusals.SeatTaken;
import usher.client.Refusals.WrongState;
import usher.client.UsherClient;
import usher.client.UsherException.NotDone;
import usher.client.UsherException.OutcomeUnknown;
import usher.client.UsherException.Refused;

/**
 * A cinema's shop. It has no database, cache or timer: Usher holds the films, seats and orders.
 *
 * <p>docs/reference/client-java.md says how to run it. It takes no real money, so it listens
 * only on this machine.
 */
public final class Cinema {

  private static final int LONGEST_LIST = 200;

  private final UsherClient usher;

  private Cinema(UsherClient usher) {
    this.usher = usher;
  }

  public static void main(String[] arguments) throws IOException {
    Cinema cinema = new Cinema(UsherClient.builder().fromEnvironment().build());
    int port = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 8080;
    var server = HttpServer.create(
      new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
      0
    );
    server.createContext("/", exchange -> {
      try (exchange) {
        cinema.serve(new Visit(exchange));
      }
    });
    server.setExecutor(Executors.newFixedThreadPool(32));
    server.start();
    System.out.println("The cinema is at http://127.0.0.1:" + server.getAddress().getPort());
  }

  private void serve(Visit visit) throws IOException {
    try {
      switch (visit.route()) {
        case "GET /" -> films(visit);
        case "GET /film" -> showings(visit);
        case "GET /showing" -> seatMap(visit, 200, "");
        case "GET /orders" -> orders(visit);
        case "POST /lock" -> lock(visit);
        case "POST /pay" -> pay(visit);
        case "POST /cancel" -> cancel(visit);
        default -> visit.show(404, Views.notice("There is no such page."));
      }
    } catch (Refused refusal) {
      int status = refusal.status().name().startsWith("UNKNOWN_") ? 404 : 409;
      visit.show(status, Views.notice("Sorry: " + refusal.facts().message()));
    } catch (NotDone failure) {
      visit.show(503, Views.notice("The box office cannot be reached. Please try again."));
    } catch (OutcomeUnknown doubt) {
      // Each form has its order's id, so sending it again settles the matter and doubles nothing.
      visit.show(503, Views.notice("That may have gone through. Reload this page to find out."));
    } catch (IllegalArgumentException mistake) {
      visit.show(400, Views.notice("That request makes no sense: " + mistake.getMessage()));
    }
  }

  private void films(Visit visit) throws IOException {
    var films = usher.productions().filter(film -> film.state() != ProductionState.RETIRED);
    visit.show(200, Views.films(films.limit(LONGEST_LIST).toList()));
  }

  private void showings(Visit visit) throws IOException {
    String film = visit.field("name");
    var showings = usher.showings(query -> query.production(film).fromAt(Instant.now()));
    visit.show(200, Views.showings(usher.production(film), showings.limit(LONGEST_LIST).toList()));
  }

  private void seatMap(Visit visit, int status, String notice) throws IOException {
    Showing showing = usher.showing(visit.field("name"));
    SeatMap map = usher.seatMap(showing.name());
    visit.show(status, Views.seatMap(showing, usher.plan(map.planId()), map, notice));
  }

  private void orders(Visit visit) throws IOException {
    var orders = usher.orders(query -> query.buyer(visit.buyer()));
    visit.show(200, Views.orders(orders.limit(LONGEST_LIST).toList()));
  }

  private void lock(Visit visit) throws IOException {
    List<String> seats = visit.fields("seat");
    if (seats.isEmpty()) {
      seatMap(visit, 400, "Choose at least one seat.");
      return;
    }
    Item item = Items.seats(visit.field("name"), seats.toArray(String[]::new));
    try {
      usher.lock(lock -> lock.order(orderOf(visit)).buyer(visit.buyer()).items(item));
      visit.redirect("/orders");
    } catch (SeatTaken taken) {
      seatMap(visit, 409, "Someone was quicker for " + String.join(", ", taken.facts().seats()));
    }
  }

  private void pay(Visit visit) throws IOException {
    Order order = usher.order(orderOf(visit));
    // A second click finds it sold. Checkout refuses anyone but the order's buyer.
    if (order.state() != OrderState.SOLD) {
      Order due = usher.checkout(order.order(), visit.buyer());
      // A real shop now sends the buyer to its provider, and sells when the provider's webhook comes.
      String payment = "demo-" + due.order();
      try {
        usher.sell(due.order(), payment, due.total(), due.currency());
      } catch (RefundDue late) {
        visit.show(409, Views.notice("Your seats had gone. You will get your money back."));
        return;
      }
    }
    visit.redirect("/orders");
  }

  /** Usher checks whose order it is, and whether the showing's policy allows a return. */
  private void cancel(Visit visit) throws IOException {
    Order order = usher.order(orderOf(visit));
    if (Views.isUnpaid(order)) {
      usher.release(order.order(), visit.buyer());
    } else if (order.state() == OrderState.SOLD) {
      try {
        usher.cancel(order.order(), visit.buyer());
      } catch (WrongState kept) {
        visit.show(409, Views.notice("These tickets cannot be returned. Please ask the staff."));
        return;
      }
    }
    visit.redirect("/orders");
  }

  private static UUID orderOf(Visit visit) {
    return UUID.fromString(visit.field("order"));
  }
}
