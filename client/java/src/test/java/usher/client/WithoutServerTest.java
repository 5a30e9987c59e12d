package usher.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import usher.client.Messages.Cancel;
import usher.client.Messages.Item;
import usher.client.Messages.ListOrders;
import usher.client.Messages.Lock;
import usher.client.Messages.RefundOrder;
import usher.client.UsherException.NotDone;

/** What a caller meets before any server has answered. The port here listens and says nothing. */
@Timeout(60)
class WithoutServerTest {

  private final UUID order = UUID.randomUUID();
  private ServerSocket silent;
  private UsherClient usher;

  @BeforeEach
  void listen() throws IOException {
    silent = new ServerSocket(0, 8, InetAddress.getByName("127.0.0.1"));
    usher = UsherClient.builder()
      .servers("127.0.0.1:" + silent.getLocalPort())
      .timeout(Duration.ofMinutes(5))
      .connectTimeout(Duration.ofMinutes(5))
      .maxPending(3)
      .build();
  }

  @AfterEach
  void close() throws IOException {
    usher.close();
    silent.close();
  }

  @Test
  void callsPastTheLimitFailAtOnceAndClosingFailsTheRest() {
    var waiting = List.of(
      usher.async().release(order, "li"),
      usher.async().lock("li", Items.seats("gala", "A-1")),
      usher.async().status()
    );
    assertTrue(notDone(usher.async().status()).contains("maxPending"));
    usher.close();
    waiting.forEach(call -> assertEquals("the client was closed", notDone(call)));
    assertThrows(NotDone.class, usher::status);
  }

  @Test
  void aCallThatTimesOutGivesBackItsPlace() {
    UsherClient hasty = usher.withTimeout(Duration.ofMillis(5));
    // This one's look-up of the showing is shared, and must not lend others its long timeout.
    usher.async().lock("li", Items.seats("gala", "A-1"));
    for (int round = 0; round < 4; round++) {
      assertEquals("no answer within 0.005 s", notDone(hasty.async().release(order, "li")));
      assertThrows(NotDone.class, () -> hasty.lock("wang", Items.seats("gala", "A-2")));
    }
  }

  @Test
  void anInterruptedThreadSendsNothingAndStaysInterrupted() {
    Thread.currentThread().interrupt();
    assertThrows(NotDone.class, () -> usher.release(order, "li"));
    assertTrue(Thread.interrupted());
  }

  @Test
  void nullOrEmptyNeverStandsForEverything() {
    assertThrows(NullPointerException.class, () -> RefundOrder.builder().amount(null));
    assertThrows(NullPointerException.class, () -> ListOrders.builder().buyer(null));
    assertInvalid("buyer is empty", () -> ListOrders.builder().buyer(""));
    assertInvalid("items is empty", () -> Cancel.builder().items(List.of()));
    assertInvalid("all(true)", () -> usher.refundOrder(order));
  }

  @Test
  void aPaymentWithoutItsAmountIsNotOneOfZero() {
    assertInvalid("Sell.amount is missing", () ->
      usher.sell(sell -> sell.order(order).payment("p").currency("EUR"))
    );
  }

  @Test
  void aValueThatTheWireCannotHoldNamesItsField() {
    assertInvalid("Extend.toAt", () -> usher.extend(order, "li", Instant.MAX));
    assertInvalid("Release.buyer", () -> usher.release(order, "li\ud83d"));
    assertInvalid("Sell.amount", () ->
      usher.sell(order, "p", new BigDecimal("1e999999999"), "EUR")
    );
    assertInvalid("Sell.amount", () ->
      usher.sell(order, "p", new BigDecimal("1e-999999999"), "EUR")
    );
    assertInvalid("not an address", () -> UsherClient.create("localhost"));
  }

  @Test
  void aRequestKeepsItsItemsAndEachHasItsOwnId() {
    List<Item> items = new ArrayList<>(List.of(Items.seats("gala", "A-1")));
    Lock.Builder builder = Lock.builder().buyer("li").items(items);
    Lock lock = builder.build();
    items.clear();
    assertEquals(List.of(Items.seats("gala", "A-1")), lock.items());
    assertNotEquals(lock.order(), builder.build().order());
  }

  private static String notDone(CompletableFuture<?> call) {
    Throwable failure = assertThrows(CompletionException.class, call::join).getCause();
    return assertInstanceOf(NotDone.class, failure).getMessage();
  }

  private static void assertInvalid(String part, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(part), message);
  }
}
