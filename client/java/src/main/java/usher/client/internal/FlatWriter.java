package usher.client.internal;

import java.util.Arrays;

/**
 * Writes one size-prefixed FlatBuffer, from its end to its start.
 *
 * <p>A table's fields wait on a stack until {@link #end}, so tables may nest. Whatever is given is
 * written, zeros too. A position is a distance from the end of the buffer.
 */
public final class FlatWriter {

  private static final int TABLE_START = -1;
  private static final int NO_SLOT = -2;
  private static final int REFERENCE = 0;
  private static final int LONGEST = 1 << 30;

  private byte[] bytes = new byte[256];
  private int size;
  // Three entries for each field: its slot, its width, and its value or, once written, position.
  private long[] stack = new long[48];
  private int top;

  public void begin() {
    scalar(TABLE_START, 0, 0);
  }

  public void scalar(int slot, int width, long value) {
    if (top == stack.length) {
      stack = Arrays.copyOf(stack, 2 * top);
    }
    stack[top++] = slot;
    stack[top++] = width;
    stack[top++] = value;
  }

  public void struct(int slot, long first, long second) {
    scalar(NO_SLOT, 8, second);
    scalar(slot, 8, first);
  }

  public void reference(int slot, int position) {
    scalar(slot, REFERENCE, position);
  }

  /** Writes the table that was begun last, and gives its position. */
  public int end() {
    int start = top;
    int slots = 0;
    while (stack[start - 3] != TABLE_START) {
      start -= 3;
      slots = Math.max(slots, (int) stack[start] + 1);
    }
    int tableEnd = size;
    for (int field = start; field < top; field += 3) {
      int width = (int) stack[field + 1];
      if (width == REFERENCE) {
        putReference((int) stack[field + 2]);
      } else {
        align(width, width);
        put(width, stack[field + 2]);
      }
      stack[field + 2] = size;
    }
    int vtableBytes = 4 + 2 * slots;
    align(4, 4 + vtableBytes, 4);
    put(4, vtableBytes);
    int table = size;
    size += 2 * slots;
    for (int field = start; field < top; field += 3) {
      if (stack[field] != NO_SLOT) {
        set(bytes, bytes.length - size + 2 * (int) stack[field], 2, table - stack[field + 2]);
      }
    }
    put(2, table - tableEnd);
    put(2, vtableBytes);
    top = start - 3;
    return table;
  }

  public int string(byte[] utf8) {
    align(4, utf8.length + 5);
    size += utf8.length + 1;
    System.arraycopy(utf8, 0, bytes, bytes.length - size, utf8.length);
    put(4, utf8.length);
    return size;
  }

  /** Writes a vector of 32-bit numbers, or of references to these positions. */
  public int vector(int[] elements, boolean areReferences) {
    align(4, 4 * elements.length + 4);
    for (int index = elements.length - 1; index >= 0; index--) {
      put(4, areReferences ? size + 4 - elements[index] : elements[index]);
    }
    put(4, elements.length);
    return size;
  }

  public byte[] finish(int root) {
    align(8, 8);
    putReference(root);
    put(4, size);
    return Arrays.copyOfRange(bytes, bytes.length - size, bytes.length);
  }

  /** Stores a little-endian number. */
  public static void set(byte[] bytes, int at, int width, long value) {
    for (int index = 0; index < width; index++) {
      bytes[at + index] = (byte) (value >>> (8 * index));
    }
  }

  private void putReference(int position) {
    align(4, 4);
    put(4, size + 4 - position);
  }

  private void put(int width, long value) {
    size += width;
    set(bytes, bytes.length - size, width, value);
  }

  private void align(int alignment, int coming) {
    align(alignment, coming, coming);
  }

  /** Makes room for so many bytes, and pads so that the first `aligned` end on a boundary. */
  private void align(int alignment, int room, int aligned) {
    size += -(size + aligned) & (alignment - 1);
    long needed = (long) size + room;
    if (needed > bytes.length) {
      if (needed > LONGEST) {
        throw new IllegalArgumentException("the request is over 1 GiB");
      }
      byte[] old = bytes;
      bytes = new byte[(int) Math.min(LONGEST, 2 * needed)];
      System.arraycopy(old, 0, bytes, bytes.length - old.length, old.length);
    }
  }
}
