package dev.stackdecoder.report.internal.parse;

import dev.stackdecoder.report.internal.model.CrashLog;
import dev.stackdecoder.report.internal.model.LogText;
import java.util.List;
import java.util.regex.Pattern;

/** One runtime's kind of crash report. */
interface ReportFormat {
  /**
   * Words that start a line of this format and of no other. They identify it, and what stands
   * before them on their line is a logger's prefix.
   */
  List<String> landmarks();

  /** Finds the start of a frame, in a text that has no landmark. */
  Pattern frameStart();

  CrashLog parse(LogText text);
}
