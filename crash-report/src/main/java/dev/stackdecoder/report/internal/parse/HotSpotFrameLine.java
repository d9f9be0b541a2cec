package dev.stackdecoder.report.internal.parse;

import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.LogFrame.Place;
import dev.stackdecoder.report.internal.model.LogText;
import dev.stackdecoder.report.internal.model.LogText.Line;
import dev.stackdecoder.report.internal.model.ModuleName;
import dev.stackdecoder.report.internal.model.PrintedName;
import dev.stackdecoder.report.internal.model.PrintedName.Author;
import dev.stackdecoder.report.internal.model.Remarks;
import org.jspecify.annotations.Nullable;

/** Reads one of HotSpot's frame lines. Native frames come out as return addresses. */
final class HotSpotFrameLine {
  private static final int LONGEST_MODULE_NAME = 1024;

  private HotSpotFrameLine() {}

  /**
   * The frame of a line.
   *
   * @param bare the end of the line's content, after any {@code #}
   * @param cut whether its last characters may be missing
   * @return null if it is no frame, or one that an earlier run recovered
   */
  static @Nullable LogFrame parse(Line line, String bare, boolean cut) {
    if (bare.startsWith("at ")) {
      return JavaFrameText.ofStackTrace("j", bare.substring(3), null);
    }
    if (bare.length() < 4 || bare.charAt(1) > ' ' || bare.endsWith(Remarks.UNWOUND)) {
      return null;
    }
    String type = bare.substring(0, 1);
    String rest = bare.substring(1).trim();
    int frame = line.contentEnd() - bare.length();
    Place atEnd = new Place(line.start(), frame, line.contentEnd());
    return switch (type) {
      case "C", "V" -> nativeFrame(type, rest, atEnd, cut);
      case "j", "J", "A" -> javaFrame(type, rest, atEnd, cut);
      case "v" -> rest.startsWith("~") || rest.startsWith("blob") ? stub(rest, atEnd) : null;
      default -> null;
    };
  }

  private static LogFrame stub(String rest, Place place) {
    int address = rest.lastIndexOf(" 0x");
    return new LogFrame.Stub(
        "v", LogText.unicode(address < 0 ? rest : rest.substring(0, address).trim()), place);
  }

  private static @Nullable LogFrame nativeFrame(String type, String rest, Place end, boolean cut) {
    if (rest.startsWith("0x")) {
      Long address = Words.hexAfter(rest, "0x");
      return address == null ? null : new LogFrame.Native(type, null, address, true, null, end);
    }
    if (!rest.startsWith("[")) {
      return null;
    }
    int plus = rest.indexOf("+0x");
    for (; plus > 1 && plus < LONGEST_MODULE_NAME; plus = rest.indexOf("+0x", plus + 1)) {
      int close = Words.endOfHex(rest, plus + 3);
      Long offset = Words.hex(rest.substring(plus + 3, close));
      if (offset != null && rest.startsWith("]", close)) {
        String tail = rest.substring(close + 1);
        return new LogFrame.Native(
            type,
            ModuleName.of(LogText.unicode(rest.substring(1, plus))),
            offset,
            true,
            printedName(tail.trim(), cut),
            new Place(end.line(), end.frame(), end.answer() - tail.length()));
      }
    }
    return null;
  }

  /** {@code name+0x1f}, perhaps followed by remarks in parentheses. */
  private static @Nullable PrintedName printedName(String tail, boolean cut) {
    if (tail.isEmpty() || tail.startsWith(Remarks.UNNAMED) || tail.startsWith("(no source info")) {
      return null;
    }
    int plus = tail.lastIndexOf("+0x");
    int end = plus < 0 ? 0 : Words.endOfHex(tail, plus + 3);
    Long offset = plus < 0 ? null : Words.hex(tail.substring(plus + 3, end));
    if (offset == null) {
      return cut ? null : new PrintedName(LogText.unicode(tail), -1, Author.RUNTIME);
    }
    String remarks = tail.substring(end).trim();
    Author author = Author.RUNTIME_OR_US;
    if (remarks.endsWith(Remarks.UNVERIFIED)) {
      author = Author.US_UNVERIFIED;
    } else if (remarks.isEmpty() || remarks.startsWith("(no source info")) {
      author = Author.RUNTIME;
    }
    return new PrintedName(
        LogText.unicode(tail.substring(0, plus)), cut && remarks.isEmpty() ? -1 : offset, author);
  }

  /**
   * {@code pkg.Class.method(I)V+7 module@17}, or {@code 812 c1 pkg.Class.method(I)V (21 bytes) @
   * 0x...}.
   */
  private static @Nullable LogFrame javaFrame(String type, String rest, Place end, boolean cut) {
    int open = rest.indexOf('(');
    int dot = open < 0 ? -1 : rest.lastIndexOf('.', open);
    int close = open < 0 ? -1 : rest.indexOf(')', open);
    if (dot <= 0 || close < 0) {
      return null;
    }
    int stop = close + 1;
    while (stop < rest.length() && rest.charAt(stop) > ' ' && rest.charAt(stop) != '+') {
      stop++;
    }
    if (stop == close + 1) {
      return null;
    }
    int bci = rest.startsWith("+", stop) && !cut ? Words.smallNumber(rest, stop + 1, -1) : -1;
    int answer = end.answer();
    String file = null;
    int line = 0;
    int remark = rest.lastIndexOf(" (");
    int colon = rest.lastIndexOf(':');
    if (remark >= stop && colon > remark && rest.endsWith(")")) {
      file = LogText.unicode(rest.substring(remark + 2, colon));
      line = Words.smallNumber(rest, colon + 1, 0);
      answer -= rest.length() - rest.substring(0, remark).stripTrailing().length();
    }
    return new LogFrame.Java(
        type,
        LogText.unicode(rest.substring(rest.lastIndexOf(' ', dot) + 1, dot)),
        LogText.unicode(rest.substring(dot + 1, open)),
        LogText.unicode(rest.substring(open, stop)),
        bci,
        file,
        line,
        new Place(end.line(), end.frame(), answer));
  }
}
