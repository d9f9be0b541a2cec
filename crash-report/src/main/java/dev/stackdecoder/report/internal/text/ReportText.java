package dev.stackdecoder.report.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stackdecoder.Frame;
import dev.stackdecoder.core.internal.match.Evidence.Addressing;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.LogFrame.Place;
import dev.stackdecoder.report.internal.model.LogText;
import dev.stackdecoder.report.internal.model.LogText.Line;
import dev.stackdecoder.report.internal.model.ModuleName;
import dev.stackdecoder.report.internal.model.Remarks;
import dev.stackdecoder.report.internal.resolve.ReportFrame;
import dev.stackdecoder.report.internal.resolve.ResolvedReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The report's own bytes, with answers in its frame lines. What an earlier run added is replaced
 * where there is a new answer, and kept where there is none.
 */
public final class ReportText {
  private final LogText text;
  private final TreeMap<Integer, Change> changes = new TreeMap<>();

  /** A frame line, and the recovered frames that follow it. */
  private record Change(Place place, ReportFrame frame, @Nullable List<ReportFrame> unwound) {}

  private ReportText(LogText text) {
    this.text = text;
  }

  public static byte[] of(ResolvedReport report) {
    ReportText writer = new ReportText(report.log().text());
    for (ReportFrame frame : report.otherFrames()) {
      writer.add(frame, null);
    }
    boolean unwoundNow = report.frames().stream().anyMatch(ReportFrame::unwound);
    List<ReportFrame> following = new ArrayList<>();
    for (ReportFrame frame : report.frames()) {
      if (frame.unwound()) {
        following.add(frame);
      } else {
        following = new ArrayList<>();
        writer.add(frame, unwoundNow ? following : null);
      }
    }
    return writer.write().getBytes(ISO_8859_1);
  }

  private void add(ReportFrame frame, @Nullable List<ReportFrame> unwound) {
    Place place = frame.logged().place();
    if (place != null) {
      changes.put(place.line(), new Change(place, frame, unwound));
    }
  }

  private String write() {
    String raw = text.raw();
    StringBuilder out = new StringBuilder(raw.length() + 128 * changes.size());
    int copied = 0;
    for (Change change : changes.values()) {
      Place place = change.place();
      Line line = Objects.requireNonNull(text.lineAt(place.line()));
      String newLine = lineBreak(line) + raw.substring(place.line(), place.frame());
      Line last = lastAddedLine(line, false);
      FrameAnswer answer = FrameAnswer.of(change.frame());
      // Our names replace the runtime's, so a second run may have less evidence than the first.
      String present = raw.substring(place.answer(), line.contentEnd()).trim();
      if (answer != null && !answer.text().equals(present + "  " + Remarks.UNVERIFIED)) {
        out.append(raw, copied, place.answer());
        out.append(answer.text().isEmpty() ? "" : separator(change.frame()));
        append(out, answer.text(), answer.inlines(), newLine);
        copied = last.contentEnd();
      }
      if (change.unwound() != null) {
        out.append(raw, copied, last.contentEnd());
        change.unwound().forEach(frame -> appendUnwound(out, frame, newLine));
        copied = lastAddedLine(last, true).contentEnd();
      }
    }
    return out.append(raw, copied, raw.length()).toString();
  }

  private static String separator(ReportFrame frame) {
    ModuleName module = frame.logged() instanceof LogFrame.Native code ? code.module() : null;
    return module != null && module.addressing() == Addressing.ABSOLUTE
        ? "  " + Remarks.ARROW
        : "  ";
  }

  private static void appendUnwound(StringBuilder out, ReportFrame frame, String newLine) {
    if (frame.logged() instanceof LogFrame.Native code && code.module() != null) {
      FrameAnswer answer = FrameAnswer.of(frame);
      String place =
          "["
              + FrameText.printable(code.module().name())
              + "+"
              + FrameText.hex(code.address())
              + "]";
      String name = answer == null ? "" : "  " + answer.text();
      append(
          out.append(newLine),
          code.type() + "  " + place + name + "  " + Remarks.UNWOUND,
          answer == null ? List.of() : answer.inlines(),
          newLine);
    }
  }

  private static void append(
      StringBuilder out, String answer, List<Frame.Inline> inlines, String newLine) {
    out.append(LogText.encoded(answer));
    for (Frame.Inline inline : inlines) {
      out.append(newLine).append(FrameText.INLINE_PREFIX);
      out.append(LogText.encoded(FrameText.inline(inline)));
    }
  }

  /** The last of the lines that an earlier run put after a line; that line if there are none. */
  private Line lastAddedLine(Line line, boolean unwoundToo) {
    Line last = line;
    for (Line next = text.after(last); next != null; next = text.after(last)) {
      String content = next.content();
      String bare = content.startsWith("#") ? content.substring(1).trim() : content;
      if (!bare.startsWith(Remarks.INLINED) && !(unwoundToo && bare.endsWith(Remarks.UNWOUND))) {
        break;
      }
      last = next;
    }
    return last;
  }

  private String lineBreak(Line line) {
    Line model = line.isUnfinished() ? Objects.requireNonNull(text.firstLine()) : line;
    return model.isUnfinished() ? "\n" : text.raw().substring(model.end(), model.next());
  }
}
