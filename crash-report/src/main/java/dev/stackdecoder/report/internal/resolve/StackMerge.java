package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.report.internal.model.LogFrame;
import java.util.ArrayList;
import java.util.List;

/** Puts recovered frames among those that a report has. */
final class StackMerge {
  /** How many of the report's frames a recovered stack may lack in a row. */
  private static final int LOOK_AHEAD = 16;

  private StackMerge() {}

  /** A frame of the merged stack. */
  record Entry(LogFrame frame, boolean unwound) {}

  /**
   * The report's own frames all stay, in their order, and its top frame stays on top.
   *
   * @param recovered native frames from the top of the stack on
   */
  static List<Entry> merge(List<LogFrame> logged, List<LogFrame.Native> recovered) {
    List<Entry> merged = new ArrayList<>();
    int next = 0;
    for (LogFrame.Native frame : recovered) {
      int same = find(frame, logged, next);
      int upTo = same >= 0 ? same + 1 : Math.min(Math.max(next, 1), logged.size());
      for (; next < upTo; next++) {
        merged.add(new Entry(logged.get(next), false));
      }
      if (same < 0) {
        merged.add(new Entry(frame, true));
      }
    }
    for (; next < logged.size(); next++) {
      merged.add(new Entry(logged.get(next), false));
    }
    return merged;
  }

  private static int find(LogFrame.Native frame, List<LogFrame> logged, int from) {
    int end = Math.min(logged.size(), from + LOOK_AHEAD);
    for (int i = from; i < end && logged.get(i) instanceof LogFrame.Native; i++) {
      if (frame.samePlaceInCode(logged.get(i))) {
        return i;
      }
    }
    return -1;
  }
}
