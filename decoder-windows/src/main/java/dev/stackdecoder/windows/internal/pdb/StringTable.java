package dev.stackdecoder.windows.internal.pdb;

import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.spi.ByteSource;

/** The stream {@code /names}, which holds the names of source files. Thread-safe. */
final class StringTable {
  private static final String NAME = "/names";
  private static final int HEADER = 12;

  private final ByteSource stream;

  StringTable(Msf msf) {
    stream = Bytes.resident(msf.stream(streamNumber(msf), NAME));
  }

  String at(long offset) {
    return Cursor.littleEndian(stream).seek(HEADER + offset).string();
  }

  /** The info stream ends with a hash table from the names of streams to their numbers. */
  private static int streamNumber(Msf msf) {
    Cursor in = msf.cursor(PdbImage.INFO_STREAM, "info stream").seek(28);
    Cursor names = in.take(in.u32());
    long firstName = names.position();
    long count = in.u32();
    in.skip(4);
    in.skip(4 * in.u32()); // the bits of the buckets in use
    in.skip(4 * in.u32()); // and of the deleted ones
    for (int left = in.count(count, 8); left > 0; left--) {
      names.seek(firstName + in.u32());
      int number = in.s32();
      if (names.remaining() > NAME.length() && names.string(NAME.length() + 1).equals(NAME)) {
        return number;
      }
    }
    return -1;
  }
}
