package dev.stackdecoder.internal;

import dev.stackdecoder.Frame;
import org.jspecify.annotations.Nullable;

/** Writes frames in HotSpot's style. */
public final class FrameText {
  /** What precedes an inlined call on its own line. */
  public static final String INLINE_PREFIX = "     inlined: ";

  private FrameText() {}

  /** The place, then the function or the reason why there is none. */
  public static String frame(Frame frame) {
    String place =
        frame.module() == null
            ? hex(frame.address())
            : "[" + printable(frame.module()) + "+" + hex(frame.moduleOffset()) + "]";
    return frame.function() == null
        ? place + "  (" + frame.status() + ": " + printable(frame.reason()) + ")"
        : place + "  " + function(frame);
  }

  /** {@code demo::poke(int*, int)+0x7 (demo.cpp:12)}, for a resolved frame. */
  public static String function(Frame frame) {
    String clone = frame.cloneSuffix() == null ? "" : " " + printable(frame.cloneSuffix());
    return printable(frame.function())
        + clone
        + "+"
        + hex(frame.offset())
        + position(frame.file(), frame.line());
  }

  /** {@code demo::store (demo.cpp:5)}. */
  public static String inline(Frame.Inline inline) {
    return printable(inline.function()) + position(inline.file(), inline.line());
  }

  public static String hex(long value) {
    return "0x" + Long.toHexString(value);
  }

  /** The last part of a path of any operating system. */
  public static String fileName(String path) {
    return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  }

  /** Text from a file, which must not start a new line or steer a terminal. */
  public static String printable(@Nullable String text) {
    if (text == null) {
      return "??";
    }
    for (int i = 0; i < text.length(); i++) {
      if (Character.isISOControl(text.charAt(i))) {
        return text.replaceAll("\\p{Cc}", "?");
      }
    }
    return text;
  }

  private static String position(@Nullable String file, int line) {
    if (file == null) {
      return "";
    }
    return "  (" + printable(fileName(file)) + (line == 0 ? "" : ":" + line) + ")";
  }
}
