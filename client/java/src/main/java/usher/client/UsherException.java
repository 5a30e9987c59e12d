package usher.client;

import java.util.Locale;
import usher.client.Messages.Refusal;
import usher.client.Messages.Status;

/** The three ways in which a call fails. Bad arguments give an IllegalArgumentException instead. */
public abstract class UsherException extends RuntimeException {

  private static final long serialVersionUID = 1;

  private UsherException(String message, Throwable cause) {
    super(message, cause);
  }

  /**
   * The answer was no. Each status has a subclass in {@link Refusals}, except one from a later
   * release.
   */
  public static class Refused extends UsherException {

    private static final long serialVersionUID = 1;

    private final int code;
    private final transient Refusal facts;

    Refused(int code, Refusal facts) {
      super(describe(code) + ": " + facts.message(), null);
      this.code = code;
      this.facts = facts;
    }

    private static String describe(int code) {
      Status status = Status.of(code);
      return status == Status.UNRECOGNIZED
        ? "status " + code
        : status.name().toLowerCase(Locale.ROOT);
    }

    public Status status() {
      return Status.of(code);
    }

    /** The status as a number, which also tells those apart that this release does not know. */
    public int code() {
      return code;
    }

    /** The message for people and, where they apply, the seats, the limit and so on. */
    public Refusal facts() {
      return facts;
    }
  }

  /** No answer came, and this call changed nothing: it was never sent, or it only reads. */
  public static final class NotDone extends UsherException {

    private static final long serialVersionUID = 1;

    public NotDone(String reason, Throwable cause) {
      super(reason, cause);
    }
  }

  /** A change was sent and no answer came, so it may have happened. */
  public static final class OutcomeUnknown extends UsherException {

    private static final long serialVersionUID = 1;

    private final transient Request<?> request;

    public OutcomeUnknown(Request<?> request, String reason, Throwable cause) {
      super(
        "the outcome of " + request.getClass().getSimpleName() + " is unknown: " + reason,
        cause
      );
      this.request = request;
    }

    /** The request with its ids. Calling it again is safe, and its answer settles the matter. */
    public Request<?> request() {
      return request;
    }
  }
}
