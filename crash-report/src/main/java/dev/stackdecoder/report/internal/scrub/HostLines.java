package dev.stackdecoder.report.internal.scrub;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes the machine's name, which some builds print before its CPU and in {@code uname}. */
final class HostLines {

  private static final List<Pattern> HOST_NAME =
      List.of(
          Pattern.compile("\\bHost: ([\\w.-]{1,255}+), (?!\\d++ cores)"),
          Pattern.compile("\\buname: ?+\\w{1,30}+ (?!\\d++\\.\\d)([\\w.-]{1,255}+) \\d"));

  private HostLines() {}

  static void scrub(Lines lines, PrivateWords words) {
    for (int i = 0; i < lines.count(); i++) {
      if (!lines.has(i, Cue.HOST)) {
        continue;
      }
      String line = lines.get(i);
      for (Pattern pattern : HOST_NAME) {
        Matcher host = pattern.matcher(line);
        if (host.find()) {
          words.learnName(host.group(1));
          line = line.substring(0, host.start(1)) + PrivateWords.HOST + line.substring(host.end(1));
        }
      }
      lines.set(i, line);
    }
  }
}
