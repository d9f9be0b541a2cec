package dev.stackdecoder.service.internal.http;

import java.util.regex.Pattern;

/** Mozilla's servers leave out the return type that a demangled C++ template starts with. */
final class ReturnTypes {
  private static final String OPERATOR = "operator";
  private static final String ANONYMOUS = "(anonymous namespace)";
  private static final Pattern NO_TYPE = Pattern.compile(" (to|for) |`");

  private ReturnTypes() {}

  /** A name that this does not understand stays as it is. */
  static String without(String function) {
    int start = 0;
    int depth = 0;
    for (int i = 0; i < function.length(); i++) {
      char c = function.charAt(i);
      if (depth == 0 && endsTheName(function, i)) {
        boolean mayBeTemplate = c != '(' || function.startsWith(">", i - 1);
        return mayBeTemplate && !NO_TYPE.matcher(function).region(0, start).find()
            ? function.substring(start)
            : function;
      }
      if ("<([{".indexOf(c) >= 0) {
        depth++;
      } else if (">)]}".indexOf(c) >= 0 && !function.startsWith("->", i - 1)) {
        depth--;
      } else if (c == ' ' && depth == 0) {
        start = i + 1;
      }
    }
    return function;
  }

  private static boolean endsTheName(String function, int at) {
    if (function.charAt(at) == '(') {
      return !function.startsWith(ANONYMOUS, at) && !function.startsWith(" ", at - 1);
    }
    int after = at + OPERATOR.length();
    return function.startsWith(OPERATOR, at)
        && (at == 0 || !Character.isJavaIdentifierPart(function.charAt(at - 1)))
        && after < function.length()
        && !Character.isJavaIdentifierPart(function.charAt(after));
  }
}
