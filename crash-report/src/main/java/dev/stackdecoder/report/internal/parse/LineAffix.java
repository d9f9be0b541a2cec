package dev.stackdecoder.report.internal.parse;

/**
 * What a logger put before or after each line, such as a timestamp or a closing quote. It is learnt
 * from one example: any number stands for any other, and any run of spaces for any other.
 */
record LineAffix(String example) {
  /** How many characters at the end of a line have this shape; 0 if it does not end so. */
  int lengthAtEnd(String line) {
    return new LineAffix(reversed(example)).lengthAtStart(reversed(line));
  }

  private static String reversed(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  /** How many characters at the start of a line have this shape; 0 if it does not start so. */
  int lengthAtStart(String line) {
    int at = 0;
    int i = 0;
    while (i < example.length()) {
      char wanted = example.charAt(i);
      if (wanted <= ' ') {
        at = skipSpace(line, at);
        i++;
      } else if (isDigit(wanted)) {
        int start = skipSpace(line, at);
        at = skipDigits(line, start);
        if (at == start) {
          return 0;
        }
        i = skipDigits(example, i);
      } else if (at < line.length() && line.charAt(at) == wanted) {
        at++;
        i++;
      } else {
        return 0;
      }
    }
    return at;
  }

  private static int skipSpace(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) <= ' ') {
      at++;
    }
    return at;
  }

  private static int skipDigits(String text, int from) {
    int at = from;
    while (at < text.length() && isDigit(text.charAt(at))) {
      at++;
    }
    return at;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
