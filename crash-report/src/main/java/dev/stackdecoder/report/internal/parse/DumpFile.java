package dev.stackdecoder.report.internal.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.spi.ByteSource;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** A core or a minidump, which holds a process's memory. A compressed one is unpacked first. */
public final class DumpFile implements ByteSource, AutoCloseable {
  private static final int HEAD_BYTES = 18;
  private static final int PEEKED_BYTES = 1 << 20;
  private static final int CHUNK = 64 << 10;
  private static final int DECOMPRESSOR_KIB = 256 << 10;
  private static final long MAX_UNPACKED_BYTES = 256L << 30;
  private static final int ET_CORE = 4;

  /** zstd, xz, LZ4 and gzip. systemd-coredump writes one of the first three. */
  private static final Pattern COMPRESSED = Pattern.compile("28b52ffd|fd377a58|04224d18|1f8b");

  private final String name;
  private final FileChannel channel;
  private final long size;

  private DumpFile(String name, FileChannel channel) throws IOException {
    this.name = name;
    this.channel = channel;
    this.size = channel.size();
  }

  /** Whether a stream starts as a dump does, compressed or not. It is left where it was. */
  public static boolean isAtStart(BufferedInputStream in) throws IOException {
    in.mark(PEEKED_BYTES);
    byte[] head = in.readNBytes(HEAD_BYTES);
    in.reset();
    if (isCompressed(head)) {
      head = in.readNBytes(PEEKED_BYTES);
      in.reset();
    }
    return isStart(head);
  }

  static boolean isStart(byte[] start) {
    if (!isCompressed(start)) {
      return isPlain(start);
    }
    try (InputStream in = decompressed(new ByteArrayInputStream(start))) {
      return isPlain(in.readNBytes(HEAD_BYTES));
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean isPlain(byte[] head) {
    String text = new String(head, 0, Math.min(head.length, HEAD_BYTES), ISO_8859_1);
    return text.startsWith("MDMP\u0093\u00a7")
        || (text.startsWith("\177ELF")
            && text.length() == HEAD_BYTES
            && head[16] + head[17] == ET_CORE);
  }

  private static boolean isCompressed(byte[] head) {
    return COMPRESSED
        .matcher(HexFormat.of().formatHex(head, 0, Math.min(head.length, 4)))
        .lookingAt();
  }

  private static InputStream decompressed(InputStream in) throws IOException {
    String format = CompressorStreamFactory.detect(in);
    return format.equals(CompressorStreamFactory.LZ4_FRAMED)
        ? new Lz4Frames(in)
        : new CompressorStreamFactory(true, DECOMPRESSOR_KIB)
            .createCompressorInputStream(format, in);
  }

  /**
   * Opens the dump at which a stream starts.
   *
   * @param file where the stream comes from, so that it can be read in place; null if it is no file
   */
  public static DumpFile open(String name, BufferedInputStream in, @Nullable Path file)
      throws IOException {
    in.mark(HEAD_BYTES);
    boolean plain = isPlain(in.readNBytes(HEAD_BYTES));
    in.reset();
    if (plain && file != null && Files.isRegularFile(file)) {
      return new DumpFile(name, FileChannel.open(file));
    }
    FileChannel copy =
        FileChannel.open(
            Files.createTempFile("stackdecoder", ".core"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    try {
      Source source = new Source(in);
      unpack(name, plain ? source : decompressed(source), source, copy);
      return new DumpFile(name, copy);
    } catch (IOException | RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  /** Most of a core is zeros, which take no room as holes in the copy. */
  private static void unpack(String name, InputStream in, Source source, FileChannel copy)
      throws IOException {
    byte[] chunk = new byte[CHUNK];
    byte[] zeros = new byte[CHUNK];
    long size = 0;
    for (int count; (count = readSome(in, source, chunk)) > 0; ) {
      if (!Arrays.equals(chunk, 0, count, zeros, 0, count)) {
        Channels.newOutputStream(copy.position(size)).write(chunk, 0, count);
      }
      size += count;
      if (size > MAX_UNPACKED_BYTES) {
        throw new UnreadableFileException(
            name, "unpacks to more than 256 GiB; unpack it yourself, and it is read in place");
      }
    }
    if (copy.size() < size) {
      copy.write(ByteBuffer.allocate(1), size - 1);
    }
  }

  /**
   * A compressed dump that was cut short is read as far as it goes, as a plain one is. After other
   * damage, what was already unpacked may be wrong.
   */
  private static int readSome(InputStream in, Source source, byte[] chunk) throws IOException {
    try {
      return in.readNBytes(chunk, 0, chunk.length);
    } catch (IOException e) {
      if (source.ended) {
        return 0;
      }
      throw new IOException("unpacking it failed: " + e.getMessage(), e);
    }
  }

  /** Notes whether a decompressor asked for more than there is. */
  private static final class Source extends ProxyInputStream {
    boolean ended;

    Source(InputStream in) {
      super(in);
    }

    @Override
    protected void afterRead(int count) {
      ended |= count < 0;
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public synchronized void read(long offset, byte[] into, int at, int length) {
    Bytes.check(this, offset, length);
    try {
      if (Channels.newInputStream(channel.position(offset)).readNBytes(into, at, length) < length) {
        throw new EOFException("it has become shorter");
      }
    } catch (IOException e) {
      throw new UnreadableFileException(name, "cannot be read: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
