package dev.stackdecoder.demangle.internal.msvc;

import dev.stackdecoder.demangle.internal.text.BadName;
import dev.stackdecoder.demangle.internal.text.Input;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** The symbol of a string constant, which holds its size, a checksum and its first bytes. */
final class StringLiteral {
  private static final String PUNCTUATION = ",/\\:. \n\t'-";
  private static final String CONTROLS = "\0\007\b\f\n\r\t\013'\"\\";
  private static final String CONTROL_LETTERS = "0abfnrtv'\"\\";

  private StringLiteral() {}

  static String parse(Input in, NameParser numbers) {
    in.expect('@');
    in.expect('_');
    boolean wide = in.next() == '1';
    long size = numbers.number();
    in.until('@');
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    while (!in.accept('@')) {
      kept.write(in.accept('?') ? escapedByte(in, numbers) : in.next());
    }
    byte[] bytes = kept.toByteArray();
    boolean whole = bytes.length >= size;
    int width = wide ? 2 : width(bytes, size);
    StringBuilder text = new StringBuilder(wide ? "L" : width == 2 ? "u" : width == 4 ? "U" : "");
    text.append('"');
    for (int at = 0; at + width <= bytes.length - (whole ? width : 0); at += width) {
      int unit = 0;
      for (int i = 0; i < width; i++) {
        // Only wchar_t is written with its high byte first.
        unit = unit << 8 | (bytes[at + (wide ? i : width - 1 - i)] & 0xff);
      }
      text.append(spelled(unit));
    }
    return text.append(whole ? "\"" : "\"...").toString();
  }

  private static int escapedByte(Input in, NameParser numbers) {
    char c = in.next();
    if (c == '$') {
      return numbers.nibble() << 4 | numbers.nibble();
    }
    if (Input.isDigit(c)) {
      return PUNCTUATION.charAt(c - '0');
    }
    if (!Input.isLower(c) && !Input.isUpper(c)) {
      throw new BadName();
    }
    return c + 0x80;
  }

  /** The name does not tell char from char16_t and char32_t; the zero bytes do. */
  private static int width(byte[] bytes, long size) {
    if (size % 2 != 0) {
      return 1;
    }
    int zeros = 0;
    int trailingZeros = 0;
    for (byte b : bytes) {
      zeros += b == 0 ? 1 : 0;
      trailingZeros = b == 0 ? trailingZeros + 1 : 0;
    }
    if (bytes.length >= size) {
      return trailingZeros >= 4 && size % 4 == 0 ? 4 : trailingZeros >= 2 ? 2 : 1;
    }
    return zeros >= 2 * bytes.length / 3 && size % 4 == 0 ? 4 : zeros >= bytes.length / 3 ? 2 : 1;
  }

  private static String spelled(int unit) {
    int control = unit >= 0 && unit < 0x80 ? CONTROLS.indexOf(unit) : -1;
    if (control >= 0) {
      return "\\" + CONTROL_LETTERS.charAt(control);
    }
    if (unit >= ' ' && unit <= '~') {
      return Character.toString(unit);
    }
    int digits = 8 - Integer.numberOfLeadingZeros(unit) / 8 * 2;
    return "\\x" + HexFormat.of().withUpperCase().toHexDigits(unit, digits);
  }
}
