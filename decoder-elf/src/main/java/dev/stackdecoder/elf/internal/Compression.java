package dev.stackdecoder.elf.internal;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.spi.ByteSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.util.zip.Adler32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** The ways in which ELF sections are compressed. */
enum Compression {
  ZLIB,
  ZSTD;

  /** A little over what deflate can reach. */
  private static final int MAX_RATIO = 1100;

  private static final int ZLIB_MAGIC = 0x5a4c4942;
  private static final int XZ_MEMORY_KIB = 128 << 10;

  /** A section's inflated content, or null if it is not compressed. */
  static @Nullable InflatedSection inflated(ElfFile file, Section section) {
    ByteSource content = file.content(section);
    if ((section.flags() & Section.COMPRESSED) != 0) {
      Cursor header = new Cursor(content, file.order);
      int type = header.s32();
      if (type != 1 && type != 2) {
        throw header.damaged("unknown compression " + type);
      }
      long size = file.word(header.seek(file.wordSize));
      return (type == 1 ? ZLIB : ZSTD).after(header.skip(file.wordSize), content, size);
    }
    if (section.name().startsWith(".zdebug")) {
      Cursor header = new Cursor(content, ByteOrder.BIG_ENDIAN);
      if (header.s32() == ZLIB_MAGIC) {
        long size = header.u64();
        return ZLIB.after(header, content, size);
      }
    }
    return null;
  }

  private InflatedSection after(Cursor header, ByteSource content, long size) {
    if (size < 0 || size > (1 << 20) + MAX_RATIO * content.size()) {
      throw header.damaged("it claims to inflate to over " + MAX_RATIO + " times its size");
    }
    return new InflatedSection(
        content.name(),
        size,
        this,
        Bytes.slice(content, "data", header.position(), header.remaining()));
  }

  InputStream open(ByteSource compressed) throws IOException {
    return this == ZLIB ? new Zlib(Bytes.stream(compressed)) : Zstd.open(compressed);
  }

  /** The ELF file inside {@code .gnu_debugdata}. */
  static ByteSource miniDebugInfo(ByteSource section) {
    return Xz.inflate(section);
  }

  /** Checks the zlib wrapper itself, since the JDK's Adler-32 is far faster than zlib's. */
  private static final class Zlib extends InflaterInputStream {
    private static final int DEFLATE = 8;

    private final Adler32 checksum = new Adler32();
    private boolean verified;

    Zlib(InputStream compressed) throws IOException {
      super(afterHeader(compressed), new Inflater(true), 128 << 10);
    }

    private static InputStream afterHeader(InputStream compressed) throws IOException {
      int header = compressed.read() << 8 | compressed.read();
      if ((header >> 8 & 0xf) != DEFLATE || header % 31 != 0) {
        throw new IOException("it has no zlib header");
      }
      return compressed;
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
      int count = super.read(into, at, length);
      if (count > 0) {
        checksum.update(into, at, count);
      } else if (count < 0 && !verified) {
        verified = true;
        int recorded = 0;
        for (int i = 0, left = inf.getRemaining(); i < Integer.BYTES; i++) {
          recorded = recorded << 8 | (i < left ? buf[len - left + i] & 0xff : in.read());
        }
        if (recorded != (int) checksum.getValue()) {
          throw new IOException("its checksum is wrong");
        }
      }
      return count;
    }

    @Override
    public void close() {
      inf.end();
    }
  }

  /** Classes of their own, so that the libraries are loaded only for files that need them. */
  private static final class Zstd {
    static InputStream open(ByteSource compressed) throws IOException {
      try {
        return new ZstdInputStreamNoFinalizer(Bytes.stream(compressed));
      } catch (LinkageError e) {
        throw new IOException("the zstd library cannot be loaded: " + e.getMessage(), e);
      }
    }
  }

  private static final class Xz {
    static ByteSource inflate(ByteSource section) {
      try (InputStream in = new XZInputStream(Bytes.stream(section), XZ_MEMORY_KIB)) {
        byte[] content = in.readNBytes(Bytes.MAX_ARRAY);
        if (in.read() >= 0) {
          throw new IOException("it inflates to over the limit of " + Bytes.MAX_ARRAY + " bytes");
        }
        return Bytes.of(section.name(), content);
      } catch (IOException e) {
        throw new UnreadableFileException(
            section.name(), "cannot be inflated: " + e.getMessage(), e);
      }
    }
  }
}
