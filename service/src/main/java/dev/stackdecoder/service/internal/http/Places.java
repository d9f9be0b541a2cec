package dev.stackdecoder.service.internal.http;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A fixed number of places that owners wait for. An owner gets one only while more are free than it
 * holds, so alone it takes half of them, and leaves the rest to others.
 */
final class Places {
  private final Map<String, Integer> byOwner = new HashMap<>();
  private int free;

  Places(int count) {
    free = count;
  }

  /** False if none came free for this owner in time. */
  synchronized boolean take(String owner, Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (free <= byOwner.getOrDefault(owner, 0)) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        return false;
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    byOwner.merge(owner, 1, Integer::sum);
    free--;
    return true;
  }

  synchronized void leave(String owner) {
    byOwner.computeIfPresent(owner, (unused, count) -> count == 1 ? null : count - 1);
    free++;
    notifyAll();
  }
}
