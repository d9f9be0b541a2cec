package dev.stackdecoder.service.internal.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/** Finds the reports that wait for a symbol file, and queues them when it has been stored. */
public final class WaitingReports {
  /** See {@link AwaitedSymbols#recentKeys}. */
  private static final Duration RECENT = Duration.ofDays(1);

  private static final String WAITING =
      " FROM wait_keys w JOIN reports r ON r.wait_id = w.wait_id WHERE w.lookup IN (<keys>)"
          + " AND r.id > CASE w.recent_only WHEN 1 THEN :recent ELSE '' END";

  private final Database database;

  public WaitingReports(Database database) {
    this.database = database;
  }

  /** A lookup key of a stored file, whose waiting reports have not been queued yet. */
  public record NewKey(String lookup, String sha256) {}

  /** One of the reports that have a fingerprint. */
  public record Sample(String fingerprint, String reportId) {}

  public List<NewKey> newKeys() {
    String query = "SELECT lookup, sha256 FROM symbol_keys WHERE announced = 0 LIMIT 500";
    return database.read(sql -> sql.select(query).map(ConstructorMapper.of(NewKey.class)).list());
  }

  /**
   * A report for each fingerprint among those that wait for some keys, the most frequent first.
   *
   * @param certain those of the keys whose reports need no sample
   */
  public List<Sample> samples(List<String> keys, List<String> certain) {
    return database.read(
        sql ->
            sql.createQuery(
                    "SELECT r.fingerprint, MAX(r.id) AS report_id"
                        + WAITING
                        + " AND r.fingerprint IS NOT NULL"
                        + " AND r.wait_id NOT IN (SELECT wait_id FROM wait_keys WHERE lookup IN (<certain>))"
                        + " GROUP BY r.fingerprint ORDER BY COUNT(*) DESC LIMIT 5000")
                .bindList("keys", keys)
                .bindList("certain", orBlank(certain))
                .bind("recent", recent())
                .map(ConstructorMapper.of(Sample.class))
                .list());
  }

  /**
   * Queues the reports that wait for some keys. No report misses the new files: a job that starts
   * now sees them, a running job is marked stale and runs again, and a finished job has stored the
   * keys that it waits for.
   *
   * @param unchanged fingerprints of reports that the files do not change
   */
  public void requeue(List<NewKey> keys, List<String> unchanged) {
    database.change(
        sql -> {
          sql.execute("UPDATE jobs SET stale = 1 WHERE lease IS NOT NULL");
          int queued =
              sql.createUpdate(
                      "INSERT INTO jobs (report_id, priority, due_at) SELECT DISTINCT r.id, :priority, r.received_at"
                          + WAITING
                          + " AND COALESCE(r.fingerprint, 'none') NOT IN (<unchanged>)"
                          + " ON CONFLICT (report_id) DO UPDATE SET priority = CASE jobs.priority WHEN :upgrade THEN :priority ELSE :transfer END"
                          + " WHERE jobs.priority IN (:upgrade, :upgradeTransfer)")
                  .bindList("keys", keys.stream().map(NewKey::lookup).toList())
                  .bindList("unchanged", orBlank(unchanged))
                  .bind("recent", recent())
                  .bind("priority", Jobs.REPROCESS)
                  .bind("transfer", Jobs.STATUS_TRANSFER)
                  .bind("upgrade", Jobs.UPGRADE)
                  .bind("upgradeTransfer", Jobs.UPGRADE_TRANSFER)
                  .execute();
          for (NewKey key : keys) {
            sql.execute(
                "UPDATE symbol_keys SET announced = 1 WHERE lookup = ? AND sha256 = ?",
                key.lookup(),
                key.sha256());
          }
          if (queued > 0) {
            Jobs.prioritizeStatusTransfers(sql);
          }
        });
  }

  private static String recent() {
    return Ids.firstAt(Instant.now().minus(RECENT));
  }

  /** SQL has no empty list. */
  private static List<String> orBlank(List<String> values) {
    return values.isEmpty() ? List.of("") : values;
  }
}
