package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.Frame;
import dev.stackdecoder.demangle.internal.SymbolName;
import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.PrintedName;
import org.jspecify.annotations.Nullable;

/**
 * A frame and what we found for it.
 *
 * @param logged as the report has it; a Java frame has gained its file and line, if they were found
 * @param unwound whether we recovered it, rather than read it
 * @param answer for a native frame, its function or the reason why there is none
 * @param unverified whether the answer comes from a file that nothing confirms
 * @param namedAfterNeighbour whether the file shows that the printed name is another function's
 */
public record ReportFrame(
    LogFrame logged,
    boolean unwound,
    @Nullable Frame answer,
    boolean unverified,
    boolean namedAfterNeighbour) {

  /** Where only exports are known, a runtime prints the nearest, however far away it is. */
  private static final long FARTHEST_PLAUSIBLE_OFFSET = 0x8000;

  static ReportFrame of(LogFrame logged) {
    return new ReportFrame(logged, false, null, false, false);
  }

  /** The best name of a native frame's real function: ours, or else the report's own. */
  public @Nullable String function() {
    if (answer != null && answer.function() != null) {
      return answer.function();
    }
    PrintedName printed = logged instanceof LogFrame.Native code ? code.printed() : null;
    if (printed == null
        || namedAfterNeighbour
        || printed.author() == PrintedName.Author.US_UNVERIFIED
        || printed.offset() > FARTHEST_PLAUSIBLE_OFFSET) {
      return null;
    }
    return SymbolName.of(printed.name()).function();
  }
}
