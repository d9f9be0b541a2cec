package dev.stackdecoder.service.internal.pages;

import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.service.internal.store.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A report for a bug tracker. All text from the crash is code, so that it cannot format, link or
 * mention anybody.
 */
final class Markdown {
  private static final int MAX_STACK_LINES = 40;
  private static final int MAX_THREADS = 5;
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private Markdown() {}

  static String of(Report report, ReportView view, String link) {
    StringBuilder text = new StringBuilder("### " + code(report.title()) + "\n\n");
    fact(
        text,
        "Application",
        report.app() + (report.appVersion() == null ? "" : " " + report.appVersion()));
    view.facts().forEach(fact -> fact(text, fact.getKey(), fact.getValue()));
    if (!view.tags().isEmpty()) {
      fact(text, "Tags", String.join(" ", view.tags()));
    }
    text.append("- Received: " + Formats.time(report.receivedAt()) + "\n");

    List<String> advice = new ArrayList<>();
    for (ReportView.Cause cause : view.causes().stream().limit(1).toList()) {
      advice.add(cause.title() + " (" + cause.confidence() + ")");
      cause.evidence().forEach(evidence -> advice.add("- " + evidence));
    }
    view.steps().forEach(step -> advice.add("To do: " + step));
    block(text, view.causes().isEmpty() ? "Next steps" : "Cause", advice);

    block(text, "Stack", lines(view.stack()));
    if (view.stack().isEmpty()) {
      List<String> threads = new ArrayList<>();
      view.otherThreads().stream()
          .filter(alike -> !alike.stack().isEmpty())
          .limit(MAX_THREADS)
          .forEach(
              alike -> {
                threads.add(alike.title());
                threads.addAll(lines(alike.stack()));
              });
      block(text, "The first threads", threads);
    }
    return text + "\n[The whole report](" + link + ")\n";
  }

  private static List<String> lines(List<StackLine> stack) {
    List<String> lines =
        stack.stream()
            .limit(MAX_STACK_LINES)
            .map(Markdown::line)
            .collect(Collectors.toCollection(ArrayList::new));
    if (stack.size() > MAX_STACK_LINES) {
      lines.add("    ... " + (stack.size() - MAX_STACK_LINES) + " more");
    }
    return lines;
  }

  private static String line(StackLine line) {
    String where = line.location().isEmpty() ? line.module() : line.location();
    return "%2s  %s".formatted(line.number(), line.shortFunction())
        + (where.isEmpty() ? "" : " (" + where + ")")
        + (line.remarks().isEmpty() ? "" : " " + line.remarks());
  }

  /** The labels of an unclean end's facts come from its client. */
  private static void fact(StringBuilder text, String label, String value) {
    text.append(
        "- " + (label.matches("[A-Za-z ]+") ? label : code(label)) + ": " + code(value) + "\n");
  }

  private static void block(StringBuilder text, String title, List<String> lines) {
    if (!lines.isEmpty()) {
      String body = String.join("\n", lines);
      String fence = fence(body, 3);
      text.append("\n**" + title + "**\n\n" + fence + "\n" + body + "\n" + fence + "\n");
    }
  }

  private static String code(String value) {
    String fence = fence(value, 1);
    String padding = value.contains("`") ? " " : "";
    return fence + padding + FrameText.printable(value) + padding + fence;
  }

  /** A run of backticks that is longer than any in the code, so that the code cannot close it. */
  private static String fence(String code, int least) {
    return "`"
        .repeat(
            BACKTICKS
                .matcher(code)
                .results()
                .mapToInt(run -> run.group().length() + 1)
                .reduce(least, Math::max));
  }
}
