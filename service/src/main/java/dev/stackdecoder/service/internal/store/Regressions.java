package dev.stackdecoder.service.internal.store;

import org.jdbi.v3.core.Handle;

/**
 * Tells when a resolved group has come back: by a crash that was received after its resolution, and
 * not from a version that it had seen.
 */
final class Regressions {
  /**
   * Marks a version whose crash joined a resolved group without reopening it, as in an upgrade. It
   * still counts as new, so its next crash reopens the group.
   */
  private static final String UNSEEN_VERSION = "UNSEEN_VERSION";

  private Regressions() {}

  /** For a report that is not counted in the group yet. */
  static boolean isRegression(Handle sql, Group group, Report report) {
    String version = report.appVersion();
    return group.status().equals(Group.RESOLVED)
        && report.receivedAt() >= group.statusAt()
        && (version == null
            || !has(sql, group, Facet.VERSION.name(), version)
            || has(sql, group, UNSEEN_VERSION, version));
  }

  private static boolean has(Handle sql, Group group, String facet, String value) {
    String query = "SELECT 1 FROM group_facets WHERE group_id = ? AND facet = ? AND value = ?";
    return Database.exists(sql, query, group.id(), facet, value);
  }

  static void reopen(Handle sql, Group group) {
    long now = System.currentTimeMillis();
    sql.execute(
        "UPDATE crash_groups SET status = 'open', status_at = ?, reopened_at = ? WHERE id = ?",
        now,
        now,
        group.id());
  }

  /** For a group that has just got its reports back from a merge, and has not counted them yet. */
  static void reopenIfRegressed(Handle sql, Group group) {
    String latestOfEachVersion =
        "SELECT * FROM reports WHERE id IN (SELECT MAX(id) FROM reports WHERE group_id = ? GROUP BY app_version)";
    if (group.status().equals(Group.RESOLVED)
        && sql.select(latestOfEachVersion, group.id()).map(Reports.ROW).list().stream()
            .anyMatch(report -> isRegression(sql, group, report))) {
      reopen(sql, group);
    }
  }

  static void keepVersionUnseen(Handle sql, Group group, Report report) {
    if (report.appVersion() != null) {
      sql.execute(
          "INSERT INTO group_facets (group_id, facet, value, count) VALUES (?, ?, ?, 0) ON CONFLICT DO NOTHING",
          group.id(),
          UNSEEN_VERSION,
          report.appVersion());
    }
  }

  static void countAllVersionsAsSeen(Handle sql, String groupId) {
    sql.execute(
        "DELETE FROM group_facets WHERE group_id = ? AND facet = ?", groupId, UNSEEN_VERSION);
  }

  /**
   * For a group made from reports of another. If the source is resolved, all its versions are
   * copied, so that a crash from one of them does not reopen the new group. Otherwise the source
   * may hold several bugs, so only versions that it has no reports of are copied. The rest come
   * with the reports that move.
   */
  static void copySeenVersions(Handle sql, String from, String to) {
    sql.execute(
        """
        INSERT INTO group_facets (group_id, facet, value, count)
        SELECT ?, f.facet, f.value, 0 FROM group_facets f JOIN crash_groups g ON g.id = f.group_id
        WHERE g.id = ? AND f.facet IN ('VERSION', ?) AND (g.status = 'resolved' OR f.count = 0)
        """,
        to,
        from,
        UNSEEN_VERSION);
  }
}
