package dev.stackdecoder.service.internal.store;

import org.jdbi.v3.core.Handle;

/**
 * Counts the storage in use and the applications, and keeps both within their limits, exactly and
 * over all nodes. A transaction changes the count last, because that locks its one row.
 */
public final class Capacity {
  private final Database database;
  private final long maxBytes;
  private final int maxApps;

  /** Something was not stored, because of a limit. */
  public static final class ExceededException extends RuntimeException {
    private final String limit;

    private ExceededException(String limit, String message) {
      super(message, null, false, false);
      this.limit = limit;
    }

    /** The name of the option that sets the limit. */
    public String limit() {
      return limit;
    }
  }

  /** 0 means no limit. */
  public Capacity(Database database, long maxBytes, int maxApps) {
    this.database = database;
    this.maxBytes = maxBytes;
    this.maxApps = maxApps;
  }

  public long usedBytes() {
    return database.read(Capacity::usedBytes);
  }

  private static long usedBytes(Handle sql) {
    return sql.select("SELECT bytes FROM storage_use").mapTo(long.class).one();
  }

  /** Throws if this many more bytes would not fit now, before an upload is worked on. */
  public void checkRoomFor(long bytes) {
    check(usedBytes() + bytes);
  }

  /** Counts an upload, or throws so that its transaction is rolled back. */
  void reserve(Handle sql, long bytes) {
    count(sql, bytes);
    check(usedBytes(sql));
  }

  /** Counts a change that cannot be refused. */
  static void count(Handle sql, long change) {
    if (change != 0) {
      sql.execute("UPDATE storage_use SET bytes = bytes + ?", change);
    }
  }

  private void check(long bytes) {
    if (maxBytes > 0 && bytes > maxBytes) {
      throw new ExceededException(
          "max-storage",
          "the service's storage is full; its operator can delete reports or symbols, or raise"
              + " --max-storage");
    }
  }

  /** Whether the application has been stored. Its reports may all have expired since. */
  public boolean hasApp(String app) {
    return database.read(sql -> hasApp(sql, app));
  }

  private static boolean hasApp(Handle sql, String app) {
    return Database.exists(sql, "SELECT 1 FROM apps WHERE name = ?", app);
  }

  /** The number of applications that have reports. */
  public int apps() {
    return database.read(Capacity::apps);
  }

  private static int apps(Handle sql) {
    return sql.select(
            "SELECT COUNT(*) FROM apps a WHERE EXISTS (SELECT 1 FROM reports WHERE app = a.name)")
        .mapTo(int.class)
        .one();
  }

  /** Counts a report that was just inserted, and its application if that is new. */
  void reserveReport(Handle sql, String app, long bytes) {
    // On PostgreSQL the insert alone would wait for a transaction that has locked the application.
    boolean isNew =
        !hasApp(sql, app)
            && sql.execute("INSERT INTO apps VALUES (?) ON CONFLICT DO NOTHING", app) > 0;
    reserve(sql, bytes);
    if (isNew && maxApps > 0 && apps(sql) > maxApps) {
      throw new ExceededException(
          "max-apps",
          "the service takes no new application, because it has its limit of "
              + maxApps
              + "; its operator can raise --max-apps");
    }
  }
}
