package usher.client;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import javax.net.ssl.SSLContext;
import usher.client.Decoder.Reply;
import usher.client.Messages.Status;
import usher.client.UsherException.Refused;
import usher.client.internal.Address;
import usher.client.internal.Connection;
import usher.client.internal.Failover;

/**
 * Carries the calls of all threads over one connection at a time, and resends what a broken one left
 * unanswered.
 *
 * <p>Three threads of its own do that, so a caller never touches a socket. The reader connects and
 * takes replies. The writer sends all that has queued up in one write. The timer ends what is
 * overdue. One lock guards the state; nobody holds it while doing I/O or ending a call.
 */
final class Pipeline {

  // A server reads no further ahead by default, and a heartbeat must always be read. The rest wait
  // here, where they are surely not done.
  private static final int MAX_IN_FLIGHT = 2047;
  private static final long LONGEST_TICK = 250_000_000;
  private static final long SHORTEST_TICK = 2_000_000;
  private static final String CLOSED = "the client was closed";
  // Refusals that another connection may not meet.
  private static final Set<Status> PASSING = EnumSet.of(
    Status.TOO_MANY_CONNECTIONS,
    Status.TIMED_OUT,
    Status.BUSY,
    Status.NOT_LEADER,
    Status.NO_QUORUM
  );

  private final Session session;
  private final Failover failover;
  private final SSLContext tls;
  private final AtomicLong ids = new AtomicLong(Session.OWN_ID);
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition wakeReader = lock.newCondition();
  private final Condition wakeWriter = lock.newCondition();
  private final Condition wakeTimer = lock.newCondition();
  private final Deque<Call<?>> unsent = new ArrayDeque<>();
  private final Map<Long, Call<?>> inFlight = new LinkedHashMap<>();
  private Link link;
  private boolean isStarted;
  private boolean isClosed;
  private long nextTick;
  private long patience = Failover.SILENCE;

  /** A connection, and what tells whether it lives. */
  private static final class Link {

    final Connection connection = new Connection();
    boolean isReady;
    long heardAt;
    /** If nothing is heard by then, it is dead. Null while there is no such doubt. */
    Long doubtedUntil;
    long askedForMapAt;
    boolean isMapDue;
    boolean awaitsMap;
  }

  Pipeline(Session session, Failover failover, SSLContext tls) {
    this.session = session;
    this.failover = failover;
    this.tls = tls;
  }

  long nextId() {
    return ids.incrementAndGet();
  }

  Store store() {
    return session.store();
  }

  String reasons() {
    lock.lock();
    try {
      return failover.reasons();
    } finally {
      lock.unlock();
    }
  }

  void submit(Call<?> call) {
    lock.lock();
    try {
      if (!isClosed) {
        startThreads();
        unsent.add(call);
        (link == null ? wakeReader : wakeWriter).signal();
        if (call.timeLeft(nextTick) < 0) {
          wakeTimer.signal();
        }
        return;
      }
    } finally {
      lock.unlock();
    }
    call.fail(CLOSED, null);
  }

  void close() {
    List<Call<?>> calls;
    lock.lock();
    try {
      isClosed = true;
      if (link != null) {
        link.connection.abort(new IOException(CLOSED));
      }
      takeBack();
      calls = takeUnsent();
      List.of(wakeReader, wakeWriter, wakeTimer).forEach(Condition::signal);
    } finally {
      lock.unlock();
    }
    calls.forEach(call -> call.fail(CLOSED, null));
  }

  /** One turn of a thread's loop. It has the lock, and gives what to do once that is released. */
  private interface Turn {
    Runnable take() throws InterruptedException;
  }

  private void startThreads() {
    if (!isStarted) {
      isStarted = true;
      startThread("reader", this::beginConnection);
      startThread("writer", this::takeBatch);
      startThread("timer", this::tick);
    }
  }

  private void startThread(String name, Turn turn) {
    Thread thread = new Thread(() -> loop(turn), "usher-" + name);
    thread.setDaemon(true);
    thread.start();
  }

