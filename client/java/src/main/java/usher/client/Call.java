package usher.client;

import java.math.BigDecimal;
import java.net.ProtocolException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import usher.client.Decoder.Reply;
import usher.client.Encoder.Frame;
import usher.client.Lookups.Missing;
import usher.client.Messages.RefundOrder;
import usher.client.Messages.Status;
import usher.client.Messages.UnblockSeats;
import usher.client.Messages.UpdateShowing;
import usher.client.UsherException.NotDone;
import usher.client.UsherException.OutcomeUnknown;
import usher.client.UsherException.Refused;

/**
 * One request, from its look-ups to its answer. It belongs to one thread at a time: while it is in
 * the pipeline, to whichever holds the pipeline's lock. Times are in nanoseconds.
 */
final class Call<A> {

  // These are given before the server looks whether it knows the request. After a resend they say
  // nothing about the first try.
  private static final Set<Status> UNEXAMINED = EnumSet.of(
    Status.BUSY,
    Status.AT_CAPACITY,
    Status.UNAUTHORIZED,
    Status.INTERNAL_ERROR,
    Status.NO_QUORUM
  );
  // With a plan that is out of date, even a resend looks like another request.
  private static final Set<Status> MAY_BE_STALE = EnumSet.of(
    Status.PLAN_CHANGED,
    Status.UNKNOWN_SEAT,
    Status.ORDER_ID_REUSED
  );
  // An engine that routes is told to give up this much sooner, so that its reason still arrives.
  private static final long REPLY_TIME = 250_000_000;

  final Request<A> request;
  /** All that it sends must go to this data, since seats may differ in any other. */
  final Store store;
  Frame frame;
  long sentAt;

  private final Pipeline pipeline;
  private final long startedAt = System.nanoTime();
  private final long timeout;
  private final Lookups lookups;
  private final BiConsumer<A, RuntimeException> outcome;
  // How many times it was sent and may have been decided.
  private int sends;
  private volatile boolean isCancelled;
  // The refusal for which the plans are being read again, and the plans that got it.
  private Refused doubted;
  private List<Integer> doubtedPlans;

  /** The outcome is told once, on a thread that must not be kept waiting. */
  Call(
    Pipeline pipeline,
    Store store,
    Request<A> request,
    long timeout,
    BiConsumer<A, RuntimeException> outcome
  ) {
    this.pipeline = pipeline;
    this.store = store;
    this.request = request;
    this.timeout = timeout;
    this.outcome = outcome;
    lookups = new Lookups(store);
  }

  /** Sends for look-ups, whose futures complete on the pipeline's own threads. */
  private AsyncUsherOperations asker() {
    return new AsyncUsherOperations() {
      @Override
      public <T> CompletableFuture<T> call(Request<T> request) {
        CompletableFuture<T> future = new CompletableFuture<>();
        new Call<>(pipeline, store, request, timeout, (answer, error) ->
          settle(future, answer, error)
        ).start();
        return future;
      }
    };
  }

  static <T> void settle(CompletableFuture<T> future, T answer, Throwable error) {
    if (error == null) {
      future.complete(answer);
    } else {
      future.completeExceptionally(error);
    }
  }

  void start() {
    try {
      refuseEmptyList();
      lookups.plansOfSeats().clear();
      frame = new Encoder(lookups).frame(pipeline.nextId(), request);
    } catch (Missing missing) {
      await(missing, this::start);
      return;
    } catch (Refused unknownSeat) {
      doubt(unknownSeat);
      return;
    } catch (RuntimeException mistake) {
      outcome.accept(null, mistake);
      return;
    }
    if (doubted != null && doubtedPlans.equals(lookups.plansOfSeats())) {
      fail(doubted.getMessage(), doubted);
    } else {
      pipeline.submit(this);
    }
  }

  /** In place of {@link #start}, for an answer that look-ups alone give. */
  void answerFrom(Function<Lookups, A> source) {
    try {
      outcome.accept(source.apply(lookups), null);
    } catch (Missing missing) {
      await(missing, () -> answerFrom(source));
    }
  }

  /** It is then not sent, or not again. */
  void cancel() {
    isCancelled = true;
  }

  boolean isCancelled() {
    return isCancelled;
  }

  long timeLeft(long now) {
    return startedAt + timeout + (frame == null ? 0 : frame.waitTime()) - now;
  }

  void noteSending(long now) {
    long left = timeLeft(now);
    long routing = Math.max(1, (left - Math.min(REPLY_TIME, left / 2)) / 1_000_000);
    // After a resend, the whole wait once more would outlast the deadline.
    frame.stamp(routing, Math.max(0, (left - timeout + 999_999) / 1_000_000));
    sentAt = now;
    sends++;
  }

