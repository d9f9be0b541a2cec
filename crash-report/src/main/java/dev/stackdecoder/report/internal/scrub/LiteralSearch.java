package dev.stackdecoder.report.internal.scrub;

/**
 * A text from a log, to be found in the rest of it in linear time (the Knuth-Morris-Pratt
 * algorithm). {@link String#indexOf} compares it anew at each place where it almost matches.
 */
final class LiteralSearch implements Comparable<LiteralSearch> {
  private final String text;

  /** For each count of matched characters, how many still match when the next does not. */
  private final int[] fallback;

  LiteralSearch(String text) {
    this.text = text;
    fallback = new int[text.length()];
    for (int matched = 2; matched < text.length(); matched++) {
      fallback[matched] = advance(fallback[matched - 1], text.charAt(matched - 1));
    }
  }

  int length() {
    return text.length();
  }

  /** Where it next starts, or -1. */
  int nextIn(String line, int from) {
    int matched = 0;
    for (int at = from; at < line.length(); at++) {
      matched = advance(matched, line.charAt(at));
      if (matched == length()) {
        return at + 1 - matched;
      }
    }
    return -1;
  }

  private int advance(int matched, char next) {
    int kept = matched;
    while (kept > 0 && text.charAt(kept) != next) {
      kept = fallback[kept];
    }
    return text.charAt(kept) == next ? kept + 1 : 0;
  }

  /** The longest first, so that no part of it is removed alone. */
  @Override
  public int compareTo(LiteralSearch other) {
    return length() == other.length() ? text.compareTo(other.text) : other.length() - length();
  }
}
