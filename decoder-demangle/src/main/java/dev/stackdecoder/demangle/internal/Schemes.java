package dev.stackdecoder.demangle.internal;

import dev.stackdecoder.demangle.internal.itanium.Itanium;
import dev.stackdecoder.demangle.internal.msvc.Msvc;
import dev.stackdecoder.demangle.internal.rust.Rust;
import dev.stackdecoder.demangle.internal.text.BadName;
import dev.stackdecoder.demangle.internal.text.Demangled;
import org.jspecify.annotations.Nullable;

/** Hands a name to the demangler that its prefix calls for. */
public final class Schemes {
  static final int MAX_NAME_LENGTH = 1 << 16;

  private Schemes() {}

  /** The complete form of a name, or null if it does not parse. */
  public static @Nullable String complete(String symbol) {
    if (isMicrosoft(symbol)) {
      Demangled name = microsoft(symbol, true);
      return name != null && name.end() == symbol.length() ? name.text() : null;
    }
    if (symbol.startsWith("_GLOBAL__I_") || symbol.startsWith("_GLOBAL__D_")) {
      return keyedFunction(symbol);
    }
    String undecorated = withoutX86Decoration(symbol);
    int tail = tailStart(undecorated);
    String name = undecorated.substring(0, tail);
    Demangled demangled = cppOrRust(name, true);
    if (demangled == null) {
      int clone = CloneSuffix.startInPlainName(name);
      String method = JniName.javaMethod(name.substring(0, clone));
      if (method == null) {
        return null;
      }
      demangled = new Demangled(method, clone);
    }
    String clones = CloneSuffix.spell(name, demangled.end());
    return demangled.text() + (clones == null ? "" : " " + clones) + undecorated.substring(tail);
  }

  /** How old GCC names the function that runs a file's static initialisers or destructors. */
  private static String keyedFunction(String symbol) {
    String key = symbol.substring("_GLOBAL__I_".length());
    Demangled name = cppOrRust(key, true);
    return (symbol.startsWith("_GLOBAL__I") ? "global constructors" : "global destructors")
        + " keyed to "
        + (name != null && name.end() == key.length() ? name.text() : key);
  }

  static boolean isMicrosoft(String symbol) {
    return symbol.startsWith("?") || symbol.startsWith(".?");
  }

  /** Demangles the Microsoft name that a text starts with. */
  public static @Nullable Demangled microsoft(String text, boolean complete) {
    try {
      return text.length() > MAX_NAME_LENGTH ? null : Msvc.demangle(text, complete);
    } catch (BadName e) {
      return null;
    }
  }

  /** Demangles an Itanium or Rust name. What follows it is a well-formed suffix. */
  static @Nullable Demangled cppOrRust(String name, boolean complete) {
    // Mach-O adds an underscore, and a block in a C++ function two more.
    int scheme = 0;
    while (scheme < 4 && name.startsWith("_", scheme)) {
      scheme++;
    }
    if (scheme == 0 || scheme == name.length() || name.length() > MAX_NAME_LENGTH) {
      return null;
    }
    try {
      if (name.charAt(scheme) == 'R' && scheme <= 2) {
        return withRustSuffix(name, Rust.v0(name, scheme + 1, complete), complete);
      }
      if (name.charAt(scheme) != 'Z' || (scheme > 2 && !name.contains("_block_invoke"))) {
        return null;
      }
      Demangled rust = name.contains("17h") ? Rust.legacy(name, scheme + 1, complete) : null;
      if (rust != null) {
        return withRustSuffix(name, rust, complete);
      }
      Demangled cpp = Itanium.demangle(name, scheme + 1);
      return CloneSuffix.isWellFormed(name, cpp.end()) ? cpp : null;
    } catch (BadName e) {
      return null;
    }
  }

  /** Anything may follow a Rust name, and c++filt shows none of it. */
  private static Demangled withRustSuffix(String name, Demangled rust, boolean complete) {
    boolean shown = !complete && CloneSuffix.isWellFormed(name, rust.end());
    return shown ? rust : new Demangled(rust.text(), name.length());
  }

  /** Where {@code @plt} or {@code @VERSION} starts, or the name's length. */
  static int tailStart(String name) {
    int at = name.indexOf('@');
    return at > 0 ? at : name.length();
  }

  /** Takes the size of the arguments off {@code _f@8}, {@code @f@8} and {@code f@@8}. */
  public static String withoutX86Decoration(String symbol) {
    int at = symbol.length() - 1;
    while (at > 0 && symbol.charAt(at) >= '0' && symbol.charAt(at) <= '9') {
      at--;
    }
    if (at < 2 || at == symbol.length() - 1 || symbol.charAt(at) != '@' || isMicrosoft(symbol)) {
      return symbol;
    }
    if (symbol.charAt(at - 1) == '@') {
      return symbol.substring(0, at - 1);
    }
    // MinGW exports a __stdcall function without the underscore that it adds.
    boolean prefixed =
        symbol.startsWith("@") || (symbol.startsWith("_") && !symbol.startsWith("_Z"));
    return symbol.substring(prefixed ? 1 : 0, at);
  }
}
