package dev.stackdecoder.report.internal.parse;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.ModuleName;
import java.util.LinkedHashSet;
import java.util.Set;

/** Notes the modules of a report's frames, and refuses a report with too many of either. */
final class FrameTally {
  private static final int MAX_FRAMES = 100_000;
  private static final int MAX_MODULES = 1_000;

  private final String report;
  private final Set<ModuleName> modules = new LinkedHashSet<>();
  private int frames;

  FrameTally(String report) {
    this.report = report;
  }

  void count(LogFrame frame) {
    if (frame instanceof LogFrame.Native code && code.module() != null) {
      modules.add(code.module());
    }
    if (++frames > MAX_FRAMES) {
      throw new UnreadableFileException(report, "more than 100,000 frames, the limit for a report");
    }
    if (modules.size() > MAX_MODULES) {
      throw new UnreadableFileException(
          report, "frames in more than 1,000 modules, the limit for a report");
    }
  }

  Set<ModuleName> modules() {
    return modules;
  }
}
