package dev.stackdecoder.internal;

import java.util.Arrays;
import java.util.Comparator;

/** Sorts rows that are kept in parallel arrays. */
public final class Order {
  private Order() {}

  /** The indexes of the keys from least to greatest; equal keys keep their order. */
  public static int[] of(long[] keys) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (long key : keys) {
      least = Math.min(least, key);
      greatest = Math.max(greatest, key);
    }
    int indexBits = Integer.SIZE - Integer.numberOfLeadingZeros(keys.length);
    if (Long.numberOfLeadingZeros(greatest - least) <= indexBits) {
      return boxed(keys);
    }
    long[] packed = new long[keys.length];
    for (int i = 0; i < keys.length; i++) {
      packed[i] = (keys[i] - least) << indexBits | i;
    }
    Arrays.sort(packed);
    int[] order = new int[keys.length];
    for (int i = 0; i < keys.length; i++) {
      order[i] = (int) (packed[i] & ((1L << indexBits) - 1));
    }
    return order;
  }

  /** The index of the last of the sorted keys that is at most {@code key}, or -1. */
  public static int floor(long[] sorted, long key) {
    int low = 0;
    int high = sorted.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] <= key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }

  /** Whether one of the sorted keys lies in one of the ranges, which are pairs of start and end. */
  public static boolean anyWithin(long[] sorted, long... ranges) {
    for (int i = 0; i < ranges.length; i += 2) {
      int last = floor(sorted, ranges[i + 1] - 1);
      if (last >= 0 && sorted[last] >= ranges[i]) {
        return true;
      }
    }
    return false;
  }

  private static int[] boxed(long[] keys) {
    Integer[] order = new Integer[keys.length];
    Arrays.setAll(order, i -> i);
    Arrays.sort(order, Comparator.comparingLong(i -> keys[i]));
    return Arrays.stream(order).mapToInt(i -> i).toArray();
  }
}
