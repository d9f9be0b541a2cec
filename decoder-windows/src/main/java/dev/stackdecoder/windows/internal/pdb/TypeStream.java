package dev.stackdecoder.windows.internal.pdb;

import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.internal.IntList;
import dev.stackdecoder.spi.ByteSource;
import org.jspecify.annotations.Nullable;

/** The numbered records of the type stream or the id stream, found as far as they are asked for. */
final class TypeStream {
  private final ByteSource stream;
  private final IntList offsets = new IntList();
  private @Nullable Cursor scan;
  private long firstIndex;
  private long endIndex;

  TypeStream(ByteSource stream) {
    this.stream = stream;
  }

  /** A record from its kind on; null if there is none of this index. */
  @Nullable Cursor record(long index) {
    long offset = offsetOf(index);
    if (offset < 0) {
      return null;
    }
    Cursor in = Cursor.littleEndian(stream).seek(offset);
    return in.take(in.u16());
  }

  private synchronized long offsetOf(long index) {
    if (stream.size() == 0) {
      return -1;
    }
    if (scan == null) {
      Cursor header = Cursor.littleEndian(stream);
      long headerSize = header.skip(4).u32();
      firstIndex = header.u32();
      endIndex = header.u32();
      scan = header.seek(headerSize);
    }
    if (index < firstIndex || index >= endIndex) {
      return -1;
    }
    while (offsets.size() <= index - firstIndex) {
      long offset = scan.position();
      int length = scan.u16();
      if (length < 2 || length > scan.remaining()) {
        throw scan.seek(offset).damaged("a record of " + length + " bytes");
      }
      scan.skip(length);
      offsets.add((int) offset);
    }
    return Integer.toUnsignedLong(offsets.get((int) (index - firstIndex)));
  }
}
