package dev.stackdecoder.demangle;

import dev.stackdecoder.demangle.internal.Schemes;

/** Demangles Itanium C++, Microsoft C++, Rust and JNI names. Safe for use by many threads. */
public final class Demangler {
  private Demangler() {}

  /**
   * The complete form of a name, as {@code c++filt} or {@code llvm-undname} prints it; for a JNI
   * function, its Java method. Mach-O's extra underscore is accepted, and a suffix such as {@code
   * @plt} is kept.
   *
   * @return the name itself if it is not mangled, is damaged or is past a limit
   */
  public static String demangle(String name) {
    String complete = Schemes.complete(name);
    return complete != null ? complete : name;
  }

  /** Demangles every mangled word in a text, and leaves the rest as it is. */
  public static String demangleAll(String text) {
    return new TextFilter(text).run();
  }
}
