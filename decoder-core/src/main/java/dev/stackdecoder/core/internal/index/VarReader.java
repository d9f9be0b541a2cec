package dev.stackdecoder.core.internal.index;

import java.nio.ByteBuffer;

/** Reads what {@link ByteWriter} wrote. */
final class VarReader {
  private final ByteBuffer bytes;
  int position;

  VarReader(ByteBuffer bytes, int position) {
    this.bytes = bytes;
    this.position = position;
  }

  int nextByte() {
    try {
      return bytes.get(position++) & 0xff;
    } catch (IndexOutOfBoundsException e) {
      throw Index.damaged();
    }
  }

  long next() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = nextByte();
      value |= (long) (next & 0x7f) << shift;
      if (next < 0x80) {
        return value;
      }
    }
  }

  int nextInt() {
    return (int) next();
  }

  int nextSigned() {
    int coded = nextInt();
    return coded >>> 1 ^ -(coded & 1);
  }
}
