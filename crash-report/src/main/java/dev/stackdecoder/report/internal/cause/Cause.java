package dev.stackdecoder.report.internal.cause;

import dev.stackdecoder.report.CrashCause;
import dev.stackdecoder.report.internal.explain.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The one implementation of {@link CrashCause}. */
public record Cause(
    String id, Confidence level, String title, List<String> evidence, List<String> steps)
    implements CrashCause {

  /** How sure we are, the surest first. */
  public enum Confidence {
    CERTAIN,
    LIKELY,
    POSSIBLE
  }

  Cause(String id, Confidence level, String title) {
    this(id, level, Summary.clean(title), List.of(), List.of());
  }

  @Override
  public String confidence() {
    return level.name().toLowerCase(Locale.ROOT);
  }

  /** Adds evidence. An empty sentence stands for something that the report does not tell. */
  Cause because(String... sentences) {
    return new Cause(id, level, title, with(evidence, sentences), steps);
  }

  /** Adds steps. An empty sentence stands for one that does not apply. */
  Cause then(String... sentences) {
    return new Cause(id, level, title, evidence, with(steps, sentences));
  }

  private static List<String> with(List<String> earlier, String[] sentences) {
    List<String> all = new ArrayList<>(earlier);
    for (String sentence : sentences) {
      if (!sentence.isEmpty()) {
        all.add(Summary.clean(sentence));
      }
    }
    return List.copyOf(all);
  }

  @Override
  public String toString() {
    return title + " (" + confidence() + ")";
  }
}
