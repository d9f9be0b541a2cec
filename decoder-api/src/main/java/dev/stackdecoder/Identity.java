package dev.stackdecoder;

import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a linker stamped on one build, and on the debug files that belong to it. */
public final class Identity {
  private final String kind;
  private final String hex;

  private Identity(String kind, String hex) {
    this.kind = kind;
    this.hex = hex;
  }

  /**
   * An identity from its hex digits, in either case.
   *
   * @param kind {@code build-id} (ELF), {@code uuid} (Mach-O), {@code pdb} (the GUID as symbol
   *     servers spell it, then the age), or a word of another back end
   * @throws IllegalArgumentException if {@code hex} is empty or holds anything but hex digits
   */
  public static Identity of(String kind, String hex) {
    boolean valid = !hex.isEmpty();
    for (int i = 0; i < hex.length(); i++) {
      valid &= HexFormat.isHexDigit(hex.charAt(i));
    }
    if (!valid) {
      throw new IllegalArgumentException("not hex digits: " + hex);
    }
    return new Identity(kind, hex.toLowerCase(Locale.ROOT));
  }

  /** Which scheme this is. */
  public String kind() {
    return kind;
  }

  /** The value, in lower-case hex digits. */
  public String hex() {
    return hex;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Identity that && kind.equals(that.kind) && hex.equals(that.hex);
  }

  @Override
  public int hashCode() {
    return hex.hashCode();
  }

  @Override
  public String toString() {
    return kind + " " + hex;
  }
}
