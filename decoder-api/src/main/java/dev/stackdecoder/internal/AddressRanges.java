package dev.stackdecoder.internal;

/** A fixed set of addresses, as sorted ranges that neither overlap nor touch. */
public final class AddressRanges {
  private final long[] starts;
  private final long[] ends;

  private AddressRanges(long[] starts, long[] ends) {
    this.starts = starts;
    this.ends = ends;
  }

  /** The union of pairs of start and end, in any order. */
  public static AddressRanges of(long... pairs) {
    long[] keys = new long[pairs.length / 2];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = pairs[2 * i];
    }
    LongList starts = new LongList();
    LongList ends = new LongList();
    for (int i : Order.of(keys)) {
      long end = pairs[2 * i + 1];
      int last = ends.size() - 1;
      if (last >= 0 && keys[i] <= ends.get(last)) {
        ends.set(last, Math.max(end, ends.get(last)));
      } else if (keys[i] < end) {
        starts.add(keys[i]);
        ends.add(end);
      }
    }
    return new AddressRanges(starts.toArray(), ends.toArray());
  }

  public boolean contains(long address) {
    int index = firstEndingAfter(address);
    return index < starts.length && starts[index] <= address;
  }

  /** Whether a range is not empty and lies wholly inside. */
  public boolean encloses(long start, long end) {
    int index = Order.floor(starts, start);
    return index >= 0 && start < end && end <= ends[index];
  }

  /** The index of the range that holds or follows an address, or {@link #count}. */
  public int firstEndingAfter(long address) {
    return Order.floor(ends, address) + 1;
  }

  public int count() {
    return starts.length;
  }

  public long start(int index) {
    return starts[index];
  }

  public long end(int index) {
    return ends[index];
  }
}