  /** For when the server says that it did nothing with the last one sent. */
  void noteNotDone() {
    sends--;
  }

  void answered(Reply reply) {
    A answer;
    try {
      answer = reply.answer(request.operation(), lookups);
    } catch (Missing plan) {
      await(plan, () -> answered(reply));
      return;
    } catch (Refused refusal) {
      refused(refusal);
      return;
    } catch (ProtocolException | RuntimeException damage) {
      fail(damage.getMessage(), damage);
      return;
    }
    outcome.accept(answer, null);
  }

  /** Ends it without its answer. A cause that is a refusal stands if nothing can have changed. */
  void fail(String reason, Throwable cause) {
    if (sends > 0 && request.operation().changes()) {
      outcome.accept(null, new OutcomeUnknown(request, reason, cause));
    } else if (cause instanceof Refused refusal) {
      outcome.accept(null, Refusals.of(refusal.code(), refusal.facts()));
    } else {
      outcome.accept(null, new NotDone(reason, cause));
    }
  }

  void expire(String reasons) {
    long millis = timeLeft(startedAt) / 1_000_000;
    String seconds = BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString();
    String reason =
      "no answer within " + seconds + " s" + (reasons.isEmpty() ? "" : ": " + reasons);
    fail(reason, new TimeoutException(reason));
  }

  private void refused(Refused refusal) {
    Status status = refusal.status();
    if (status == Status.OUTCOME_UNKNOWN) {
      fail(refusal.facts().message(), null);
      return;
    }
    noteNotDone();
    if (status == Status.UNREACHABLE) {
      fail(refusal.facts().message(), null);
    } else if (UNEXAMINED.contains(status)) {
      fail(refusal.getMessage(), refusal);
    } else if (MAY_BE_STALE.contains(status)) {
      doubt(refusal);
    } else {
      outcome.accept(null, refusal);
    }
  }

  /** Reads the plans again, and tries once more if they are others. */
  private void doubt(Refused refusal) {
    List<Integer> plans = List.copyOf(lookups.plansOfSeats());
    if (plans.isEmpty()) {
      outcome.accept(null, refusal);
      return;
    }
    if (plans.equals(doubtedPlans)) {
      fail(refusal.getMessage(), refusal);
      return;
    }
    doubted = refusal;
    doubtedPlans = plans;
    // Each shard has its own id for a new plan, which only the refusal tells.
    boolean tellsId = request instanceof UpdateShowing && refusal.status() == Status.PLAN_CHANGED;
    lookups.refresh(tellsId ? refusal.facts().planId() : 0);
    start();
  }

  private void await(Missing missing, Runnable resume) {
    CompletableFuture<Object> waiter = new CompletableFuture<>();
    waiter
      .orTimeout(timeLeft(System.nanoTime()), TimeUnit.NANOSECONDS)
      .whenComplete((value, failure) -> {
        Throwable error = failure instanceof CompletionException ? failure.getCause() : failure;
        if (error == null || (missing.mayBeUnknown && error instanceof Refusals.UnknownShowing)) {
          lookups.put(missing.key, error == null ? value : Lookups.UNKNOWN);
          resume.run();
        } else if (error instanceof TimeoutException) {
          expire(pipeline.reasons());
        } else if (error.getCause() instanceof TimeoutException) {
          // The fetch had the deadline of another call.
          await(missing, resume);
        } else if (error instanceof UsherException) {
          fail(error.getMessage(), error instanceof Refused ? error : error.getCause());
        } else {
          outcome.accept(null, new IllegalArgumentException(error.getMessage(), error));
        }
      });
    if (!waiter.isDone()) {
      store.fetch(missing.key, asker(), waiter);
    }
  }

  /** The server takes these for everything, but an empty list is more likely a slip. */
  private void refuseEmptyList() {
    if (request instanceof RefundOrder refund) {
      if (refund.all() != (refund.items().isEmpty() && refund.codes().isEmpty())) {
        throw new IllegalArgumentException(
          "RefundOrder: either name the tickets to refund, or say all(true)"
        );
      }
    } else if (request instanceof UnblockSeats unblock && !unblock.all()) {
      if (
        unblock
          .items()
          .stream()
          .allMatch(item -> item.seats().isEmpty() && item.area().isEmpty())
      ) {
        throw new IllegalArgumentException(
          "UnblockSeats: name places, or say all(true) to end the allocation"
        );
      }
    }
  }
}
