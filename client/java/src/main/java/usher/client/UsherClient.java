package usher.client;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import usher.client.Feeds.EventFeed;
import usher.client.Feeds.SeatFeed;
import usher.client.Lookups.PlanById;
import usher.client.Messages.GetPlan;
import usher.client.Messages.GetSeatPrices;
import usher.client.Messages.Plan;
import usher.client.Messages.Refusal;
import usher.client.Messages.SeatPrice;
import usher.client.Messages.SeatPrices;
import usher.client.UsherException.NotDone;
import usher.client.UsherException.OutcomeUnknown;
import usher.client.internal.Address;
import usher.client.internal.Checks;
import usher.client.internal.Connection;
import usher.client.internal.Failover;
import usher.client.internal.Pages;

/**
 * A client of one Usher server or cluster. Make one when the program starts, and share it between
 * all threads: their calls are pipelined on one connection, which is opened at the first call.
 *
 * <pre>{@code
 * UsherClient usher = UsherClient.create("127.0.0.1:7400");
 * Order order = usher.lock("li", Items.seats("gala", "A-1", "A-2"));
 * }</pre>
 *
 * <p>A call gives its answer, or throws an {@link UsherException}.
 */
public final class UsherClient implements UsherOperations, AutoCloseable {

  private final Pipeline pipeline;
  private final Semaphore places;
  private final Executor executor;
  private final long timeout;
  private final AsyncUsherOperations async = this::callAsync;

  private UsherClient(Pipeline pipeline, Semaphore places, Executor executor, Duration timeout) {
    this.pipeline = pipeline;
    this.places = places;
    this.executor = executor;
    this.timeout = timeout.toNanos();
  }