  private void loop(Turn turn) {
    try {
      while (true) {
        Runnable then;
        lock.lock();
        try {
          if (isClosed) {
            return;
          }
          then = turn.take();
        } finally {
          lock.unlock();
        }
        if (then != null) {
          then.run();
        }
      }
    } catch (InterruptedException stop) {
      Thread.currentThread().interrupt();
    } finally {
      // Should a thread die, as for want of memory, no caller must be left waiting.
      close();
    }
  }

  // --- The reader

  private Runnable beginConnection() throws InterruptedException {
    long pause = failover.pauseLeft(System.nanoTime());
    if (unsent.isEmpty() || pause > 0) {
      wakeReader.awaitNanos(pause > 0 ? pause : Long.MAX_VALUE);
      return null;
    }
    long now = System.nanoTime();
    Link fresh = new Link();
    fresh.doubtedUntil = now + failover.beginAttempt(now);
    link = fresh;
    wakeTimer.signal();
    Address address = failover.address();
    return () -> serve(fresh, address);
  }

  private void serve(Link own, Address address) {
    try {
      own.connection.open(address, tls);
      greeted(own, session.greet(own.connection));
      while (true) {
        Reply reply = Reply.of(own.connection.read());
        Call<?> call = received(own, reply);
        if (call != null) {
          call.answered(reply);
        }
      }
    } catch (IOException | RuntimeException error) {
      lost(own.connection.abort(error));
    }
  }

  private void greeted(Link own, List<String> addresses) {
    lock.lock();
    try {
      failover.greeted();
      failover.learn(addresses);
      own.isReady = true;
      own.doubtedUntil = null;
      own.heardAt = System.nanoTime();
      own.askedForMapAt = own.heardAt;
      wakeWriter.signal();
    } finally {
      lock.unlock();
    }
  }

  /** Gives the call that the reply is for, if any. Throws if the connection is of no more use. */
  private Call<?> received(Link own, Reply reply) throws ProtocolException {
    lock.lock();
    try {
      own.heardAt = System.nanoTime();
      own.doubtedUntil = null;
      if (reply.id() == Session.OWN_ID) {
        own.awaitsMap = false;
        failover.learn(session.takeMap(reply));
        return null;
      }
      Status status = reply.status();
      // An engine that routes has already tried the others.
      if (status == Status.NOT_LEADER || (status == Status.NO_QUORUM && !session.routes())) {
        Call<?> call = inFlight.get(reply.id());
        if (call != null) {
          call.noteNotDone();
        }
        throw reply.refusal(null);
      }
      // Sending a malformed frame again could never help, so that refusal is the oldest request's.
      if (reply.id() == 0 && (status != Status.MALFORMED_FRAME || inFlight.isEmpty())) {
        throw new ProtocolException(reply.refusal(null).getMessage());
      }
      patience = Failover.SILENCE;
      failover.startAfresh();
      if (inFlight.size() >= MAX_IN_FLIGHT) {
        wakeWriter.signal();
      }
      return inFlight.remove(reply.id() == 0 ? inFlight.keySet().iterator().next() : reply.id());
    } finally {
      lock.unlock();
    }
  }

  private void lost(Exception cause) {
    boolean isFinal = cause instanceof Refused refusal && !PASSING.contains(refusal.status());
    List<Call<?>> calls;
    String reasons;
    lock.lock();
    try {
      takeBack();
      if (failover.setback(cause, System.nanoTime()) && !isFinal) {
        return;
      }
      reasons = failover.reasons();
      failover.startAfresh();
      calls = takeUnsent();
    } finally {
      lock.unlock();
    }
    Exception told = isFinal || !(cause instanceof Refused) ? cause : null;
    calls.forEach(call -> call.fail(reasons, told));
  }

  /** Puts what is unanswered first in the queue again, in its order. */
  private void takeBack() {
    link = null;
    new ArrayDeque<>(inFlight.values()).descendingIterator().forEachRemaining(unsent::addFirst);
    inFlight.clear();
  }

