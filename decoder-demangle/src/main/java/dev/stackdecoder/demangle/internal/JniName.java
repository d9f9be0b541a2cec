package dev.stackdecoder.demangle.internal;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The names of native methods: "Resolving Native Method Names" in the JNI specification. */
final class JniName {
  private static final String PREFIX = "Java_";

  private JniName() {}

  /** {@code pkg.Class.method}, with parameter types if the name has them; null for other names. */
  static @Nullable String javaMethod(String name) {
    int start = name.startsWith("_") ? 1 : 0;
    if (!name.startsWith(PREFIX, start) || name.length() > Schemes.MAX_NAME_LENGTH) {
      return null;
    }
    start += PREFIX.length();
    int overload = overloadMark(name, start);
    String method = unescape(name, start, overload < 0 ? name.length() : overload);
    if (method == null || !isQualifiedName(method) || method.indexOf('.') < 0) {
      return null;
    }
    if (overload < 0) {
      return method;
    }
    String descriptors = unescape(name, overload + 2, name.length());
    return descriptors == null ? null : withParameters(method, descriptors);
  }

  /** In "__0" and "__1" the second underscore starts an escape, since no descriptor is a digit. */
  private static int overloadMark(String name, int start) {
    int at = name.indexOf("__", start);
    while (at >= 0 && (name.startsWith("0", at + 2) || name.startsWith("1", at + 2))) {
      at = name.indexOf("__", at + 2);
    }
    return at;
  }

  private static @Nullable String unescape(String name, int start, int end) {
    StringBuilder out = new StringBuilder(end - start);
    int at = start;
    while (at < end) {
      char c = name.charAt(at++);
      char escape = at < end ? name.charAt(at) : 0;
      if (c != '_') {
        if (c > 'z' || !Character.isLetterOrDigit(c)) {
          return null;
        }
        out.append(c);
      } else if (escape == '0') {
        if (!isHex(name, at + 1, at + 5)) {
          return null;
        }
        out.append((char) HexFormat.fromHexDigits(name, at + 1, at + 5));
        at += 5;
      } else if (escape >= '1' && escape <= '3') {
        out.append("_;[".charAt(escape - '1'));
        at++;
      } else {
        out.append('.');
      }
    }
    return out.toString();
  }

  private static boolean isHex(String name, int start, int end) {
    for (int at = start; at < end; at++) {
      if (at >= name.length() || !HexFormat.isHexDigit(name.charAt(at))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isQualifiedName(String name) {
    char previous = '.';
    for (int at = 0; at < name.length(); at++) {
      char c = name.charAt(at);
      if (c == ';' || c == '[' || Character.isISOControl(c) || (c == '.' && previous == '.')) {
        return false;
      }
      previous = c;
    }
    return previous != '.';
  }

  private static @Nullable String withParameters(String method, String descriptors) {
    StringBuilder out = new StringBuilder(method).append('(');
    int at = 0;
    while (at < descriptors.length()) {
      int start = at;
      while (at < descriptors.length() - 1 && descriptors.charAt(at) == '[') {
        at++;
      }
      char kind = descriptors.charAt(at);
      int last = kind == 'L' ? descriptors.indexOf(';', at) : at;
      String type = last > at ? descriptors.substring(at + 1, last) : primitive(kind);
      if (type == null || !isQualifiedName(type)) {
        return null;
      }
      out.append(start == 0 ? "" : ", ").append(type).append("[]".repeat(at - start));
      at = last + 1;
    }
    return out.append(')').toString();
  }

  private static @Nullable String primitive(char descriptor) {
    return switch (descriptor) {
      case 'Z' -> "boolean";
      case 'B' -> "byte";
      case 'C' -> "char";
      case 'S' -> "short";
      case 'I' -> "int";
      case 'J' -> "long";
      case 'F' -> "float";
      case 'D' -> "double";
      default -> null;
    };
  }
}
