package usher.client.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Reads a table of a FlatBuffer in place. A position of 0 is an absent field, and reads as zero or
 * empty. Damaged bytes give an {@link IndexOutOfBoundsException}.
 */
public class FlatTable {

  private final ByteBuffer bytes;
  private final int start;
  private final int vtable;
  private final int slots;

  /** The root of a size-prefixed frame. */
  public FlatTable(byte[] frame) {
    this(ByteBuffer.wrap(frame).order(ByteOrder.LITTLE_ENDIAN), 4);
  }

  /** The table that the reference at this position of the same buffer leads to. */
  public FlatTable(FlatTable parent, int reference) {
    this(parent.bytes, reference);
  }

  private FlatTable(ByteBuffer bytes, int reference) {
    this.bytes = bytes;
    start = follow(reference);
    vtable = start - bytes.getInt(start);
    slots = (Short.toUnsignedInt(bytes.getShort(vtable)) - 4) / 2;
  }

  public final int position(int slot) {
    int offset = slot < slots ? Short.toUnsignedInt(bytes.getShort(vtable + 4 + 2 * slot)) : 0;
    return offset == 0 ? 0 : start + offset;
  }

  public final long unsigned(int at, int width) {
    if (at == 0) {
      return 0;
    }
    return switch (width) {
      case 1 -> Byte.toUnsignedLong(bytes.get(at));
      case 2 -> Short.toUnsignedLong(bytes.getShort(at));
      case 4 -> Integer.toUnsignedLong(bytes.getInt(at));
      default -> bytes.getLong(at);
    };
  }

  /** The length of the vector or string that the reference leads to. */
  public final int length(int reference, int width) {
    if (reference == 0) {
      return 0;
    }
    long length = unsigned(follow(reference), 4);
    if (length * width > bytes.limit() - firstElement(reference)) {
      throw new IndexOutOfBoundsException("a vector runs past the frame");
    }
    return (int) length;
  }

  public final int firstElement(int reference) {
    return follow(reference) + 4;
  }

  public final String text(int reference) {
    int length = length(reference, 1);
    return length == 0
      ? ""
      : new String(bytes.array(), firstElement(reference), length, StandardCharsets.UTF_8);
  }

  public final byte[] raw(int reference) {
    int length = length(reference, 1);
    int first = length == 0 ? 0 : firstElement(reference);
    return Arrays.copyOfRange(bytes.array(), first, first + length);
  }

  private int follow(int reference) {
    int distance = bytes.getInt(reference);
    if (distance <= 0) {
      throw new IndexOutOfBoundsException("a reference leads backwards");
    }
    return reference + distance;
  }
}
