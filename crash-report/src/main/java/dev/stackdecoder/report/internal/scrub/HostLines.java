package dev.stackdecoder.report.internal.scrub;

import static dev.stackdecoder.report.internal.scrub.Search.find;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Removes the machine's name, which some builds print before its CPU and in {@code uname}. */
final class HostLines {
  private static final Pattern BEFORE_CPU =
      Pattern.compile("\\bHost: ([\\w.-]{1,255}+), (?!\\d++ cores)");
  private static final Pattern IN_UNAME =
      Pattern.compile("\\buname: ?+\\w{1,30}+ (?!\\d++\\.\\d)([\\w.-]{1,255}+) \\d");

  private HostLines() {}

  static void scrub(Lines lines, PrivateWords words) {
    for (int i = 0; i < lines.count(); i++) {
      if (lines.mayHave(i, Cue.HOST)) {
        String line = without(lines.get(i), "Host: ", BEFORE_CPU, words);
        lines.set(i, without(line, "uname:", IN_UNAME, words));
      }
    }
  }

  private static String without(String line, String label, Pattern name, PrivateWords words) {
    MatchResult host = find(line, label, name);
    if (host == null) {
      return line;
    }
    words.learnName(host.group(1));
    return line.substring(0, host.start(1)) + PrivateWords.HOST + line.substring(host.end(1));
  }
}
