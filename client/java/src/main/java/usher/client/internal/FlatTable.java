package usher.client.internal;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Reads a table of a FlatBuffer in place. A position of 0 is an absent field, and reads as zero or
 * empty. Damaged bytes give an {@link IndexOutOfBoundsException}.
 */
public class FlatTable {

  private final byte[] bytes;
  private final int start;
  private final int vtable;
  private final int slots;

  /** The root of a size-prefixed frame. */
  public FlatTable(byte[] frame) {
    this(frame, 4);
  }

  /** The table that the reference at this position of the same buffer leads to. */
  public FlatTable(FlatTable parent, int reference) {
    this(parent.bytes, reference);
  }

  private FlatTable(byte[] bytes, int reference) {
    this.bytes = bytes;
    start = follow(reference);
    vtable = start - int32(start);
    slots = (uint16(vtable) - 4) / 2;
  }

  public final int position(int slot) {
    int offset = slot < slots ? uint16(vtable + 4 + 2 * slot) : 0;
    return offset == 0 ? 0 : start + offset;
  }

  public final long unsigned(int at, int width) {
    if (at == 0) {
      return 0;
    }
    if (width == 8) {
      return Integer.toUnsignedLong(int32(at)) | ((long) int32(at + 4) << 32);
    }
    return width == 4
      ? Integer.toUnsignedLong(int32(at))
      : width == 2
        ? uint16(at)
        : bytes[at] & 0xff;
  }

  /** The length of the vector or string that the reference leads to. */
  public final int length(int reference, int width) {
    if (reference == 0) {
      return 0;
    }
    long length = unsigned(follow(reference), 4);
    if (length * width > bytes.length - firstElement(reference)) {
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
      : new String(bytes, firstElement(reference), length, StandardCharsets.UTF_8);
  }

  public final byte[] raw(int reference) {
    int length = length(reference, 1);
    int first = length == 0 ? 0 : firstElement(reference);
    return Arrays.copyOfRange(bytes, first, first + length);
  }

  // Not through a ByteBuffer, whose many layers the JIT would inline for each field of each record.
  private int uint16(int at) {
    return (bytes[at] & 0xff) | ((bytes[at + 1] & 0xff) << 8);
  }

  private int int32(int at) {
    return uint16(at) | (uint16(at + 2) << 16);
  }

  private int follow(int reference) {
    int distance = int32(reference);
    if (distance <= 0) {
      throw new IndexOutOfBoundsException("a reference leads backwards");
    }
    return reference + distance;
  }
}
