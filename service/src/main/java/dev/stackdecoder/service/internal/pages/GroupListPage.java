package dev.stackdecoder.service.internal.pages;

import static java.util.Objects.requireNonNullElse;

import dev.stackdecoder.service.internal.http.Requests;
import dev.stackdecoder.service.internal.http.Routes;
import dev.stackdecoder.service.internal.store.CrashFilter;
import dev.stackdecoder.service.internal.store.Facet;
import dev.stackdecoder.service.internal.store.Group;
import dev.stackdecoder.service.internal.store.GroupList;
import dev.stackdecoder.service.internal.store.Groups;
import dev.stackdecoder.service.internal.store.Page;
import dev.stackdecoder.service.internal.store.Report;
import dev.stackdecoder.service.internal.store.Store;
import dev.stackdecoder.service.internal.work.Actions;
import dev.stackdecoder.service.internal.work.Problem;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.jetty.util.Fields;

/** The list of groups, and what is done to several of them at once. */
public record GroupListPage(Pages pages, Store store, Actions actions) implements Routes {
  private static final int DAYS = 14;
  private static final String ALL = "all";

  /**
   * A group in the list.
   *
   * @param matching how many of its crashes pass the filter
   * @param callSite the group's most frequent Java call site, or empty
   * @param cause the id of its most frequent cause, or empty
   * @param follows whether it was moved below a row with the same call site
   */
  public record Row(
      Group group, long matching, String callSite, String cause, boolean follows, Trend trend) {}

  @Override
  public void addTo(RoutesConfig routes) {
    pages.page(routes, "/", this::list);
    pages.form(routes, "/groups", this::change);
  }

  private void list(Context request) {
    if (store.crashList().before(CrashFilter.ALL, null, 1).isEmpty()) {
      pages.render(request, "welcome", Map.of());
      return;
    }
    List<String> tabs = Stream.concat(Group.STATUSES.stream(), Stream.of(ALL)).toList();
    String tab = requireNonNullElse(Requests.oneOf(request, "status", tabs), Group.OPEN);
    CrashFilter filter = Requests.groupFilter(request);
    GroupList.Order order = Requests.groupOrder(request);
    Page<GroupList.Entry> page =
        store
            .groupList()
            .page(
                filter,
                tab.equals(ALL) ? null : tab,
                order,
                Requests.groupCursor(request),
                Pages.ROWS);
    pages.render(
        request,
        "groups",
        Map.of(
            "page", page,
            "rows", rows(page.items(), !filter.dividesGroups() && order == GroupList.Order.COUNT),
            "filtered", filter.dividesGroups(),
            "tabs", tabs,
            "tab", tab,
            "options", FilterOptions.of(store.groups(), filter.app()),
            "pending", store.reports().count(Report.PENDING, Formats.MAX_COUNT),
            "failed", store.reports().count(Report.FAILED, Formats.MAX_COUNT)));
  }

  /** With {@code byCallSite}, groups that share one move below the first of them. */
  private List<Row> rows(List<GroupList.Entry> entries, boolean byCallSite) {
    Groups groups = store.groups();
    Map<List<String>, List<Row>> clusters = new LinkedHashMap<>();
    for (GroupList.Entry entry : entries) {
      Group group = entry.group();
      String site = requireNonNullElse(groups.mostFrequent(group, Facet.CALL_SITE), "");
      String cause = requireNonNullElse(groups.mostFrequent(group, Facet.CAUSE), "");
      List<Row> cluster =
          clusters.computeIfAbsent(
              byCallSite && !site.isEmpty() ? List.of(group.app(), site) : List.of(group.id()),
              unused -> new ArrayList<>());
      cluster.add(
          new Row(
              group,
              entry.matching(),
              site,
              cause,
              !cluster.isEmpty(),
              Trend.of(groups.tallies(group, Facet.DAY), DAYS)));
    }
    return clusters.values().stream().flatMap(List::stream).toList();
  }

  private void change(Context request, Fields form) throws IOException {
    List<Group> groups =
        form.getValuesOrEmpty("group").stream().map(actions::group).distinct().toList();
    String action = String.valueOf(form.getValue("do"));
    if (groups.isEmpty()) {
      throw new Problem(400, "select the groups first");
    }
    String some = Formats.counted(groups.size(), "group");
    switch (action) {
      case "merge" -> {
        if (groups.size() < 2) {
          throw new Problem(400, "select at least two groups to merge");
        }
        Group largest = Collections.max(groups, Comparator.comparing(Group::count));
        actions.merge(largest.id(), groups.stream().map(Group::id).toList());
        Notice.success(request, "Merged " + some + " into the largest. Its page can undo that.");
      }
      case "delete" -> {
        Pages.requireAdmin(request);
        long crashes = 0;
        for (Group group : groups) {
          crashes += actions.forEach(CrashFilter.ofGroup(group.id()), null, actions::delete);
        }
        Notice.success(
            request, "Deleted " + Formats.counted(crashes, "crash") + " of " + some + ".");
      }
      default -> {
        groups.forEach(group -> actions.setStatus(group.id(), action));
        Notice.success(request, "Marked " + some + " as " + action + ".");
      }
    }
    Pages.goBack(request, "/");
  }
}
