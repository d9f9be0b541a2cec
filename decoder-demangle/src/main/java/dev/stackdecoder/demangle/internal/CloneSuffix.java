package dev.stackdecoder.demangle.internal;

import org.jspecify.annotations.Nullable;

/** The dotted suffixes that an optimiser gives to its copies and pieces of a function. */
final class CloneSuffix {
  private static final String[] NUMBERED = {
    ".part.",
    ".isra.",
    ".constprop.",
    ".lto_priv.",
    ".llvm.",
    ".clone.",
    ".__uniq.",
    ".__part.",
    ".specialized.",
    "._omp_fn.",
    "._omp_cpyfn.",
    ".simdclone.",
    ".localalias.",
    ".cold."
  };
  private static final String[] BARE = {".cold", ".localalias", ".cfi", ".cfi_jt"};

  private CloneSuffix() {}

  /**
   * Where the suffix of an unmangled name starts, or its length. Go and Objective-C names have dots
   * of their own, so only suffixes that compilers are known to write count.
   */
  static int startInPlainName(String name) {
    int start = name.indexOf('.', name.lastIndexOf(']') + 1);
    // Go's runtime package is in every Go program; "main.cold" is far more often GCC's.
    if (start <= 0 || name.startsWith("runtime.") || name.lastIndexOf('/', start) >= 0) {
      return name.length();
    }
    for (int at = start; at < name.length(); ) {
      int end = end(name, at);
      if (end < 0 || !isKnown(name, at, end)) {
        return name.length();
      }
      at = end;
    }
    return start;
  }

  static boolean isWellFormed(String name, int start) {
    int at = start;
    while (at >= 0 && at < name.length()) {
      at = end(name, at);
    }
    return at >= 0;
  }

  /** Well-formed suffixes from {@code start} on, as c++filt spells them; null if there are none. */
  static @Nullable String spell(String name, int start) {
    if (start == name.length()) {
      return null;
    }
    StringBuilder out = new StringBuilder();
    for (int at = start; at < name.length(); ) {
      int end = end(name, at);
      out.append(at == start ? "[clone " : " [clone ").append(name, at, end).append(']');
      at = end;
    }
    return out.toString();
  }

  /** The end of one suffix, a dotted word and then any dotted numbers, or -1. */
  private static int end(String name, int start) {
    int at = start + 1;
    while (at < name.length() && isWordPart(name.charAt(at))) {
      at++;
    }
    if (name.charAt(start) != '.' || at == start + 1) {
      return -1;
    }
    while (name.startsWith(".", at) && isDigitAt(name, at + 1)) {
      at++;
      while (isDigitAt(name, at)) {
        at++;
      }
    }
    return at;
  }

  private static boolean isKnown(String name, int start, int end) {
    for (String word : NUMBERED) {
      if (end - start > word.length() && name.startsWith(word, start)) {
        return true;
      }
    }
    for (String word : BARE) {
      if (end - start == word.length() && name.startsWith(word, start)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isWordPart(char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
  }

  private static boolean isDigitAt(String name, int at) {
    return at < name.length() && name.charAt(at) >= '0' && name.charAt(at) <= '9';
  }
}
