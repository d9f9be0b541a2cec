package dev.stackdecoder.demangle.internal.text;

/** Demangled text of bounded length. */
public final class Output {
  private static final int MAX_LENGTH = 1 << 18;

  private final StringBuilder text = new StringBuilder(128);

  public Output add(String piece) {
    if (piece.length() > MAX_LENGTH - text.length()) {
      throw new BadName();
    }
    text.append(piece);
    return this;
  }

  public Output add(char c) {
    if (text.length() >= MAX_LENGTH) {
      throw new BadName();
    }
    text.append(c);
    return this;
  }

  public int length() {
    return text.length();
  }

  public char last() {
    return text.length() == 0 ? 0 : text.charAt(text.length() - 1);
  }

  public void truncate(int length) {
    text.setLength(length);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
