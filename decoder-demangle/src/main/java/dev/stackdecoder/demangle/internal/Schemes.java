package dev.stackdecoder.demangle.internal;

import org.jspecify.annotations.Nullable;

/** Hands a name to the demangler that its prefix calls for. */
public final class Schemes {
  private Schemes() {}

  /** The complete form of a name, or null if it does not parse. */
  public static @Nullable String complete(String name) {
    return JniName.javaMethod(name);
  }
}
