package dev.stackdecoder.internal;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.spi.ByteSource;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Objects;

/** Views of a {@link ByteSource}. Each checks offsets and sizes, which come from the file. */
public final class Bytes {
  /** The largest array that a size from a file may allocate. Larger parts are read in pieces. */
  public static final int MAX_ARRAY =
      (int) Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

  private Bytes() {}

  /** Bytes in memory. */
  public static ByteSource of(String name, byte[] content) {
    return new InMemory(name, content);
  }

  /** A part of a source, such as a section, whose name is added to the source's in messages. */
  public static ByteSource slice(ByteSource whole, String part, long offset, long size) {
    if (!fits(whole, offset, size)) {
      throw new UnreadableFileException(
          whole.name(),
          "truncated or damaged: " + part + " at " + span(offset, size) + " is past the end");
    }
    return new Slice(whole, whole.name() + ": " + part, offset, size);
  }

  /** Reads a part of at most {@link #MAX_ARRAY} bytes. */
  public static byte[] read(ByteSource source, long offset, long size) {
    check(source, offset, size);
    if (size > MAX_ARRAY) {
      throw new UnreadableFileException(
          source.name(), span(offset, size) + " is over the limit of " + MAX_ARRAY + " bytes");
    }
    byte[] content = new byte[(int) size];
    source.read(offset, content, 0, content.length);
    return content;
  }

  /** A copy in memory if the source is small enough, else the source: for many scattered reads. */
  public static ByteSource resident(ByteSource source) {
    return source instanceof InMemory || source.size() > MAX_ARRAY
        ? source
        : of(source.name(), read(source, 0, source.size()));
  }

  /** Whether a source begins with these bytes. */
  public static boolean startsWith(ByteSource source, byte[] magic) {
    return source.size() >= magic.length && Arrays.equals(read(source, 0, magic.length), magic);
  }

  /** Reads a source from start to end. */
  public static InputStream stream(ByteSource source) {
    return new InputStream() {
      private long position;

      @Override
      public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int at, int length) {
        Objects.checkFromIndexSize(at, length, into.length);
        int count = (int) Math.min(length, source.size() - position);
        if (count == 0) {
          return length == 0 ? 0 : -1;
        }
        source.read(position, into, at, count);
        position += count;
        return count;
      }
    };
  }

  /** Whether a source has all of these bytes. */
  public static boolean fits(ByteSource source, long offset, long size) {
    return offset >= 0 && size >= 0 && size <= source.size() - offset;
  }

  /** Refuses a read that does not {@linkplain #fits fit}. */
  public static void check(ByteSource source, long offset, long size) {
    if (!fits(source, offset, size)) {
      throw new UnreadableFileException(
          source.name(), "truncated or damaged: " + span(offset, size) + " is past the end");
    }
  }

  private static String span(long offset, long size) {
    return "offset " + FrameText.hex(offset) + ", size " + FrameText.hex(size) + ",";
  }

  static final class InMemory implements ByteSource {
    private final String name;
    final byte[] content;

    InMemory(String name, byte[] content) {
      this.name = name;
      this.content = content;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public long size() {
      return content.length;
    }

    @Override
    public void read(long offset, byte[] into, int at, int length) {
      check(this, offset, length);
      System.arraycopy(content, (int) offset, into, at, length);
    }
  }

  private record Slice(ByteSource whole, String name, long start, long size) implements ByteSource {
    @Override
    public void read(long offset, byte[] into, int at, int length) {
      check(this, offset, length);
      whole.read(start + offset, into, at, length);
    }
  }
}