  /** A client of these servers, with no token and no TLS. */
  public static UsherClient create(String servers) {
    return builder().servers(servers).build();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The same calls, giving futures. Cancelling one stops its request from being sent again. */
  public AsyncUsherOperations async() {
    return async;
  }

  /** A view with another timeout. It shares the connection, so closing either closes both. */
  public UsherClient withTimeout(Duration other) {
    return new UsherClient(pipeline, places, executor, Checks.timeout("timeout", other));
  }

  @Override
  public <A> A call(Request<A> request) {
    return await(request, Call::start);
  }

  /** A plan with all its seats, by the {@code planId} of a showing or an item. It is cached. */
  public Plan plan(int planId) {
    GetPlan request = GetPlan.builder().planId(planId).build();
    return await(request, call ->
      call.answerFrom(known -> known.need(new PlanById(planId)).plan())
    );
  }

  /** The latest plan of this name, with all its seats. */
  public Plan plan(String name) {
    return plan(call(GetPlan.builder().name(name).build()).planId());
  }

  /** The seats that do not cost what their category does. */
  public Stream<SeatPrice> seatPrices(String showing) {
    return Pages.stream(last -> seatPricesAfter(last, showing), SeatPrices::prices);
  }

  /** The events after a cursor or, if that is empty, all that are kept. */
  public EventFeed events(String after) {
    return new EventFeed(this, Checks.given("after", after));
  }

  /** The events from this moment on. */
  public EventFeed eventsFromNow() {
    return events(readEvents(request -> request.fromNow(true)).next());
  }

  /** Follows a showing's seats, as the public sees them. */
  public SeatFeed watchSeats(String showing) {
    return watchSeats(showing, "");
  }

  /** Follows a showing's seats, as those see them who may buy from an allocation. */
  public SeatFeed watchSeats(String showing, String allocation) {
    return new SeatFeed(this, showing, allocation);
  }

  /** Closes the connection for good, and fails the calls that are under way. */
  @Override
  public void close() {
    pipeline.close();
  }

  private <A> CompletableFuture<A> callAsync(Request<A> request) {
    return start(request, executor, Call::start);
  }

  private <A> CompletableFuture<A> start(
    Request<A> request,
    Executor completer,
    Consumer<Call<A>> begin
  ) {
    Checks.given("request", request);
    if (!places.tryAcquire()) {
      String reason = "too many calls are under way: make fewer at once, or raise maxPending";
      return CompletableFuture.failedFuture(new NotDone(reason, null));
    }
    Pending<A> future = new Pending<>();
    future.call = new Call<>(pipeline, pipeline.store(), request, timeout, (answer, error) -> {
      // Its place is held until now, so that answers cannot pile up behind a slow executor.
      Runnable finish = () -> {
        places.release();
        future.call = null;
        Call.settle(future, answer, error);
      };
      try {
        completer.execute(finish);
      } catch (RejectedExecutionException shutDown) {
        finish.run();
      }
    });
    begin.accept(future.call);
    return future;
  }

  private <A> A await(Request<A> request, Consumer<Call<A>> begin) {
    if (Thread.currentThread().isInterrupted()) {
      throw new NotDone("the thread was interrupted", null);
    }
    CompletableFuture<A> future = start(request, Runnable::run, begin);
    try {
      return future.get();
    } catch (InterruptedException stop) {
      future.cancel(false);
      Thread.currentThread().interrupt();
      String reason = "the thread was interrupted";
      throw request.operation().changes()
        ? new OutcomeUnknown(request, reason, stop)
        : new NotDone(reason, stop);
    } catch (ExecutionException failure) {
      // It was made on another thread, whose stack would tell the caller nothing.
      throw (RuntimeException) failure.getCause().fillInStackTrace();
    }
  }

  private SeatPrices seatPricesAfter(SeatPrices last, String showing) {
    if (last != null && last.nextSeat() == 0) {
      return null;
    }
    int first = last == null ? 0 : last.nextSeat();
    SeatPrices page = call(GetSeatPrices.builder().showing(showing).firstSeat(first).build());
    // The pages go by index, so some seats would come twice and others never.
    if (last != null && last.planId() != page.planId()) {
      String message = "the plan has changed: begin again";
      throw new Refusals.PlanChanged(
        Refusal.builder().message(message).showing(showing).planId(page.planId()).build()
      );
    }
    return page;
  }

  /** A future that tells its call when it is cancelled. */
  private static final class Pending<A> extends CompletableFuture<A> {

    volatile Call<A> call;

    @Override
    public boolean cancel(boolean mayInterrupt) {
      Call<A> underWay = call;
      if (underWay != null) {
        underWay.cancel();
      }
      return super.cancel(mayInterrupt);
    }
  }

  /** The settings of a client. */
  public static final class Builder {

    private List<Address> servers = List.of(new Address("127.0.0.1", 7400));
    private String token = "";
    private SSLContext tls;
    private Duration timeout = Duration.ofSeconds(10);
    private Duration connectTimeout = Duration.ofSeconds(3);
    private int maxPending = 16_384;
    private Executor executor = ForkJoinPool.commonPool();

    private Builder() {}

    /** Takes what USHER_SERVER, USHER_TOKEN, USHER_TLS and USHER_TLS_CA say, where they are set. */
    public Builder fromEnvironment() {
      Map<String, String> environment = System.getenv();
      String server = environment.getOrDefault("USHER_SERVER", "");
      String authorities = environment.getOrDefault("USHER_TLS_CA", "");
      token(environment.getOrDefault("USHER_TOKEN", token));
      if (!server.isEmpty()) {
        servers(server);
      }
      if (!authorities.isEmpty()) {
        return tls(Path.of(authorities));
      }
      boolean isOff = environment.getOrDefault("USHER_TLS", "").matches("(?i)|0|false|no|off");
      return isOff ? this : tls();
    }

    /** One HOST:PORT, or several between commas, which are tried in turn. */
    public Builder servers(String addresses) {
      servers = Stream.of(addresses.split(",", -1)).map(Builder::address).distinct().toList();
      return this;
    }

    /** The secret, if the server has tokens. */
    public Builder token(String secret) {
      token = Checks.given("token", secret);
      return this;
    }

    /** Uses TLS, and trusts the authorities that the JVM does. */
    public Builder tls() {
      try {
        return tls(SSLContext.getDefault());
      } catch (GeneralSecurityException error) {
        throw new IllegalStateException("this JVM's TLS cannot be used", error);
      }
    }

    /** Uses TLS, and trusts only the certificates of this PEM file. */
    public Builder tls(Path authorities) {
      try {
        return tls(Connection.trusting(authorities));
      } catch (IOException | GeneralSecurityException error) {
        throw new IllegalArgumentException("cannot trust " + authorities + ": " + error, error);
      }
    }

    /** Uses TLS with this context. The certificate must name the server's host all the same. */
    public Builder tls(SSLContext context) {
      tls = Checks.given("tls", context);
      return this;
    }

    /** For a whole call, with its look-ups and reconnections. It is 10 seconds unless set. */
    public Builder timeout(Duration limit) {
      timeout = Checks.timeout("timeout", limit);
      return this;
    }

    /** For one address to connect and answer the hello. It is 3 seconds unless set. */
    public Builder connectTimeout(Duration limit) {
      connectTimeout = Checks.timeout("connectTimeout", limit);
      return this;
    }

    /** How many calls may be under way, 16,384 unless set. One more is NotDone at once. */
    public Builder maxPending(int calls) {
      if (calls < 1) {
        throw new IllegalArgumentException("maxPending must be at least 1, not " + calls);
      }
      maxPending = calls;
      return this;
    }

    /** Where futures complete, and so where their callbacks run. The common pool unless set. */
    public Builder executor(Executor completer) {
      executor = Checks.given("executor", completer);
      return this;
    }

    public UsherClient build() {
      Pipeline pipeline = new Pipeline(
        new Session(token),
        new Failover(servers, connectTimeout),
        tls
      );
      return new UsherClient(pipeline, new Semaphore(maxPending), executor, timeout);
    }

    private static Address address(String text) {
      return Address.parse(text).orElseThrow(() ->
        new IllegalArgumentException(
          "'" + text + "' is not an address: write it like 127.0.0.1:7400"
        )
      );
    }
  }
}
