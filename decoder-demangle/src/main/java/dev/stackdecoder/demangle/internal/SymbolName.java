package dev.stackdecoder.demangle.internal;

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
    int clone = CloneSuffix.startInPlainName(symbol);
    String function = symbol.substring(0, clone);
    return new SymbolName(function, CloneSuffix.spell(symbol, clone), JniName.javaMethod(function));
  }
}
