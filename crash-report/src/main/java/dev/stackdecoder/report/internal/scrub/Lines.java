package dev.stackdecoder.report.internal.scrub;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A text as lines to rewrite. Each keeps its own line break. */
final class Lines {
  private final List<String> contents = new ArrayList<>();
  private final List<String> breaks = new ArrayList<>();

  private final long[] cues;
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
    cues = new long[count()];
    Arrays.setAll(cues, i -> Cue.scan(contents.get(i)));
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
    if (!contents.set(index, content).equals(content)) {
      cues[index] = Cue.scan(content);
    }
  }

  boolean mayHave(int index, Cue cue) {
    return cue.mayBeIn(cues[index]);
  }

  boolean has(int index, Cue cue) {
    return mayHave(index, cue) && hasAny(index, cue.texts);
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
    for (String landmark : landmarks) {
      if (contents.get(index).contains(landmark)) {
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
