package dev.stackdecoder.report.internal.parse;

import dev.stackdecoder.Identity;
import dev.stackdecoder.internal.FrameText;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A line of the section that our own reports add to HotSpot's: {@code 0xbase kind hex name}. */
public final class BuildIdLine {
  public static final String HEADING = "Build ids:";

  private static final List<String> KINDS = List.of("build-id", "uuid", "pdb");

  private BuildIdLine() {}

  /** The line for the module at a load base. */
  public static String of(long base, Identity identity, String name) {
    return String.format(Locale.ROOT, "0x%016x %s %s", base, identity, FrameText.printable(name));
  }

  static boolean read(String line, Map<Long, Identity> byBase) {
    List<String> words = Words.split(line, 4);
    if (words.size() < 4 || !KINDS.contains(words.get(1))) {
      return false;
    }
    Long base = Words.hex(words.get(0));
    if (base == null || Words.endOfHex(words.get(2), 0) != words.get(2).length()) {
      return false;
    }
    byBase.put(base, Identity.of(words.get(1), words.get(2)));
    return true;
  }
}
