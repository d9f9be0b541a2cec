package dev.stackdecoder.core.internal.index;

import dev.stackdecoder.UnreadableFileException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A growing array of bytes and variable-length numbers. */
final class ByteWriter {
  static final int MAX_SIZE = 1 << 30;

  private byte[] bytes = new byte[256];
  private int size;

  int size() {
    return size;
  }

  void u8(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  void unsigned(long value) {
    reserve(10);
    long rest = value;
    while ((rest & ~0x7fL) != 0) {
      bytes[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[size++] = (byte) rest;
  }

  void signed(int value) {
    unsigned(Integer.toUnsignedLong(value << 1 ^ value >> 31));
  }

  void bytes(byte[] more) {
    reserve(more.length);
    System.arraycopy(more, 0, bytes, size, more.length);
    size += more.length;
  }

  void copyTo(ByteBuffer target) {
    target.put(bytes, 0, size);
  }

  private void reserve(int count) {
    if (count > bytes.length - size) {
      long needed = (long) size + count;
      checkSize(needed);
      bytes = Arrays.copyOf(bytes, (int) (needed + needed / 2));
    }
  }

  static void checkSize(long size) {
    if (size > MAX_SIZE) {
      throw new UnreadableFileException("the index", "is over the limit of " + MAX_SIZE + " bytes");
    }
  }
}
