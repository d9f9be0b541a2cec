package dev.stackdecoder.service.internal.http;

import static java.util.Objects.requireNonNullElse;

import dev.stackdecoder.service.internal.store.CrashFilter;
import dev.stackdecoder.service.internal.store.Facet;
import dev.stackdecoder.service.internal.store.GroupList;
import dev.stackdecoder.service.internal.store.Report;
import dev.stackdecoder.service.internal.work.Actions;
import dev.stackdecoder.service.internal.work.Problem;
import dev.stackdecoder.service.internal.work.Tags;
import io.javalin.http.Context;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and checks query parameters. */
public final class Requests {
  private static final int DEFAULT_LIMIT = 50;
  private static final int MAX_LIMIT = 1000;

  private static final Map<String, Facet> FACETS =
      Map.of(
          "version",
          Facet.VERSION,
          "jdk",
          Facet.JDK,
          "system",
          Facet.SYSTEM,
          "cause",
          Facet.CAUSE,
          "callSite",
          Facet.CALL_SITE);

  private Requests() {}

  /** A query parameter, or null if it is missing or blank. */
  public static @Nullable String text(Context request, String name) {
    String value = request.queryParam(name);
    return value == null || value.isBlank() ? null : value.strip();
  }

  public static @Nullable String oneOf(Context request, String name, List<String> allowed) {
    String value = text(request, name);
    if (value != null && !allowed.contains(value)) {
      throw new Problem(400, name + " must be one of " + String.join(", ", allowed));
    }
    return value;
  }

  public static long number(Context request, String name, long unset) {
    String value = text(request, name);
    if (value != null && !value.matches("\\d{1,18}")) {
      throw new Problem(400, name + " must be a whole number");
    }
    return value == null ? unset : Long.parseLong(value);
  }

  static int limit(Context request) {
    return (int) Math.max(1, Math.min(MAX_LIMIT, number(request, "limit", DEFAULT_LIMIT)));
  }

  /** The parameters that both lists share. */
  private static CrashFilter filter(
      Context request, @Nullable String groupId, @Nullable String state) {
    Map<Facet, String> facets = new EnumMap<>(Facet.class);
    FACETS.forEach(
        (name, facet) -> {
          String value = text(request, name);
          if (value != null) {
            facets.put(facet, value);
          }
        });
    return new CrashFilter(
        text(request, "app"),
        groupId,
        state,
        text(request, "q"),
        facets,
        Tags.checked(request.queryParams("tag")));
  }

  public static CrashFilter groupFilter(Context request) {
    return filter(request, null, null);
  }

  public static CrashFilter crashFilter(Context request, Actions actions) {
    String group = text(request, "group");
    return filter(
        request,
        group == null ? null : actions.group(group).id(),
        oneOf(request, "state", Report.STATES));
  }

  public static GroupList.Order groupOrder(Context request) {
    List<String> orders = List.of("count", "lastSeen", "firstSeen");
    return switch (requireNonNullElse(oneOf(request, "sort", orders), "count")) {
      case "lastSeen" -> GroupList.Order.LAST_SEEN;
      case "firstSeen" -> GroupList.Order.FIRST_SEEN;
      default -> GroupList.Order.COUNT;
    };
  }

  public static @Nullable String groupCursor(Context request) {
    String cursor = text(request, "cursor");
    if (cursor != null && !GroupList.CURSOR.matcher(cursor).matches()) {
      throw new Problem(400, "cursor must be the next or previous of a page");
    }
    return cursor;
  }
}
