package dev.stackdecoder.core.internal.index;

import dev.stackdecoder.spi.UnitSink.NameKind;

/** A scope's name as one number: its string's number, then two bits for its kind. */
public final class Name {
  public static final int NONE = 0;

  private Name() {}

  static int of(int string, NameKind kind) {
    return string == 0
        ? NONE
        : string << 2 | (kind == NameKind.LINKAGE ? 0 : kind == NameKind.QUALIFIED ? 1 : 2);
  }

  static int string(int name) {
    return name >>> 2;
  }

  public static NameKind kind(int name) {
    return (name & 3) == 0
        ? NameKind.LINKAGE
        : (name & 3) == 1 ? NameKind.QUALIFIED : NameKind.DISPLAY;
  }
}
