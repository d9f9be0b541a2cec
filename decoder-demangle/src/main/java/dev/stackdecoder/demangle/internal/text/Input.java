package dev.stackdecoder.demangle.internal.text;

/** A cursor over a mangled name. Looking past the end gives NUL; reading past it is refused. */
public final class Input {
  private final String text;
  private final char[] chars;
  private int position;

  public Input(String text, int position) {
    this.text = text;
    this.chars = text.toCharArray();
    this.position = position;
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  public static boolean isLower(char c) {
    return c >= 'a' && c <= 'z';
  }

  public static boolean isUpper(char c) {
    return c >= 'A' && c <= 'Z';
  }

  public int position() {
    return position;
  }

  public void seek(int target) {
    position = target;
  }

  public boolean atEnd() {
    return position >= chars.length;
  }

  public char peek() {
    return position < chars.length ? chars[position] : 0;
  }

  public char peek(int ahead) {
    return position + ahead < chars.length ? chars[position + ahead] : 0;
  }

  public char next() {
    if (position >= chars.length) {
      throw new BadName();
    }
    return chars[position++];
  }

  public boolean accept(char c) {
    if (position < chars.length && chars[position] == c) {
      position++;
      return true;
    }
    return false;
  }

  public boolean accept(String word) {
    if (text.startsWith(word, position)) {
      position += word.length();
      return true;
    }
    return false;
  }

  public void expect(char c) {
    if (next() != c) {
      throw new BadName();
    }
  }

  /** One or more decimal digits. */
  public int decimal() {
    if (!isDigit(peek())) {
      throw new BadName();
    }
    int value = 0;
    while (position < chars.length && isDigit(chars[position])) {
      if (value >= 100_000_000) {
        throw new BadName();
      }
      value = value * 10 + (chars[position++] - '0');
    }
    return value;
  }

  /** The text that takes this many bytes in UTF-8, which is how compilers count. */
  public String take(int bytes) {
    int start = position;
    int end = start;
    int left = bytes;
    while (left > 0 && end < chars.length) {
      char c = chars[end++];
      left -= c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
    }
    if (left != 0) {
      throw new BadName();
    }
    position = end;
    return text.substring(start, end);
  }

  /** The text before the next terminator, which is skipped. */
  public String until(char terminator) {
    int end = text.indexOf(terminator, position);
    if (end < 0) {
      throw new BadName();
    }
    String taken = text.substring(position, end);
    position = end + 1;
    return taken;
  }

  public String since(int start) {
    return text.substring(start, position);
  }
}
