package dev.stackdecoder.demangle.internal.itanium;

import dev.stackdecoder.demangle.internal.text.BadName;

/** The two-letter codes of C++'s operators. */
final class Operators {
  private Operators() {}

  /** Whether the operator stands before a single operand. */
  static boolean isPrefix(String code) {
    return switch (code) {
      case "ps", "ng", "ad", "de", "co", "nt", "aw", "dl", "da" -> true;
      default -> false;
    };
  }

  static String symbol(String code) {
    return switch (code) {
      case "nw" -> "new";
      case "na" -> "new[]";
      case "dl" -> "delete";
      case "da" -> "delete[]";
      case "aw" -> "co_await";
      case "ps", "pl" -> "+";
      case "ng", "mi" -> "-";
      case "ad", "an" -> "&";
      case "de", "ml" -> "*";
      case "co" -> "~";
      case "dv" -> "/";
      case "rm" -> "%";
      case "or" -> "|";
      case "eo" -> "^";
      case "aS" -> "=";
      case "pL" -> "+=";
      case "mI" -> "-=";
      case "mL" -> "*=";
      case "dV" -> "/=";
      case "rM" -> "%=";
      case "aN" -> "&=";
      case "oR" -> "|=";
      case "eO" -> "^=";
      case "ls" -> "<<";
      case "rs" -> ">>";
      case "lS" -> "<<=";
      case "rS" -> ">>=";
      case "eq" -> "==";
      case "ne" -> "!=";
      case "lt" -> "<";
      case "gt" -> ">";
      case "le" -> "<=";
      case "ge" -> ">=";
      case "ss" -> "<=>";
      case "nt" -> "!";
      case "aa" -> "&&";
      case "oo" -> "||";
      case "pp" -> "++";
      case "mm" -> "--";
      case "cm" -> ",";
      case "pm" -> "->*";
      case "pt" -> "->";
      case "dt" -> ".";
      case "ds" -> ".*";
      case "cl" -> "()";
      case "ix" -> "[]";
      case "qu" -> "?";
      default -> throw new BadName();
    };
  }
}
