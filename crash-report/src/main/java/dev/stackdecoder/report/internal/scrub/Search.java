package dev.stackdecoder.report.internal.scrub;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finding a text is much faster than finding a pattern. */
final class Search {
  private Search() {}

  /** Where a text next stands, or else the end. */
  static int next(String text, String wanted, int from) {
    int at = text.indexOf(wanted, from);
    return at < 0 ? text.length() : at;
  }

  /** Tries a pattern only where the text stands that all its matches start with. */
  static @Nullable MatchResult find(String line, String start, Pattern pattern) {
    int at = line.indexOf(start);
    if (at < 0) {
      return null;
    }
    Matcher matcher = pattern.matcher(line).useTransparentBounds(true);
    for (; at >= 0 && at < line.length(); at = line.indexOf(start, at + 1)) {
      if (matcher.region(at, line.length()).lookingAt()) {
        return matcher;
      }
    }
    return null;
  }
}
