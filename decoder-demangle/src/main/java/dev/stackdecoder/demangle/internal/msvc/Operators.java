package dev.stackdecoder.demangle.internal.msvc;

import dev.stackdecoder.demangle.internal.text.BadName;
import dev.stackdecoder.demangle.internal.text.Input;

/** The codes of operators and of the functions that the compiler makes up. */
final class Operators {
  private Operators() {}

  /** Reads the code after a question mark. */
  static String parse(Input in) {
    if (in.accept("__")) {
      return afterTwoUnderscores(in.next());
    }
    return in.accept('_') ? afterUnderscore(in.next()) : "operator" + plain(in.next());
  }

  private static String plain(char code) {
    return switch (code) {
      case '2' -> " new";
      case '3' -> " delete";
      case '4' -> "=";
      case '5' -> ">>";
      case '6' -> "<<";
      case '7' -> "!";
      case '8' -> "==";
      case '9' -> "!=";
      case 'A' -> "[]";
      case 'B' -> ""; // a conversion, named by its result type
      case 'C' -> "->";
      case 'D' -> "*";
      case 'E' -> "++";
      case 'F' -> "--";
      case 'G' -> "-";
      case 'H' -> "+";
      case 'I' -> "&";
      case 'J' -> "->*";
      case 'K' -> "/";
      case 'L' -> "%";
      case 'M' -> "<";
      case 'N' -> "<=";
      case 'O' -> ">";
      case 'P' -> ">=";
      case 'Q' -> ",";
      case 'R' -> "()";
      case 'S' -> "~";
      case 'T' -> "^";
      case 'U' -> "|";
      case 'V' -> "&&";
      case 'W' -> "||";
      case 'X' -> "*=";
      case 'Y' -> "+=";
      case 'Z' -> "-=";
      default -> throw new BadName();
    };
  }

  private static String afterUnderscore(char code) {
    return switch (code) {
      case '0' -> "operator/=";
      case '1' -> "operator%=";
      case '2' -> "operator>>=";
      case '3' -> "operator<<=";
      case '4' -> "operator&=";
      case '5' -> "operator|=";
      case '6' -> "operator^=";
      case 'D' -> "`vbase dtor'";
      case 'E' -> "`vector deleting dtor'";
      case 'F' -> "`default ctor closure'";
      case 'G' -> "`scalar deleting dtor'";
      case 'H' -> "`vector ctor iterator'";
      case 'I' -> "`vector dtor iterator'";
      case 'J' -> "`vector vbase ctor iterator'";
      case 'K' -> "`virtual displacement map'";
      case 'L' -> "`eh vector ctor iterator'";
      case 'M' -> "`eh vector dtor iterator'";
      case 'N' -> "`eh vector vbase ctor iterator'";
      case 'O' -> "`copy ctor closure'";
      case 'T' -> "`local vftable ctor closure'";
      case 'U' -> "operator new[]";
      case 'V' -> "operator delete[]";
      case 'X' -> "`placement delete closure'";
      case 'Y' -> "`placement delete[] closure'";
      default -> throw new BadName();
    };
  }

  private static String afterTwoUnderscores(char code) {
    return switch (code) {
      case 'A' -> "`managed vector ctor iterator'";
      case 'B' -> "`managed vector dtor iterator'";
      case 'C' -> "`EH vector copy ctor iterator'";
      case 'D' -> "`EH vector vbase copy ctor iterator'";
      case 'G' -> "`vector copy ctor iterator'";
      case 'H' -> "`vector vbase copy constructor iterator'";
      case 'I' -> "`managed vector vbase copy constructor iterator'";
      case 'L' -> "operator co_await";
      case 'M' -> "operator<=>";
      default -> throw new BadName();
    };
  }
}
