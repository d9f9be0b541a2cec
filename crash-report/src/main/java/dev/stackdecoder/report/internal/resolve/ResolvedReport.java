package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.report.internal.model.CrashLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A report with its frames looked up.
 *
 * @param frames the crashing thread's stack, top first, recovered frames among them
 * @param otherFrames the answers for {@link CrashLog#otherFrames}
 * @param notes sentences for the reader, such as where unwinding stopped
 */
public record ResolvedReport(
    CrashLog log,
    @Nullable ReportFrame problematicFrame,
    List<ReportFrame> frames,
    List<ReportFrame> otherFrames,
    List<ModuleReport> modules,
    List<String> notes) {}
