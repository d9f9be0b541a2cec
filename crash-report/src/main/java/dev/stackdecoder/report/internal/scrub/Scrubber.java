package dev.stackdecoder.report.internal.scrub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stackdecoder.report.internal.model.LogText;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Removes environment values, secrets in arguments, user and host names, and the contents of Java
 * strings from a crash log of any system. Frames, file names and addresses stay. Scrubbing twice
 * changes nothing more, and takes time in proportion to the text.
 *
 * <p>It looks only at ASCII, so the text may also be bytes read as ISO-8859-1.
 */
public final class Scrubber {
  /** What stands in place of a value. */
  public static final String REMOVED = "<removed>";

  private static final Pattern JAVA_FRAME =
      Pattern.compile(
          "[^\"=]{0,80}?(?<!\\S)(?:[jJA] {1,4}+(?:\\d|[\\w$.]{1,300}+[(/<])|at [\\w$.]{1,300}+\\()");

  private static final Pattern ERROR_LABEL = Pattern.compile("# +(?:fatal error|Error): ");
  private static final List<String> FREE_TEXT_LABELS =
      List.of("Event: ", "Thread \"", "Caused by: ", "Suppressed: ");

  /** What becomes of registers and stack dumps, which can hold any data of the process. */
  public enum Dumps {
    KEEP,
    DROP
  }

  private final Lines lines;
  private final PrivateWords words = new PrivateWords();

  private Scrubber(String log) {
    // A log copied from a web page has no-break spaces, which would hide every label.
    lines = new Lines(log.indexOf(0xa0) < 0 ? log : log.replace(LogText.NO_BREAK_SPACE, " "));
  }

  /** Scrubs the bytes of a file that is not compressed. UTF-16 comes out as UTF-8. */
  public static byte[] scrub(byte[] log, Dumps dumps) {
    return scrub(LogText.rawOf(log), dumps).getBytes(ISO_8859_1);
  }

  /** Keeps registers and stack dumps. */
  public static String scrub(String log) {
    return scrub(log, Dumps.KEEP);
  }

  public static String scrub(String log, Dumps dumps) {
    return scrub(log, dumps, Map.of());
  }

  /**
   * For a caller inside the process, who knows more than the log shows.
   *
   * @param settings environment variables and properties, whose secrets are removed from messages
   *     and thread names too
   */
  public static String scrub(String log, Dumps dumps, Map<String, String> settings) {
    Scrubber scrubber = new Scrubber(log);
    settings.forEach(scrubber.words::learnSetting);
    return scrubber.run(dumps);
  }

  private String run(Dumps dumps) {
    for (int i = 0; i < lines.count(); i++) {
      if (lines.mayHave(i, Cue.PATH)
          && PrivateWords.mayHaveHome(lines.get(i))
          && !isJavaFrame(lines.get(i))) {
        words.learnUsers(lines.get(i));
      }
    }
    EnvironmentSection.scrub(lines, words);
    ArgumentLines.scrub(lines, words);
    HostLines.scrub(lines, words);
    MemoryContents.scrub(lines);
    if (dumps == Dumps.DROP) {
      MemoryContents.dropDumps(lines);
    }
    for (int i = 0; i < lines.count(); i++) {
      if (!lines.mayHave(i, Cue.PATH) && !lines.mayHave(i, Cue.FREE_TEXT)) {
        continue;
      }
      String clean = withoutPrivateWords(i);
      if (!clean.equals(lines.get(i)) && !isJavaFrame(lines.get(i))) {
        lines.set(i, clean);
      }
    }
    return lines.toString();
  }

  private String withoutPrivateWords(int index) {
    String line = lines.get(index);
    String result =
        lines.mayHave(index, Cue.PATH) ? words.inPaths(Secrets.withoutUrlCredentials(line)) : line;
    boolean suspect =
        lines.mayHave(index, Cue.FREE_TEXT) && (Secrets.mayAssign(result) || words.occurIn(result));
    int free = suspect ? startOfFreeText(result) : -1;
    return free < 0
        ? result
        : result.substring(0, free)
            + words.inFreeText(Secrets.withoutAssignments(result.substring(free)));
  }

  private static int startOfFreeText(String line) {
    int start = line.length();
    int end = -1;
    for (int i = 0; i < FREE_TEXT_LABELS.size() && start > 0; i++) {
      int at = line.indexOf(FREE_TEXT_LABELS.get(i));
      if (at >= 0 && at < start) {
        start = at;
        end = at + FREE_TEXT_LABELS.get(i).length();
      }
    }
    Matcher error = start > 0 && line.indexOf('#') >= 0 ? ERROR_LABEL.matcher(line) : null;
    return error != null && error.find() && error.start() < start ? error.end() : end;
  }

  private static boolean isJavaFrame(String line) {
    return line.indexOf('(') >= 0 && JAVA_FRAME.matcher(line).lookingAt();
  }
}
