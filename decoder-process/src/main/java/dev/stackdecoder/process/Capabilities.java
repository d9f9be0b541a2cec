package dev.stackdecoder.process;

import dev.stackdecoder.process.internal.FoundCapabilities;

/** What a {@link ProcessDecoder} can tell of its process. */
public sealed interface Capabilities permits FoundCapabilities {
  /** Whether the JVM's own library has names for the functions that it does not export. */
  boolean privateSymbols();

  /** Whether it has source lines too. Other libraries have them if they have debug information. */
  boolean lines();

  /** Whether addresses in JIT code get their Java method. */
  boolean jitNames();

  /** Whether the calling thread's native stack can be captured. */
  boolean nativeStacks();
}
