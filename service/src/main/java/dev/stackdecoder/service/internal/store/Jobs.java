package dev.stackdecoder.service.internal.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/**
 * The queue of reports to decode. A job is leased, and ends in the transaction that stores its
 * result, if the lease is still its holder's. So work may be done twice, but never counts twice.
 */
public final class Jobs {
  public static final Duration LEASE = Duration.ofSeconds(15);

  // Priorities, the most urgent first.
  private static final int CARRIES_STATUS = -1;
  private static final int NEW = 0;
  private static final int OF_A_STORM = 1;
  private static final int AGAIN = 2;

  /** An application with more new reports waiting than this has a storm. */
  private static final int CALM = 50;

  private static final Duration RECENT = Duration.ofDays(1);

  private final Database database;

  /** A claimed job. {@code attempts} counts the claims that did not end, this one included. */
  public record Job(String reportId, String lease, int attempts) {}

  public Jobs(Database database) {
    this.database = database;
  }

  static void addNew(Writes sql, String reportId) {
    sql.execute(
        "INSERT INTO jobs (report_id, priority, due_at) VALUES (?, ?, ?)",
        reportId,
        NEW,
        System.currentTimeMillis());
  }

  /** Has a report decoded once more. */
  public void repeat(String reportId) {
    database.change(
        sql ->
            sql.execute(
                """
                INSERT INTO jobs (report_id, priority, due_at) SELECT id, ?, ? FROM reports WHERE id = ?
                ON CONFLICT (report_id) DO UPDATE SET stale = 1
                """,
                NEW,
                System.currentTimeMillis(),
                reportId));
  }

  /** New reports come before those that are decoded again. */
  public Optional<Job> claim() {
    long now = System.currentTimeMillis();
    String next = "SELECT report_id FROM jobs WHERE due_at <= ? ORDER BY priority, due_at LIMIT 1";
    return database.write(
        sql ->
            sql.select(
                    "UPDATE jobs SET lease = ?, due_at = ?, attempts = attempts + 1, stale = 0"
                        + " WHERE report_id = ("
                        + next
                        + database.skipLocked()
                        + ")"
                        + " RETURNING report_id, lease, attempts",
                    Ids.random(),
                    now + LEASE.toMillis(),
                    now)
                .map(ConstructorMapper.of(Job.class))
                .findOne());
  }

  /** Lets the reports of other applications pass those of one that has a storm. */
  public void deferStorms() {
    String fresh = " FROM jobs j WHERE j.priority = " + NEW + " AND j.lease IS NULL";
    String app = "(SELECT app FROM reports WHERE id = j.report_id)";
    List<String> storms =
        database.read(
            sql ->
                sql.select("SELECT " + app + fresh + " GROUP BY 1 HAVING COUNT(*) > ?", CALM)
                    .mapTo(String.class)
                    .list());
    String ofApp = "SELECT report_id" + fresh + " AND " + app + " = ?" + database.skipLocked();
    for (String storm : storms) {
      database.change(
          sql ->
              sql.execute(
                  "UPDATE jobs SET priority = ? WHERE report_id IN (" + ofApp + ")",
                  OF_A_STORM,
                  storm));
    }
  }

  /**
   * Whether a job must not make a group yet, because that may be the successor of a resolved or
   * ignored one, for which new symbols have come.
   */
  static boolean yieldsToStatus(Handle sql, Job job) {
    return sql.select(
            """
            SELECT 1 FROM jobs WHERE report_id = ? AND priority <> ? AND (
              EXISTS (SELECT 1 FROM jobs WHERE priority = ?)
              OR EXISTS (SELECT 1 FROM symbol_keys WHERE announced = 0))
            """,
            job.reportId(),
            CARRIES_STATUS,
            CARRIES_STATUS)
        .mapTo(int.class)
        .findOne()
        .isPresent();
  }

