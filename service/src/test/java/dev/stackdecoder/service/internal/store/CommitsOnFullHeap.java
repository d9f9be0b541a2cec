package dev.stackdecoder.service.internal.store;

import java.sql.Connection;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.sqlite.SQLiteDataSource;

/** A program whose heap fills during a shared commit. It counts the threads that never return. */
public final class CommitsOnFullHeap {
  private static volatile boolean filled;
  private static volatile Object[] ballast = {};

  private CommitsOnFullHeap() {}

  public static void main(String[] arguments) throws InterruptedException {
    SharedCommits commits =
        new SharedCommits(
            new SQLiteDataSource() {
              @Override
              public Connection getConnection() {
                while (!filled) {
                  LockSupport.parkNanos(1_000_000);
                }
                throw new IllegalStateException("only the waiting matters here");
              }
            });
    List<Thread> clients = Stream.generate(() -> new Thread(() -> send(commits))).limit(4).toList();
    for (Thread client : clients) {
      client.start();
      while (client.getState() == Thread.State.RUNNABLE) {
        Thread.sleep(1);
      }
    }
    fillHeapForAMoment();
    for (Thread client : clients) {
      client.join(10_000);
    }
    System.out.println("still waiting: " + clients.stream().filter(Thread::isAlive).count());
    System.exit(0);
  }

  private static void send(SharedCommits commits) {
    try {
      commits.run(sql -> true);
    } catch (IllegalStateException | OutOfMemoryError expected) {
      // Any answer will do.
    }
  }

  private static void fillHeapForAMoment() throws InterruptedException {
    Object[] none = {};
    try {
      while (true) {
        Object[] more = {ballast};
        ballast = more;
      }
    } catch (OutOfMemoryError e) {
      filled = true;
      Thread.sleep(300);
    } finally {
      ballast = none;
    }
  }
}
