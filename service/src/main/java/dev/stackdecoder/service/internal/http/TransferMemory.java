package dev.stackdecoder.service.internal.http;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Bounds the heap that unfinished transfers hold, without letting slow ones keep it from others.
 *
 * <p>When it is full, the oldest transfers lose their bytes. So a transfer fails only if others
 * that began later have filled the whole capacity, and it does not matter how many names their
 * sender uses. One transfer alone may exceed the capacity.
 */
final class TransferMemory {
  private final long capacity;
  private final Map<Transfer, Long> oldestFirst = new LinkedHashMap<>();
  private long used;

  /** A request body that is arriving, or a response that is being sent. */
  interface Transfer {
    /** Lets go of the bytes, without blocking. The transfer fails at its next read or write. */
    void evict();
  }

  TransferMemory(long capacity) {
    this.capacity = capacity;
  }

  synchronized void add(Transfer transfer, long bytes) {
    oldestFirst.merge(transfer, bytes, Long::sum);
    used += bytes;
    Iterator<Map.Entry<Transfer, Long>> entries = oldestFirst.entrySet().iterator();
    while (used > capacity && oldestFirst.size() > 1) {
      Map.Entry<Transfer, Long> oldest = entries.next();
      oldest.getKey().evict();
      used -= oldest.getValue();
      entries.remove();
    }
  }

  synchronized void remove(Transfer transfer) {
    Long bytes = oldestFirst.remove(transfer);
    used -= bytes == null ? 0 : bytes;
  }
}
