package dev.stackdecoder.service.internal.store;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * Lists groups by pages.
 *
 * <p>Counts and times change while somebody reads, so neither an offset nor a key finds the next
 * page: a group that has moved up would be skipped. The order of the first page is therefore stored
 * as a listing, and a cursor is a listing and an index into it. Groups that have come since follow
 * at the end. If its listing has been deleted, a cursor indexes the current order.
 */
public final class GroupList {
  public static final Pattern CURSOR = Pattern.compile("(?:(\\p{XDigit}{16})-)?(\\d{1,18})");

  private static final int MAX_LISTINGS = 1000;
  private static final int MAX_LISTED = 5000;

  private final Database database;

  /** The orders of a list, each with the largest or latest first. */
  public enum Order {
    COUNT,
    LAST_SEEN,
    FIRST_SEEN
  }

  /** A group, and how many of its crashes pass the filter. */
  public record Entry(Group group, long matching) {}

  public GroupList(Database database) {
    this.database = database;
  }

  /**
   * The groups that have a crash which passes a filter.
   *
   * @param status null for any
   * @param cursor null for the first page; else it matches {@link #CURSOR}
   */
  public Page<Entry> page(
      CrashFilter filter,
      @Nullable String status,
      Order order,
      @Nullable String cursor,
      int limit) {
    Map<String, Long> matching = database.read(sql -> matching(sql, filter, status, order));
    Matcher parsed = CURSOR.matcher(requireNonNullElse(cursor, "0"));
    if (!parsed.matches()) {
      throw new IllegalArgumentException("not a cursor");
    }
    String listing = parsed.group(1);
    Set<String> ordered = new LinkedHashSet<>(listing == null ? List.of() : load(listing));
    ordered.addAll(matching.keySet());
    List<String> ids = List.copyOf(ordered);
    if (listing == null && ids.size() > limit) {
      listing = save(ids);
    }

    // A group that no longer passes keeps its index, so that those of the others do not shift.
    int start = (int) Math.min(ids.size(), Long.parseLong(parsed.group(2)));
    List<Integer> indexes =
        IntStream.range(0, ids.size())
            .filter(at -> matching.containsKey(ids.get(at)))
            .boxed()
            .toList();
    int first = (int) indexes.stream().filter(at -> at < start).count();
    int end = Math.min(indexes.size(), first + limit);
    String prefix = listing == null ? "" : listing + "-";
    return new Page<>(
        entries(indexes.subList(first, end).stream().map(ids::get).toList(), matching),
        matching.size(),
        first > 0 ? prefix + indexes.get(Math.max(0, first - limit)) : null,
        end < indexes.size() ? prefix + (indexes.get(end - 1) + 1) : null);
  }

  /** In the order of the list. */
  private static Map<String, Long> matching(
      Handle sql, CrashFilter filter, @Nullable String status, Order order) {
    String orderBy =
        "ORDER BY " + (order == Order.COUNT ? "2" : "g." + order) + " DESC, g.last_seen DESC, g.id";
    Query query =
        filter.dividesGroups()
            ? filter.selectMatching(
                sql,
                "g.id, m.matching",
                "JOIN crash_groups g ON g.id = m.group_id WHERE ? IN (g.status, '') " + orderBy,
                requireNonNullElse(status, ""))
            : new Conditions()
                .add("g.count > 0")
                .add("g.app = ?", filter.app())
                .add("g.status = ?", status)
                .select(sql, "SELECT g.id, g.count FROM crash_groups g", orderBy);
    Map<String, Long> matching = new LinkedHashMap<>();
    query
        .map((row, unused) -> Map.entry(row.getString(1), row.getLong(2)))
        .forEach(entry -> matching.put(entry.getKey(), entry.getValue()));
    return matching;
  }

  private List<Entry> entries(List<String> ids, Map<String, Long> matching) {
    if (ids.isEmpty()) {
      return List.of();
    }
    return database
        .read(
            sql ->
                sql.createQuery("SELECT * FROM crash_groups WHERE id IN (<ids>)")
                    .bindList("ids", ids)
                    .map(Groups.ROW)
                    .list())
        .stream()
        .sorted(Comparator.comparing(group -> ids.indexOf(group.id())))
        .map(group -> new Entry(group, matching.getOrDefault(group.id(), 0L)))
        .toList();
  }

  private List<String> load(String listing) {
    return database
        .read(
            sql ->
                sql.select("SELECT group_ids FROM listings WHERE id = ?", listing)
                    .mapTo(String.class)
                    .findOne())
        .map(ids -> List.of(ids.split(" ")))
        .orElse(List.of());
  }

  private String save(List<String> ids) {
    String text = String.join(" ", ids.subList(0, Math.min(ids.size(), MAX_LISTED)));
    String listing = Ids.sha256(text).substring(0, 16);
    try {
      if (load(listing).isEmpty()) {
        database.change(
            sql -> {
              sql.execute(
                  "INSERT INTO listings VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                  listing,
                  System.currentTimeMillis(),
                  text);
              sql.execute(
                  "DELETE FROM listings WHERE made_at < (SELECT made_at FROM listings ORDER BY made_at DESC LIMIT 1 OFFSET ?)",
                  MAX_LISTINGS);
            });
      }
    } catch (JdbiException e) {
      // A full disk must not hide the list. Its next page then uses the current order.
    }
    return listing;
  }
}
