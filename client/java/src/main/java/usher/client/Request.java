package usher.client;

import java.util.function.Function;
import usher.client.Messages.Role;

/**
 * An operation of the protocol with its fields. Make one with its builder: a record's constructor
 * gains a parameter whenever the protocol gains a field.
 *
 * @param <A> what answers it
 */
public interface Request<A> {
  /** What the catalogue says of all requests of this kind. */
  Operation<A> operation();

  /** One row of the catalogue. */
  final class Operation<A> {

    final int number;
    final Encoder.Writer<Request<?>> writer;
    final int answerNumber;
    final Function<Decoder, A> reader;
    private final Role role;
    private final boolean changes;

    Operation(
      int number,
      Role role,
      boolean changes,
      Encoder.Writer<Request<?>> writer,
      int answerNumber,
      Function<Decoder, A> reader
    ) {
      this.number = number;
      this.role = role;
      this.changes = changes;
      this.writer = writer;
      this.answerNumber = answerNumber;
      this.reader = reader;
    }

    /** The least role that may send it. */
    public Role role() {
      return role;
    }

    /** Whether it can change anything. */
    public boolean changes() {
      return changes;
    }
  }
}
