package dev.stackdecoder.demangle.internal;

import dev.stackdecoder.demangle.internal.text.Demangled;
import org.jspecify.annotations.Nullable;

/**
 * A symbol's name as a frame shows it.
 *
 * @param function demangled, without clone suffix; for Microsoft C++ the qualified name alone
 * @param cloneSuffix such as {@code [clone .isra.0] [clone .cold]}
 * @param javaMethod the method that a JNI function implements
 */
public record SymbolName(
    String function, @Nullable String cloneSuffix, @Nullable String javaMethod) {

  /** Never throws: a name that does not parse is its own {@code function}. */
  public static SymbolName of(String symbol) {
    if (Schemes.isMicrosoft(symbol)) {
      return microsoft(symbol);
    }
    String undecorated = Schemes.withoutX86Decoration(symbol);
    int tail = Schemes.tailStart(undecorated);
    String name = undecorated.substring(0, tail);
    Demangled demangled = Schemes.cppOrRust(name, false);
    int clone = demangled != null ? demangled.end() : CloneSuffix.startInPlainName(name);
    String function = demangled != null ? demangled.text() : name.substring(0, clone);
    return new SymbolName(
        tail == undecorated.length() ? function : function + undecorated.substring(tail),
        CloneSuffix.spell(name, clone),
        javaMethod(function));
  }

  private static SymbolName microsoft(String symbol) {
    Demangled name = Schemes.microsoft(symbol, false);
    String function = name != null && name.end() == symbol.length() ? name.text() : symbol;
    return new SymbolName(function, null, javaMethod(function));
  }

  /** A JNI function that was compiled as C++ has parameters; a lambda in it has more after them. */
  private static @Nullable String javaMethod(String function) {
    if (!function.startsWith("Java_") && !function.startsWith("_Java_")) {
      return null;
    }
    int parameters = function.indexOf('(');
    boolean cpp = parameters > 0 && function.indexOf(')') == function.length() - 1;
    return JniName.javaMethod(cpp ? function.substring(0, parameters) : function);
  }
}
