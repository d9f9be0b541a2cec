package dev.stackdecoder.report.internal.scrub;

import static dev.stackdecoder.report.internal.scrub.PrivateWords.USER;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Renames home folders, servers of shares, and any other folder that is named after a user. */
final class PrivateFolders {

  private static final int LONGEST_FOLDER = 64;

  private static final List<String> WINDOWS_HOMES =
      List.of("\\Users\\", "\\Documents and Settings\\", "\\DOCUME~1\\");
  private static final String NOT_IN_FOLDER = "\\/:;=\"<>|,";
  private static final String NOT_IN_WORD = " \t\013\f\\/:;\"'<>|,()[]";
  private static final Pattern FILE_NAME =
      Pattern.compile("(?i)\\.(?:so|jar|dll|exe|dylib|jnilib|log|tmp)(?![a-z])");
  private static final Pattern NETWORK_SHARE =
      Pattern.compile("(?<=^|[\\s=;\"])\\\\\\\\[\\w.-]{2,255}+(?=\\\\)");

  private final List<String> users = new ArrayList<>();

  private record Place(int start, int end) {}

  void addUser(String name) {
    if (name.length() <= LONGEST_FOLDER && !isUser(name, 0, name.length())) {
      users.add(name);
    }
  }

  boolean knowUser() {
    return !users.isEmpty();
  }

  /** The users whose home folders a line names. */
  static List<String> owners(String line) {
    return homes(line).stream().map(home -> line.substring(home.start(), home.end())).toList();
  }

  private static List<Place> homes(String line) {
    List<Place> homes = new ArrayList<>();
    if (line.indexOf('/') < 0 && line.indexOf('\\') < 0) {
      return homes;
    }
    for (int at = 0; at < line.length(); at++) {
      int start = afterHomePrefix(line, at);
      int end = start < 0 ? start : endOfUser(line, start);
      if (end > start) {
        String user = line.substring(start, end);
        if (user.indexOf('.') < 0 || !FILE_NAME.matcher(user).find()) {
          homes.add(new Place(start, end));
        }
        at = end - 1;
      }
    }
    return homes;
  }

  private static int afterHomePrefix(String line, int at) {
    char first = line.charAt(at);
    if (first == '/') {
      return Math.max(after("/home/", line, at), after("/Users/", line, at));
    } else if (first == 'h') {
      return after("hsperfdata_", line, at);
    } else if (first == '\\') {
      for (String prefix : WINDOWS_HOMES) {
        if (line.regionMatches(true, at, prefix, 0, prefix.length())) {
          int end = at + prefix.length();
          return line.startsWith("\\", end) ? end + 1 : end;
        }
      }
    }
    return -1;
  }

  private static int after(String prefix, String line, int at) {
    return line.startsWith(prefix, at) ? at + prefix.length() : -1;
  }

  /** A Windows user's name may hold spaces, but then a folder must follow. */
  private static int endOfUser(String line, int start) {
    int limit = Math.min(line.length(), start + LONGEST_FOLDER);
    int end = start;
    while (end < limit
        && NOT_IN_FOLDER.indexOf(line.charAt(end)) < 0
        && !line.startsWith(" -", end)) {
      end++;
    }
    if ((line.startsWith("/", end) || line.startsWith("\\", end)) && line.charAt(end - 1) != ' ') {
      return end;
    }
    end = start;
    while (end < limit && NOT_IN_WORD.indexOf(line.charAt(end)) < 0) {
      end++;
    }
    return end;
  }

  static String withoutHomes(String line) {
    StringBuilder renamed = new StringBuilder();
    int copied = 0;
    for (Place home : homes(line)) {
      renamed.append(line, copied, home.start()).append(USER);
      copied = home.end();
    }
    String result = copied == 0 ? line : renamed.append(line, copied, line.length()).toString();
    return result.contains("\\\\")
        ? NETWORK_SHARE
            .matcher(result)
            .replaceAll(Matcher.quoteReplacement("\\\\" + PrivateWords.HOST))
        : result;
  }

  String withoutUsers(String line) {
    String slashed = line.indexOf('\\') < 0 ? line : line.replace('\\', '/');
    StringBuilder renamed = new StringBuilder(0);
    int copied = 0;
    int start = slashed.indexOf('/') + 1;
    for (int end = slashed.indexOf('/', start); end >= 0; end = slashed.indexOf('/', start)) {
      if (isUser(line, start, end)) {
        renamed.append(line, copied, start).append(USER);
        copied = end;
      }
      start = end + 1;
    }
    return copied == 0 ? line : renamed.append(line, copied, line.length()).toString();
  }

  private boolean isUser(String text, int start, int end) {
    for (String user : users) {
      if (user.length() == end - start && text.regionMatches(true, start, user, 0, end - start)) {
        return true;
      }
    }
    return false;
  }
}