  private List<Call<?>> takeUnsent() {
    List<Call<?>> calls = new ArrayList<>(unsent);
    unsent.clear();
    return calls;
  }

  // --- The writer

  private Runnable takeBatch() throws InterruptedException {
    Link own = link;
    if (own == null || !own.isReady || !(own.isMapDue || canSend())) {
      wakeWriter.await();
      return null;
    }
    List<byte[]> frames = new ArrayList<>();
    List<Runnable> failures = new ArrayList<>();
    if (own.isMapDue) {
      own.isMapDue = false;
      frames.add(Session.HEARTBEAT);
    }
    long now = System.nanoTime();
    while (canSend()) {
      Call<?> call = unsent.remove();
      Runnable failure = failureOf(call, now);
      if (failure == null) {
        call.noteSending(now);
        inFlight.put(call.frame.id(), call);
        frames.add(call.frame.bytes());
      } else {
        failures.add(failure);
      }
    }
    return () -> {
      failures.forEach(Runnable::run);
      try {
        own.connection.write(frames);
      } catch (IOException error) {
        own.connection.abort(error);
      }
    };
  }

  private boolean canSend() {
    return !unsent.isEmpty() && inFlight.size() < MAX_IN_FLIGHT;
  }

  /** What ends the call, if it must not be sent. */
  private Runnable failureOf(Call<?> call, long now) {
    if (call.isCancelled() || call.timeLeft(now) <= 0) {
      return () -> call.expire(reasons());
    }
    if (call.store != session.store()) {
      return () -> call.fail("the server now holds other data, where seats may differ", null);
    }
    Refused tooLarge = session.refuseLarge(call);
    return tooLarge == null ? null : () -> call.fail(tooLarge.getMessage(), tooLarge);
  }

  // --- The timer

  private Runnable tick() throws InterruptedException {
    long now = System.nanoTime();
    List<Call<?>> overdue = new ArrayList<>();
    nextTick = now + LONGEST_TICK;
    takeOverdue(inFlight.values(), now, overdue);
    for (Call<?> call : overdue) {
      // A deadline may just be short, so the connection is given a little longer than that.
      if (link.doubtedUntil == null && link.heardAt - call.sentAt < 0) {
        link.doubtedUntil = call.sentAt + Failover.SILENCE;
      }
    }
    takeOverdue(unsent, now, overdue);
    if (link != null) {
      watch(link, now);
    }
    if (overdue.isEmpty()) {
      wakeTimer.awaitNanos(Math.max(SHORTEST_TICK, nextTick - now));
      return null;
    }
    wakeWriter.signal();
    String reasons = failover.reasons();
    return () -> overdue.forEach(call -> call.expire(reasons));
  }

  private void takeOverdue(Collection<Call<?>> calls, long now, List<Call<?>> overdue) {
    calls.removeIf(call -> {
      long left = call.timeLeft(now);
      if (left <= 0) {
        return overdue.add(call);
      }
      nextTick = now + Math.min(left, nextTick - now);
      return false;
    });
  }

  /** Leaves an engine that has gone silent. */
  private void watch(Link own, long now) {
    if (own.doubtedUntil != null && now - own.doubtedUntil >= 0) {
      own.connection.abort(new SocketTimeoutException("timed out"));
    } else if (own.awaitsMap) {
      long silence = Math.min(now - own.askedForMapAt, now - own.heardAt);
      if (silence > patience && failover.hasChoice()) {
        // It may only be slow, and so may the next.
        patience *= 2;
        own.connection.abort(new SocketTimeoutException("it is silent"));
      }
    } else if (own.isReady && session.routes() && now - own.askedForMapAt >= Failover.SILENCE) {
      // Only while there is traffic, so that an idle client costs the engines nothing.
      if (!inFlight.isEmpty() || own.heardAt - own.askedForMapAt > Failover.SILENCE) {
        own.askedForMapAt = now;
        own.awaitsMap = true;
        own.isMapDue = true;
        wakeWriter.signal();
      }
    }
  }
}
