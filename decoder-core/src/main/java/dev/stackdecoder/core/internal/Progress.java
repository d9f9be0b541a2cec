package dev.stackdecoder.core.internal;

/** Hears how far the reading of a module's debug information has come, from any thread. */
public interface Progress {
  /** Hears nothing. */
  Progress NONE = new Progress() {};

  /** Bytes read so far. The last call for a module has {@code done == total}. */
  default void update(String module, long done, long total) {}
}
