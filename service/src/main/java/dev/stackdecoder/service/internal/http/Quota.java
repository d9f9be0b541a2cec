package dev.stackdecoder.service.internal.http;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A fair semaphore, of whose permits one application may hold or wait for at most half. */
final class Quota {
  private final Semaphore total;
  private final LoadingCache<String, Semaphore> byApp;

  Quota(int permits) {
    total = new Semaphore(permits, true);
    byApp = Caffeine.newBuilder().weakValues().build(app -> new Semaphore((permits + 1) / 2, true));
  }

  /** Returns the action that releases the permits, or null if they did not come in time. */
  @Nullable Runnable tryAcquire(String app, int permits, Duration wait) {
    long deadline = System.nanoTime() + wait.toNanos();
    Semaphore share = byApp.get(app);
    if (!tryAcquire(share, permits, deadline)) {
      return null;
    }
    if (!tryAcquire(total, permits, deadline)) {
      share.release(permits);
      return null;
    }
    return () -> {
      total.release(permits);
      share.release(permits);
    };
  }

  private static boolean tryAcquire(Semaphore semaphore, int permits, long deadline) {
    try {
      return semaphore.tryAcquire(permits, deadline - System.nanoTime(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
