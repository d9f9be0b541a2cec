package dev.stackdecoder.report.internal.scrub;

import static dev.stackdecoder.report.internal.scrub.Scrubber.REMOVED;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows a secret by its name or its shape. */
final class Secrets {
  private static final Pattern NAME =
      Pattern.compile(
          "(?i)passw|passphrase|secret|token|credential|signature|cookie|bearer|licen[sc]e|private"
              + "|(?:pass|pwd|pw|key|keys|auth|authorization|salt|dsn|jwt)(?![a-z])"
              + "|(?<![a-z])(?:pin|sig|otp|session)(?![a-z])");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?<![\\w.-])([\\w.-]{1,100}+)(?:=|: (?:Bearer |Basic ))");
  private static final Pattern URL_CREDENTIALS =
      Pattern.compile("(?<=://)[^\\s/]{1,1000}(?=@)|(?<=jdbc:oracle:thin:)[^\\s@]{1,200}+(?=@)");
  private static final int SHORTEST_TOKEN = 16;

  private Secrets() {}

  static boolean isSecretName(String name) {
    return NAME.matcher(name).find();
  }

  /** Whether a word holds a long run of letters and digits, as generated keys do. */
  static boolean looksGenerated(String word) {
    int run = 0;
    boolean digit = false;
    boolean letter = false;
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      boolean inRun = Character.isLetterOrDigit(c) || "_-+".indexOf(c) >= 0;
      run = inRun ? run + 1 : 0;
      digit = inRun && (digit || Character.isDigit(c));
      letter = inRun && (letter || Character.isLetter(c));
      if (run >= SHORTEST_TOKEN && digit && letter) {
        return true;
      }
    }
    return false;
  }

  static String withoutUrlCredentials(String text) {
    return text.indexOf('@') < 0 ? text : URL_CREDENTIALS.matcher(text).replaceAll(REMOVED);
  }

  /** Removes the value of each {@code password=...} and the like. */
  static String withoutAssignments(String text) {
    if (text.indexOf('=') < 0 && !text.contains(": B")) {
      return text;
    }
    StringBuilder result = new StringBuilder();
    Matcher assignment = ASSIGNMENT.matcher(text);
    int copied = 0;
    for (int from = 0; assignment.find(from); ) {
      from = assignment.end();
      if (isSecretName(assignment.group(1))) {
        result.append(text, copied, from).append(REMOVED);
        from = endOfValue(text, from);
        copied = from;
      }
    }
    return result.append(text, copied, text.length()).toString();
  }

  private static int endOfValue(String text, int start) {
    if (text.startsWith("\"", start) || text.startsWith("'", start)) {
      int close = text.indexOf(text.charAt(start), start + 1);
      return close < 0 ? text.length() : close + 1;
    }
    int end = start;
    while (end < text.length() && text.charAt(end) > ' ' && ",;&\"".indexOf(text.charAt(end)) < 0) {
      end++;
    }
    return end;
  }
}
