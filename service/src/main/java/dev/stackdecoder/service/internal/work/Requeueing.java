package dev.stackdecoder.service.internal.work;

import dev.stackdecoder.service.internal.store.Report;
import dev.stackdecoder.service.internal.store.Reports;
import dev.stackdecoder.service.internal.store.Store;
import dev.stackdecoder.service.internal.store.WaitingReports;
import dev.stackdecoder.service.internal.store.WaitingReports.NewKey;
import dev.stackdecoder.service.internal.store.WaitingReports.Sample;
import dev.stackdecoder.service.internal.symbols.LookupKeys;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/**
 * Queues the reports that new symbol files change, and no others.
 *
 * <p>A file with the identity that a report waits for is the right one. A name, a size or a Java
 * package only makes it a candidate: every build of a library has the same. So one report of each
 * fingerprint is decoded as a trial, and if nothing changes, those reports are left alone.
 */
final class Requeueing {
  /** The upload's answer waits for the trials. Reports that get no trial in time are queued. */
  private static final Duration TIME_FOR_TRIALS = Duration.ofSeconds(10);

  private final Reports reports;
  private final WaitingReports waiting;
  private final Decoding decoding;

  Requeueing(Store store, Decoding decoding) {
    reports = store.reports();
    waiting = new WaitingReports(store.database());
    this.decoding = decoding;
  }

  /** Synchronized, so that uploads and the scheduled task do not repeat each other's trials. */
  synchronized void requeueForNewSymbols() {
    long deadline = System.nanoTime() + TIME_FOR_TRIALS.toNanos();

    for (List<NewKey> keys = waiting.newKeys(); !keys.isEmpty(); keys = waiting.newKeys()) {
      List<String> lookups = keys.stream().map(NewKey::lookup).distinct().toList();
      List<String> identities = lookups.stream().filter(LookupKeys::isIdentity).toList();
      waiting.requeue(keys, unchanged(waiting.samples(lookups, identities), deadline));
    }
  }

  /** Queues the reports that matched several builds, if the deletion has changed that. */
  synchronized void requeueAfterDeletion() {
    long deadline = System.nanoTime() + TIME_FOR_TRIALS.toNanos();
    List<Sample> samples = waiting.samples(List.of(LookupKeys.DELETION), List.of());
    waiting.requeue(List.of(new NewKey(LookupKeys.DELETION, "")), unchanged(samples, deadline));
  }

  /**
   * For a node that starts. A trial may be what killed it, and would do so at every start, whereas
   * a job is given up after some attempts.
   */
  void requeueWithoutTrials() {

    for (List<NewKey> keys = waiting.newKeys(); !keys.isEmpty(); keys = waiting.newKeys()) {
      waiting.requeue(keys, List.of());
    }
  }

  /**
   * The trials get a thread, because one alone can outlast the deadline while it builds an index.
   */
  private List<String> unchanged(List<Sample> samples, long deadline) {
    List<String> fingerprints = new CopyOnWriteArrayList<>();
    Thread trials =
        new Thread(
            () -> {
              for (Sample sample : samples) {
                if (System.nanoTime() - deadline < 0 && isUnchanged(sample)) {
                  fingerprints.add(sample.fingerprint());
                }
              }
            },
            "symbol-trials");
    trials.setDaemon(true);
    trials.start();
    try {
      TimeUnit.NANOSECONDS.timedJoin(trials, deadline - System.nanoTime());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return List.copyOf(fingerprints);
  }

  private boolean isUnchanged(Sample sample) {
    try {
      Report report = reports.find(sample.reportId()).orElse(null);
      return report != null && decoding.decode(report).fingerprint().equals(sample.fingerprint());
    } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
      // The report's job will meet the same failure, and knows what to do about it.
      return false;
    }
  }
}
