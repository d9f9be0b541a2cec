package dev.stackdecoder.service.internal.work;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;

/** The forms in which a log hides its secrets from the scrubber, and so must not be stored. */
final class OpaqueLogs {
  private static final int HEAD = 64;

  /** zip, 7z, rar, xz, zstd, bzip2, and a second layer of gzip. */
  private static final Pattern PACKED =
      Pattern.compile(
          "PK\\x03\\x04|7z\\xbc\\xaf|Rar!\\x1a|\\xfd7zXZ|\\x28\\xb5\\x2f\\xfd|BZh\\d1AY|\\x1f\\x8b");

  private static final Pattern UNMARKED_UTF_16 = Pattern.compile("\\x00?(?:[\\t-~]\\x00){16}");
  private static final Pattern JSON_START = Pattern.compile("(?:\\xef\\xbb\\xbf)?\\s*+[\\[{]");

  /** An application that logs in JSON may have printed a plain report after that. */
  private static final Pattern QUOTED_HEADING =
      Pattern.compile("(?:Environment Variables|VM Arguments):(?:\\\\[rn]|\")");

  private OpaqueLogs() {}

  /** Throws if the log has one of these forms. */
  static void refuse(byte[] log) {
    String head = new String(log, 0, Math.min(log.length, HEAD), ISO_8859_1);
    if (PACKED.matcher(head).lookingAt()) {
      throw new Problem(415, "the log is packed; send its text, plain or in one layer of gzip");
    }
    if (UNMARKED_UTF_16.matcher(head).lookingAt()) {
      throw new Problem(415, "the log is UTF-16 without a byte-order mark; send it as UTF-8");
    }
    if (JSON_START.matcher(head).lookingAt()
        && QUOTED_HEADING.matcher(new String(log, ISO_8859_1)).find()) {
      throw new Problem(415, "the log is wrapped in JSON; extract its text first, with jq -r");
    }
  }
}
