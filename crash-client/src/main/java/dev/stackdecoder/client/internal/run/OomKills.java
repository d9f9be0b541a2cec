package dev.stackdecoder.client.internal.run;

import dev.stackdecoder.agent.internal.Cgroup;
import java.util.concurrent.locks.LockSupport;

/** Tells whether the kernel has just killed a process of the application's control group. */
final class OomKills {
  private static final long POLL_MILLIS = 5_000;

  /**
   * How long a kill counts as the application's: a process with much memory takes seconds to end.
   */
  private static final long RECENT_NANOS = 20_000_000_000L;

  private final Cgroup group;
  private long count;
  private long recent;
  private long risenAt;

  OomKills(Cgroup group) {
    this.group = group;
    this.count = group.oomKills();
    Supervisor.startDaemon(
        "memory",
        () -> {
          while (true) {
            LockSupport.parkNanos(POLL_MILLIS * 1_000_000);
            recent();
          }
        });
  }

  synchronized long recent() {
    long now = group.oomKills();
    if (now > count) {
      recent = now - count;
      count = now;
      risenAt = System.nanoTime();
    }
    return System.nanoTime() - risenAt < RECENT_NANOS ? recent : 0;
  }
}
