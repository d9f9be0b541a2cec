package dev.stackdecoder.service.internal.work;

import dev.stackdecoder.service.internal.ServiceSettings;
import dev.stackdecoder.service.internal.store.Jobs;
import dev.stackdecoder.service.internal.store.Scratch;
import dev.stackdecoder.service.internal.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is done by the clock. Any number of nodes may do each at once. */
public final class Chores implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Chores.class);
  private static final int CHORES = 7;

  private final ScheduledExecutorService clock =
      Executors.newScheduledThreadPool(CHORES, work -> new Thread(work, "chores"));

  /** Does a bit, and tells whether there is more. */
  private interface Chore {
    boolean step() throws IOException;
  }

  public Chores(ServiceSettings settings, Store store, Workers workers, Scratch scratch) {
    every(
        Jobs.LEASE.dividedBy(3),
        "Extending leases",
        () -> {
          workers.extendLeases();
          return false;
        });
    every(Duration.ofSeconds(5), "Announcing symbols", store.jobs()::announceSymbols);
    every(
        Duration.ofSeconds(1),
        "Deferring storms",
        () -> {
          store.jobs().deferStorms();
          return false;
        });
    every(
        Duration.ofMinutes(10),
        "Deleting unfinished uploads",
        () -> {
          scratch.sweep();
          return false;
        });
    Duration retention = settings.retention;
    every(
        Duration.ofSeconds(5),
        "Deleting reports",
        () -> {
          boolean expired =
              retention != null && store.reports().expire(Instant.now().minus(retention));
          return store.reports().collectGarbage() || expired;
        });
    if (retention != null) {
      every(
          Duration.ofHours(1),
          "Deleting stray logs",
          () -> {
            store.reports().deleteStrayLogs(Instant.now().minus(retention));
            return false;
          });
    }
    if (settings.webhook != null) {
      every(
          Duration.ofSeconds(1),
          "Calling the webhook",
          new Webhook(settings.webhook, settings.publicUrl, store)::callNext);
    }
  }

  private void every(Duration period, String name, Chore chore) {
    Runnable guarded =
        () -> {
          try {
            boolean more = true;
            while (more && !clock.isShutdown()) {
              more = chore.step();
            }
          } catch (IOException | RuntimeException | OutOfMemoryError e) {
            LOG.warn("{} failed, and will be tried again: {}", name, e.toString());
          }
        };
    var unused = clock.scheduleWithFixedDelay(guarded, 0, period.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    Workers.stop(clock);
  }
}
