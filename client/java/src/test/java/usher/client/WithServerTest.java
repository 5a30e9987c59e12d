package usher.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import usher.client.Feeds.EventFeed;
import usher.client.Feeds.SeatFeed;
import usher.client.Messages.EventType;
import usher.client.Messages.Order;
import usher.client.Messages.OrderState;
import usher.client.Messages.SeatMapUpdate;
import usher.client.Messages.SeatPrice;
import usher.client.Messages.SeatState;
import usher.client.Refusals.RefundDue;
import usher.client.Refusals.SeatTaken;
import usher.client.Refusals.UnknownSeat;
import usher.client.UsherException.NotDone;

/** What the suite for all clients does not reach. The server must have examples/hall.csv as hall. */
@EnabledIfEnvironmentVariable(named = "USHER_TEST_SERVER", matches = ".+")
@Timeout(60)
class WithServerTest {

  private final UsherClient usher = UsherClient.create(System.getenv("USHER_TEST_SERVER"));
  private final String gala = UUID.randomUUID().toString();

  @BeforeEach
  void addShowing() {
    usher.addShowing(showing ->
      showing
        .name(gala)
        .plan("hall")
        .hall(gala)
        .startsAt(Instant.parse("2099-01-15T19:00:00Z"))
        .prices(Map.of("", new BigDecimal("45")))
        .currency("EUR")
    );
  }

  @AfterEach
  void close() {
    usher.close();
  }

  @Test
  void threadsThatShareAClientEachGetTheirOwnAnswers() throws Exception {
    List<String> seats = List.copyOf(usher.seatMap(gala).states().keySet()).subList(0, 20);
    List<Callable<Long>> buyers = IntStream.range(0, 8)
      .<Callable<Long>>mapToObj(
        n -> () ->
          seats
            .stream()
            .filter(seat -> gets("buyer-" + n, seat))
            .count()
      )
      .toList();
    ExecutorService threads = Executors.newFixedThreadPool(buyers.size());
    long locked = 0;
    for (Future<Long> count : threads.invokeAll(buyers)) {
      locked += count.get();
    }
    threads.shutdown();
    assertEquals(seats.size(), locked);
    assertEquals(seats.size(), usher.orders(query -> query.showing(gala).limit(3)).count());
  }

  @Test
  void aCallbackMayMakeABlockingCall() {
    CompletableFuture<Order> due = usher
      .async()
      .lock("li", Items.seats(gala, "A-1"))
      .thenApply(order -> usher.checkout(order.order(), "li"));
    assertEquals(OrderState.AWAITING_PAYMENT, due.join().state());
  }

  @Test
  void aRefusalHasTheCallersStack() {
    var refusal = assertThrows(UnknownSeat.class, () -> usher.lock("li", Items.seats(gala, "Z-9")));
    assertEquals(List.of("Z-9"), refusal.facts().seats());
    assertTrue(List.of(refusal.getStackTrace()).toString().contains("aRefusalHasTheCallersStack"));
  }

  @Test
  void anAmountWithoutACurrencyHasThatOfItsShowings() {
    Map<String, BigDecimal> prices = Map.of("", new BigDecimal("9000"));
    List<String> nights = List.of(gala + "-1", gala + "-2");
    Instant start = Instant.parse("2099-01-15T19:00:00Z");
    for (String night : nights) {
      usher.addShowing(showing ->
        showing.name(night).plan("hall").hall(night).startsAt(start).prices(prices).currency("JPY")
      );
    }
    assertEquals(
      Set.of(prices.get("")),
      Set.copyOf(usher.addSeason(gala, nights, prices).prices().values())
    );
  }

  @Test
  void aPaymentWithTooManyDecimalsIsRecordedAsItWasReported() {
    UUID order = usher.lock("li", Items.seats(gala, "A-1")).order();
    var due = assertThrows(RefundDue.class, () ->
      usher.sell(order, gala, new BigDecimal("45.0010"), "eur")
    );
    assertEquals("45.001", due.facts().refund().reportedAmount());
  }

  @Test
  void aWatchedMapHasEverySeatAfterAChange() {
    SeatFeed feed = usher.watchSeats(gala);
    assertEquals(SeatState.FREE, feed.next().map().states().get("A-2"));
    usher.lock("li", Items.seats(gala, "A-2"));
    SeatMapUpdate update = feed.next();
    assertEquals(List.of("A-2"), update.changedSeats());
    assertEquals(usher.seatMap(gala).states(), update.map().states());
  }

  @Test
  void aSeatsOwnPriceMayBeZero() {
    SeatPrice free = SeatPrice.builder().seats("A-1").amount(new BigDecimal("0.00")).build();
    usher.updateShowing(update -> update.showing(gala).seatPrices(free));
    assertEquals(List.of(free), usher.seatPrices(gala).toList());
  }

  @Test
  void aFeedGoesOnAfterAnInterruptAndEndsWhenItHasCaughtUp() {
    EventFeed feed = usher.eventsFromNow();
    usher.lock("li", Items.seats(gala, "A-1"));
    Thread.currentThread().interrupt();
    assertThrows(NotDone.class, feed::next);
    assertTrue(Thread.interrupted());
    assertEquals(EventType.ORDER_LOCKED, feed.next().type());
    assertFalse(feed.hasNext());
    assertFalse(usher.events(feed.cursor()).hasNext());
  }

  private boolean gets(String buyer, String seat) {
    try {
      Order order = usher.book(buyer + seat, Items.seats(gala, seat));
      assertEquals(buyer + seat, order.buyer());
      return true;
    } catch (SeatTaken taken) {
      assertEquals(List.of(seat), taken.facts().seats());
      return false;
    }
  }
}
