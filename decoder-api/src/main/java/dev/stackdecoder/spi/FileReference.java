package dev.stackdecoder.spi;

import dev.stackdecoder.Identity;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Says where another file may be, and how to know it. */
public final class FileReference {
  private final List<String> paths;
  private final @Nullable Identity identity;
  private final OptionalInt crc;

  private FileReference(List<String> paths, @Nullable Identity identity, OptionalInt crc) {
    this.paths = List.copyOf(paths);
    this.identity = identity;
    this.crc = crc;
  }

  /**
   * A file at one of these paths, or with one of their file names in a symbol folder. A relative
   * path starts at the folder of the referring file, and {@code {}} stands for that file's name, as
   * in {@code {}.dSYM}. Paths may be in the style of another operating system.
   */
  public static FileReference to(List<String> paths, @Nullable Identity identity) {
    return new FileReference(paths, identity, OptionalInt.empty());
  }

  /** The same reference, also met by a file whose whole content has this CRC-32. */
  public FileReference withCrc(int value) {
    return new FileReference(paths, identity, OptionalInt.of(value));
  }

  /** Where to look. */
  public List<String> paths() {
    return paths;
  }

  /** The identity that the file has, whatever its name. */
  public @Nullable Identity identity() {
    return identity;
  }

  /** The CRC-32 that the file has. */
  public OptionalInt crc() {
    return crc;
  }
}
