package dev.stackdecoder.report.internal.explain;

import dev.stackdecoder.Frame;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.ModuleName;
import dev.stackdecoder.report.internal.model.Remarks;
import dev.stackdecoder.report.internal.resolve.ReportFrame;
import dev.stackdecoder.report.internal.resolve.ResolvedReport;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Frames as a summary shows them: short names, and no addresses where there is a name. */
final class ShortStack {
  private static final int MOST_FRAMES = 12;

  private ShortStack() {}

  /** The top frames, a line each. */
  static List<String> lines(ResolvedReport report) {
    List<String> lines = new ArrayList<>();
    int shown = 0;
    for (ReportFrame frame : report.frames()) {
      if (lines.size() >= MOST_FRAMES) {
        lines.add("... " + (report.frames().size() - shown) + " more");
        break;
      }
      shown++;
      Frame answer = frame.answer();
      List<Frame.Inline> inlines = answer == null ? List.of() : answer.inlines();
      inlines.stream()
          .limit(3)
          .forEach(inline -> lines.add(Summary.clean("   " + inline(inline) + "  inlined")));
      String marks =
          (frame.unverified() ? "  " + Remarks.UNVERIFIED : "")
              + (frame.unwound() ? "  " + Remarks.UNWOUND : "");
      lines.add(Summary.clean(frame.logged().type() + "  " + outermost(frame) + marks));
    }
    return lines;
  }

  static String innermost(ReportFrame frame) {
    Frame.Inline inline = Signature.tellingInline(frame);
    return inline == null ? outermost(frame) : inline(inline);
  }

  private static String outermost(ReportFrame frame) {
    if (frame.logged() instanceof LogFrame.Java java) {
      return method(java);
    }
    if (frame.logged() instanceof LogFrame.Native code) {
      String function = frame.function();
      Frame answer = frame.answer();
      ModuleName module = code.module();
      if (function == null) {
        return (module == null ? "" : module.name() + "+") + FrameText.hex(code.address());
      }
      return ShortNames.ofFunction(function)
          + (answer != null && answer.file() != null
              ? position(answer.file(), answer.line())
              : module == null ? "" : " [" + module.name() + "]");
    }
    return ((LogFrame.Stub) frame.logged()).name();
  }

  private static String inline(Frame.Inline inline) {
    return ShortNames.ofFunction(FrameText.printable(inline.function()))
        + position(inline.file(), inline.line());
  }

  static String method(LogFrame.Java frame) {
    return frame.className() + "." + frame.method() + position(frame.file(), frame.line());
  }

  private static String position(@Nullable String file, int line) {
    return file == null
        ? ""
        : " (" + FrameText.fileName(file) + (line == 0 ? "" : ":" + line) + ")";
  }
}
