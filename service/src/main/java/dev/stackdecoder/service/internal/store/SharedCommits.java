package dev.stackdecoder.service.internal.store;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs the changes that arrive during one commit together in the next, so that SQLite's one writer
 * waits for the disk once for all of them. If one fails, all of its transaction do.
 *
 * <p>Waiting and waking allocate nothing, which rules out futures: a thread that met a full heap
 * there would never pass its turn on, and every later change would wait for good.
 */
final class SharedCommits {
  private final KeptStatements writer;
  private List<Change> waiting = new ArrayList<>();

  /** The changes being committed. Only the thread whose turn it is uses them. */
  private List<Change> batch = new ArrayList<>();

  private boolean committing;

  private static final class Change {
    final Predicate<Writes> work;
    final Thread thread = Thread.currentThread();
    boolean hasTurn;
    boolean result;
    @Nullable Throwable failure;

    /** Publishes the fields above. */
    private volatile boolean woken;

    Change(Predicate<Writes> work) {
      this.work = work;
    }

    void wake() {
      woken = true;
      if (!thread.equals(Thread.currentThread())) {
        LockSupport.unpark(thread);
      }
    }

    void awaitTurnOrOutcome() {
      boolean interrupted = false;
      while (!woken) {
        LockSupport.park(this);
        interrupted |= Thread.interrupted();
      }
      if (interrupted) {
        thread.interrupt();
      }
    }
  }

  SharedCommits(DataSource writer) {
    this.writer = new KeptStatements(writer);
  }

  /** Gives the work's result once it is durable. */
  boolean run(Predicate<Writes> work) {
    Change own = new Change(work);
    synchronized (this) {
      waiting.add(own);
      if (!committing) {
        passTurn();
      }
    }
    own.awaitTurnOrOutcome();
    if (own.hasTurn) {
      commitWaiting();
    }
    if (own.failure instanceof RuntimeException e) {
      throw e;
    } else if (own.failure instanceof Error e) {
      throw e;
    }
    return own.result;
  }

  private void commitWaiting() {
    synchronized (this) {
      List<Change> empty = batch;
      batch = waiting;
      waiting = empty;
    }
    Throwable failure = null;
    try {
      writer.inTransaction(
          sql -> {
            batch.forEach(change -> change.result = change.work.test(sql));
            return true;
          });
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    for (int i = 0; i < batch.size(); i++) {
      batch.get(i).failure = failure;
      batch.get(i).wake();
    }
    batch.clear();
    passTurn();
  }

  private synchronized void passTurn() {
    committing = !waiting.isEmpty();
    if (committing) {
      waiting.get(0).hasTurn = true;
      waiting.get(0).wake();
    }
  }
}
