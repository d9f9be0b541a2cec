package dev.stackdecoder.hotspot.internal;

import dev.stackdecoder.internal.Memory;

/** Numbers in HotSpot's UNSIGNED5 coding, in which it keeps scopes, lines and fields. */
final class CompressedStream {
  private static final int MAX_BYTES = 5;
  private static final int FIRST_HIGH_BYTE = 192;

  private final Memory memory;
  private final int excess;
  private long position;

  /** From JDK 20 on, the coding avoids the byte 0 by adding 1 to each. */
  CompressedStream(Memory memory, long position, int jdk) {
    this.memory = memory;
    this.position = position;
    this.excess = jdk >= 20 ? 1 : 0;
  }

  int nextByte() throws VmReadException {
    return (int) VmStructs.number(memory, position++, 1);
  }

  int next() throws VmReadException {
    int sum = 0;
    for (int i = 0; i < MAX_BYTES; i++) {
      int digit = nextByte();
      sum += (digit - excess) << (6 * i);
      if (digit < FIRST_HIGH_BYTE) {
        break;
      }
    }
    return sum;
  }

  int nextSigned() throws VmReadException {
    int coded = next();
    return (coded >>> 1) ^ -(coded & 1);
  }
}
