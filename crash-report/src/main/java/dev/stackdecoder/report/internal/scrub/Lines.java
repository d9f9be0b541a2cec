package dev.stackdecoder.report.internal.scrub;

import java.util.ArrayList;
import java.util.List;

/** A text as lines to rewrite. Each keeps its own line break. */
final class Lines {
  private final List<String> contents = new ArrayList<>();
  private final List<String> breaks = new ArrayList<>();

  private final int originalLength;

  Lines(String text) {
    originalLength = text.length();
    int lineFeed = -1;
    int carriageReturn = -1;
    for (int start = 0; start < text.length(); ) {
      lineFeed = lineFeed < start ? next(text, '\n', start) : lineFeed;
      carriageReturn = carriageReturn < start ? next(text, '\r', start) : carriageReturn;
      int end = Math.min(lineFeed, carriageReturn);
      // Blank lines count as part of the break, so a text of nothing else needs no memory.
      int next = end;
      while (next < text.length() && (text.charAt(next) == '\n' || text.charAt(next) == '\r')) {
        next++;
      }
      contents.add(text.substring(start, end));
      breaks.add(next == end + 1 && text.charAt(end) == '\n' ? "\n" : text.substring(end, next));
      start = next;
    }
  }

  private static int next(String text, char wanted, int from) {
    int at = text.indexOf(wanted, from);
    return at < 0 ? text.length() : at;
  }

  int count() {
    return contents.size();
  }

  String get(int index) {
    return contents.get(index);
  }

  void set(int index, String content) {
    contents.set(index, content);
  }

  boolean blankFollows(int index) {
    return breaks.get(index).indexOf('\n') != breaks.get(index).lastIndexOf('\n');
  }

  void drop(int index) {
    contents.set(index, "");
    breaks.set(index, "");
  }

  /** Whether a line holds any of these. A logger may have put its own prefix before each line. */
  boolean hasAny(int index, List<String> landmarks) {
    return hasAny(contents.get(index), landmarks);
  }

  static boolean hasAny(String line, List<String> landmarks) {
    for (String landmark : landmarks) {
      if (line.contains(landmark)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(originalLength);
    for (int i = 0; i < count(); i++) {
      text.append(contents.get(i)).append(breaks.get(i));
    }
    return text.toString();
  }
}
