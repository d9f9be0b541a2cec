package dev.stackdecoder.report.internal.scrub;

import static dev.stackdecoder.report.internal.scrub.Scrubber.REMOVED;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Knows a secret by its name or its shape. */
final class Secrets {
  private static final Pattern NAME =
      Pattern.compile(
          "(?i)passw|passphrase|secret|token|credential|signature|cookie|bearer|licen[sc]e|private"
              + "|(?:pass|pwd|pw|key|keys|auth|authorization|salt|dsn|jwt)(?![a-z])"
              + "|(?<![a-z])(?:pin|sig|otp|session)(?![a-z])");
  private static final List<String> ASSIGNS = List.of("=", ": Bearer ", ": Basic ");
  private static final int LONGEST_NAME = 100;
  private static final Pattern URL_CREDENTIALS =
      Pattern.compile("(?<=://)[^\\s/]{1,1000}(?=@)|(?<=jdbc:oracle:thin:)[^\\s@]{1,200}+(?=@)");
  private static final int SHORTEST_TOKEN = 16;

  /** The same few names fill every log, and the pattern is slow. */
  private static final Map<String, Boolean> KNOWN_NAMES = new ConcurrentHashMap<>();

  private static final int MOST_KNOWN_NAMES = 2000;

  private Secrets() {}

  static boolean isSecretName(String name) {
    Boolean known = KNOWN_NAMES.get(name);
    if (known == null) {
      known = NAME.matcher(name).find();
      if (KNOWN_NAMES.size() < MOST_KNOWN_NAMES && name.length() <= LONGEST_NAME) {
        KNOWN_NAMES.put(name, known);
      }
    }
    return known;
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
    boolean possible = text.indexOf('@') >= 0 && (text.contains("://") || text.contains("jdbc:"));
    return possible ? URL_CREDENTIALS.matcher(text).replaceAll(REMOVED) : text;
  }

  /** Removes the value of each {@code password=...} and the like. */
  static String withoutAssignments(String text) {
    StringBuilder result = new StringBuilder(0);
    int copied = 0;
    int equals = -1;
    int scheme = -1;
    for (int at = 0; at < text.length(); at = Math.max(at + 1, copied)) {
      equals = equals < at ? Search.next(text, "=", at) : equals;
      scheme = scheme < at ? Search.next(text, ": B", at) : scheme;
      at = Math.min(equals, scheme);
      int value = startOfValue(text, at);
      if (value >= 0 && endsInSecretName(text, copied, at)) {
        result.append(text, copied, value).append(REMOVED);
        copied = endOfValue(text, value);
      }
    }
    return copied == 0 ? text : result.append(text, copied, text.length()).toString();
  }

  private static boolean endsInSecretName(String text, int start, int end) {
    int name = end;
    while (name > start && isOfName(text.charAt(name - 1))) {
      name--;
    }
    return name < end && end - name <= LONGEST_NAME && isSecretName(text.substring(name, end));
  }

  private static boolean isOfName(char c) {
    return (c < 128 && Character.isLetterOrDigit(c)) || c == '_' || c == '.' || c == '-';
  }

  private static int startOfValue(String text, int afterName) {
    for (String assigns : ASSIGNS) {
      if (text.startsWith(assigns, afterName)) {
        return afterName + assigns.length();
      }
    }
    return -1;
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
