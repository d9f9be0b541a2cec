package dev.stackdecoder.report.internal.scrub;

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
    return new Scrubber(LogText.rawOf(log)).run(dumps).toBytes();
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
    return scrubber.run(dumps).toString();
  }

  private Lines run(Dumps dumps) {
    for (int i = 0; i < lines.count(); i++) {
      if (lines.mayHave(i, Cue.HOME) && !isJavaFrame(lines.get(i))) {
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
      removePrivateWords(i);
    }
    return lines;
  }

  private void removePrivateWords(int index) {
    boolean inUrl = lines.mayHave(index, Cue.URL_CREDENTIALS);
    boolean inHome = lines.mayHave(index, Cue.HOME);
    boolean inPath = words.folders.knowUser() && (inHome || lines.mayHave(index, Cue.SLASH));
    boolean mayAssign = lines.mayHave(index, Cue.ASSIGNMENT);
    boolean inText = lines.mayHave(index, Cue.FREE_TEXT) && (mayAssign || words.knowAny());
    if (inUrl || inHome || inPath || inText) {
      String line = lines.get(index);
      String clean = inUrl ? Secrets.withoutUrlCredentials(line) : line;
      clean = inHome ? PrivateFolders.withoutHomes(clean) : clean;
      clean = inPath ? words.folders.withoutUsers(clean) : clean;
      clean = inText ? inFreeText(clean, mayAssign) : clean;
      if (!clean.equals(line) && !isJavaFrame(line)) {
        lines.set(index, clean);
      }
    }
  }

  private String inFreeText(String line, boolean mayAssign) {
    int free = mayAssign || words.occurIn(line) ? startOfFreeText(line) : -1;
    return free < 0
        ? line
        : line.substring(0, free)
            + words.inFreeText(Secrets.withoutAssignments(line.substring(free)));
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
