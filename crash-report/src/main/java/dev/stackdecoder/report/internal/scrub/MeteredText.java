package dev.stackdecoder.report.internal.scrub;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line that a pattern may read only so many times over. That keeps the cost of every template
 * linear, however it could backtrack. A line that takes more does not fit the template, and so is
 * dropped.
 */
final class MeteredText implements CharSequence {
  private static final int READS_PER_CHARACTER = 64;

  private final String line;
  private long readsLeft;

  private MeteredText(String line) {
    this.line = line;
    this.readsLeft = READS_PER_CHARACTER * (line.length() + 16L);
  }

  /** The match of the whole line, or null. */
  static @Nullable Matcher match(Pattern pattern, String line) {
    Matcher matcher = pattern.matcher(new MeteredText(line));
    try {
      return matcher.matches() ? matcher : null;
    } catch (Exhausted e) {
      return null;
    }
  }

  @Override
  public char charAt(int index) {
    if (--readsLeft < 0) {
      throw new Exhausted();
    }
    return line.charAt(index);
  }

  @Override
  public int length() {
    return line.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return line.substring(start, end);
  }

  @Override
  public String toString() {
    return line;
  }

  private static final class Exhausted extends RuntimeException {
    private static final long serialVersionUID = 1;

    Exhausted() {
      super(null, null, false, false);
    }
  }
}
