package dev.stackdecoder.dwarf.internal;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.spi.ByteSource;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** A {@code zdebug} section, as Go writes it in PE and Mach-O. Inflated whole when first read. */
public final class ZdebugSection implements ByteSource {
  private static final byte[] MAGIC = {'Z', 'L', 'I', 'B'};

  private final ByteSource compressed;
  private final long size;
  private @Nullable ByteSource inflated;
  private @Nullable UnreadableFileException failure;

  private ZdebugSection(ByteSource section) {
    Cursor header = new Cursor(section, ByteOrder.BIG_ENDIAN).skip(MAGIC.length);
    size = header.u64();
    if (size < 0 || size > Bytes.MAX_ARRAY) {
      throw header.damaged("it inflates to over the limit of " + Bytes.MAX_ARRAY + " bytes");
    }
    compressed = Bytes.slice(section, "data", header.position(), header.remaining());
  }

  /** The content of a section, which is stored as it is where compression would not pay. */
  public static ByteSource contentOf(ByteSource section) {
    return Bytes.startsWith(section, MAGIC) ? new ZdebugSection(section) : section;
  }

  @Override
  public String name() {
    return compressed.name();
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void read(long offset, byte[] into, int at, int length) {
    inflated().read(offset, into, at, length);
  }

  private synchronized ByteSource inflated() {
    if (failure != null) {
      throw failure;
    }
    if (inflated == null) {
      try (InputStream in = new InflaterInputStream(Bytes.stream(compressed))) {
        byte[] content = in.readNBytes((int) size);
        if (content.length < size || in.read() >= 0) {
          throw new EOFException("its size is not what its header says");
        }
        inflated = Bytes.of(name(), content);
      } catch (IOException e) {
        failure = new UnreadableFileException(name(), "cannot be inflated: " + e.getMessage(), e);
        throw failure;
      }
    }
    return inflated;
  }
}
