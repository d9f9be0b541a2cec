package dev.stackdecoder.service.internal.store;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import javax.sql.DataSource;

/**
 * Runs the changes that arrive during one commit together in the next, so that SQLite's one writer
 * waits for the disk once for all of them. If one fails, all of its transaction do.
 */
final class SharedCommits {
  private final KeptStatements writer;
  private final List<Change> waiting = new ArrayList<>();
  private boolean committing;

  private record Change(
      Predicate<Writes> work, CompletableFuture<Void> turn, CompletableFuture<Boolean> outcome) {}

  SharedCommits(DataSource writer) {
    this.writer = new KeptStatements(writer);
  }

  /** Gives the work's result once it is durable. */
  boolean run(Predicate<Writes> work) {
    Change own = new Change(work, new CompletableFuture<>(), new CompletableFuture<>());
    synchronized (this) {
      waiting.add(own);
      if (!committing) {
        passTurn();
      }
    }
    try {
      CompletableFuture.anyOf(own.turn(), own.outcome()).join();
      if (own.turn().isDone()) {
        commitWaiting();
      }
      return own.outcome().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void commitWaiting() {
    List<Change> changes;
    synchronized (this) {
      changes = List.copyOf(waiting);
      waiting.clear();
    }
    try {
      List<Boolean> results =
          writer.inTransaction(
              sql -> changes.stream().map(change -> change.work().test(sql)).toList());
      for (int i = 0; i < changes.size(); i++) {
        changes.get(i).outcome().complete(results.get(i));
      }
    } catch (RuntimeException | Error e) {
      changes.forEach(change -> change.outcome().completeExceptionally(e));
    } finally {
      passTurn();
    }
  }

  private synchronized void passTurn() {
    committing = !waiting.isEmpty();
    if (committing) {
      waiting.get(0).turn().complete(null);
    }
  }
}
