package dev.stackdecoder.demangle.internal.rust;

import dev.stackdecoder.demangle.internal.text.Demangled;
import dev.stackdecoder.demangle.internal.text.Input;
import dev.stackdecoder.demangle.internal.text.Output;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A C++ nested name whose last part is a hash, and whose other parts escape their punctuation. */
final class LegacyName {
  private static final String HASH_MARK = "17h";
  private static final int HASH_DIGITS = 16;

  private LegacyName() {}

  static @Nullable Demangled demangle(String symbol, int start, boolean complete) {
    int hash = hashPosition(symbol);
    if (hash <= start + 1 || symbol.charAt(start) != 'N') {
      return null;
    }
    Input in = new Input(symbol, start + 1);
    Output out = new Output();
    while (in.position() < hash && Input.isDigit(in.peek())) {
      unescape(in.take(in.decimal()), out.add(out.length() > 0 ? "::" : ""));
    }
    if (in.position() != hash) {
      return null;
    }
    String digits = in.take(in.decimal());
    if (complete) {
      out.add("::").add(digits);
    }
    return new Demangled(out.toString(), in.position() + 1);
  }

  private static int hashPosition(String symbol) {
    for (int at = symbol.indexOf(HASH_MARK); at >= 0; at = symbol.indexOf(HASH_MARK, at + 1)) {
      int digits = at + HASH_MARK.length();
      int end = digits + HASH_DIGITS;
      if (symbol.startsWith("E", end)
          && (end + 1 == symbol.length() || symbol.charAt(end + 1) == '.')
          && isHex(symbol, digits, end)) {
        return at;
      }
    }
    return -1;
  }

  private static void unescape(String part, Output out) {
    int at = part.startsWith("_$") ? 1 : 0;
    while (at < part.length()) {
      char c = part.charAt(at);
      int close = c == '$' ? part.indexOf('$', at + 1) : -1;
      String escaped = close < 0 ? null : escape(part.substring(at + 1, close));
      if (escaped != null) {
        out.add(escaped);
        at = close + 1;
      } else if (c == '.' && part.startsWith("..", at)) {
        out.add("::");
        at += 2;
      } else {
        out.add(c);
        at++;
      }
    }
  }

  private static @Nullable String escape(String code) {
    return switch (code) {
      case "SP" -> "@";
      case "BP" -> "*";
      case "RF" -> "&";
      case "LT" -> "<";
      case "GT" -> ">";
      case "LP" -> "(";
      case "RP" -> ")";
      case "C" -> ",";
      default -> {
        if (!code.startsWith("u") || code.length() > 7 || !isHex(code, 1, code.length())) {
          yield null;
        }
        int point = HexFormat.fromHexDigits(code, 1, code.length());
        yield Punycode.isPrintable(point) ? Character.toString(point) : null;
      }
    };
  }

  private static boolean isHex(String text, int start, int end) {
    for (int at = start; at < end; at++) {
      if (!HexFormat.isHexDigit(text.charAt(at))) {
        return false;
      }
    }
    return true;
  }
}