  public void extend(Job job) {
    database.change(
        sql ->
            sql.execute(
                "UPDATE jobs SET due_at = ? WHERE report_id = ? AND lease = ?",
                System.currentTimeMillis() + LEASE.toMillis(),
                job.reportId(),
                job.lease()));
  }

  /** Gives a job back that failed through no fault of its report. */
  public void postpone(Job job, Duration delay) {
    database.change(sql -> postpone(sql, job, delay));
  }

  /** Nothing may yield to a job that keeps failing, so it loses that place. */
  static void postpone(Handle sql, Job job, Duration delay) {
    sql.execute(
        """
        UPDATE jobs SET priority = CASE priority WHEN ? THEN ? ELSE priority END,
          lease = NULL, attempts = 0, due_at = ? WHERE report_id = ? AND lease = ?
        """,
        CARRIES_STATUS,
        AGAIN,
        System.currentTimeMillis() + delay.toMillis(),
        job.reportId(),
        job.lease());
  }

  /** Ends a job, and tells whether its holder may store a result. A stale one is queued anew. */
  static boolean finish(Handle sql, Job job) {
    String held = " WHERE report_id = ? AND lease = ?";
    return sql.execute("DELETE FROM jobs" + held + " AND stale = 0", job.reportId(), job.lease())
            > 0
        || sql.execute(
                "UPDATE jobs SET lease = NULL, attempts = 0,"
                    + " priority = CASE priority WHEN ? THEN priority ELSE ? END, due_at = ?"
                    + held,
                CARRIES_STATUS,
                AGAIN,
                System.currentTimeMillis(),
                job.reportId(),
                job.lease())
            > 0;
  }

  /**
   * Queues the reports that wait for newly stored symbols, and tells whether there were such
   * symbols. These were committed before, so a job that starts now sees them; one that is running
   * is marked stale; and one that has ended has stored what it waits for.
   */
  public boolean announceSymbols() {
    String unannounced = "SELECT lookup, sha256 FROM symbol_keys WHERE announced = 0 LIMIT 500";
    List<Map.Entry<String, String>> keys =
        database.read(
            sql ->
                sql.select(unannounced)
                    .map((row, unused) -> Map.entry(row.getString(1), row.getString(2)))
                    .list());
    if (keys.isEmpty()) {
      return false;
    }
    database.change(
        sql -> {
          sql.execute("UPDATE jobs SET stale = 1 WHERE lease IS NOT NULL");
          long queued = 0;
          for (Map.Entry<String, String> key : keys) {
            queued +=
                sql.execute(
                    """
                INSERT INTO jobs (report_id, priority, due_at)
                SELECT r.id, ?, ? FROM wait_keys w JOIN reports r ON r.wait_id = w.wait_id
                WHERE w.lookup = ? AND r.id > CASE w.recent_only WHEN 1 THEN ? ELSE '' END
                ON CONFLICT DO NOTHING
                """,
                    AGAIN,
                    System.currentTimeMillis(),
                    key.getKey(),
                    Ids.firstAt(Instant.now().minus(RECENT)));
            sql.execute(
                "UPDATE symbol_keys SET announced = 1 WHERE lookup = ? AND sha256 = ?",
                key.getKey(),
                key.getValue());
          }
          if (queued > 0) {
            hurryStatuses(sql);
          }
        });
    return true;
  }

  /** One report of each resolved or ignored group goes ahead, and takes the status with it. */
  private static void hurryStatuses(Handle sql) {
    sql.execute(
        """
        UPDATE jobs SET priority = ? WHERE report_id IN (
          SELECT MAX(r.id) FROM jobs j JOIN reports r ON r.id = j.report_id
          JOIN crash_groups g ON g.id = r.group_id WHERE g.status <> 'open' GROUP BY g.id)
        """,
        CARRIES_STATUS);
  }

  public long size() {
    return database.read(sql -> sql.select("SELECT COUNT(*) FROM jobs").mapTo(long.class).one());
  }
}
