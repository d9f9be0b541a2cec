package dev.stackdecoder.internal;

import java.util.Arrays;

/** A growing array of longs. */
public final class LongList {
  private long[] values = new long[16];
  private int size;

  public void add(long value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, size * 2);
    }
    values[size++] = value;
  }

  public long get(int index) {
    return values[index];
  }

  public void set(int index, long value) {
    values[index] = value;
  }

  public int size() {
    return size;
  }

  /** Drops all but the first values. */
  public void truncate(int newSize) {
    size = newSize;
  }

  public long[] toArray() {
    return Arrays.copyOf(values, size);
  }
}
