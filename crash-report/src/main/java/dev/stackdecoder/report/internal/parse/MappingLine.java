package dev.stackdecoder.report.internal.parse;

import dev.stackdecoder.report.internal.model.LogText;
import dev.stackdecoder.report.internal.model.Mapping;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A line under {@code Dynamic libraries:}, in the form of any operating system. */
final class MappingLine {
  private static final String DELETED = " (deleted)";
  private static final int LONGEST_LINE = 8192;

  private MappingLine() {}

  static @Nullable Mapping parse(String line) {
    if (line.length() > LONGEST_LINE) {
      return null;
    }
    return line.startsWith("0x") ? wholeModule(line) : linux(line);
  }

  /** {@code start-end permissions offset device inode path}. */
  private static @Nullable Mapping linux(String line) {
    List<String> words = Words.split(line, 6);
    int dash = words.get(0).indexOf('-');
    if (words.size() < 5 || dash < 0 || words.get(1).length() != 4) {
      return null;
    }
    Long start = Words.hex(words.get(0).substring(0, dash));
    Long end = Words.hex(words.get(0).substring(dash + 1));
    Long offset = Words.hex(words.get(2));
    return start == null || end == null || offset == null
        ? null
        : of(start, end, words.get(1), offset, words.size() == 6 ? words.get(5) : "");
  }

  /** {@code 0xstart - 0xend path} (Windows), {@code 0xstart-0xend path} or {@code 0xstart path}. */
  private static @Nullable Mapping wholeModule(String line) {
    int at = Words.endOfHex(line, 2);
    Long start = Words.hex(line.substring(0, at));
    Long end = start;
    String rest = line.substring(at).trim();
    if (rest.startsWith("-")) {
      List<String> words = Words.split(rest.substring(1), 2);
      end = words.size() == 2 ? Words.hex(words.get(0)) : null;
      rest = words.size() == 2 ? words.get(1) : "";
    }
    boolean isPath = rest.startsWith("/") || rest.indexOf('\\') >= 0;
    return start == null || end == null || !isPath ? null : of(start, end, null, 0, rest);
  }

  static Mapping of(long start, long end, @Nullable String permissions, long offset, String path) {
    boolean deleted = path.endsWith(DELETED);
    String plain = deleted ? path.substring(0, path.length() - DELETED.length()) : path;
    return new Mapping(start, end, permissions, offset, LogText.unicode(plain.trim()), deleted);
  }
}
