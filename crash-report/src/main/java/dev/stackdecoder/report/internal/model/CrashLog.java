package dev.stackdecoder.report.internal.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed report.
 *
 * @param format {@code hs_err}, {@code tombstone} or {@code native-image}
 * @param stack the crashing thread's frames, top first
 * @param otherFrames the remaining frame lines: other threads, and repeats of the stack
 * @param classPath its entries as printed, which may be relative
 * @param notes what a reader should know about how the text was read
 */
public record CrashLog(
    String format,
    LogText text,
    Platform platform,
    @Nullable Failure failure,
    @Nullable String thread,
    @Nullable LogFrame problematicFrame,
    List<LogFrame> stack,
    List<LogFrame> otherFrames,
    MachineState machine,
    ModuleMap modules,
    List<String> classPath,
    boolean truncated,
    List<String> notes) {

  /** Every frame, in no particular order. One may occur twice. */
  public List<LogFrame> allFrames() {
    List<LogFrame> all = new ArrayList<>(stack);
    all.addAll(otherFrames);
    if (problematicFrame != null) {
      all.add(problematicFrame);
    }
    return all;
  }
}
