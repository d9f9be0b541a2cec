package dev.stackdecoder.core.internal.match;

import java.util.Locale;

/** Which check a file passed, strongest first. */
public enum Match {
  /** It has the identity that came with the report. */
  BUILD_ID,
  /** It has the instructions that the report dumps. */
  CODE_BYTES,
  /** Its sizes, symbols, call instructions or version agree with the report. */
  LAYOUT,
  /** Nothing confirms or contradicts it. */
  NAME_ONLY;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
