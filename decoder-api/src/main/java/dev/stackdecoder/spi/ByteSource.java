package dev.stackdecoder.spi;

/** Bytes that several threads can read at any offset: a file, or a part of one. */
public interface ByteSource {
  /** What error messages call these bytes. */
  String name();

  /** How many there are. */
  long size();

  /**
   * Reads exactly {@code length} bytes.
   *
   * @throws dev.stackdecoder.UnreadableFileException if they are not all there
   */
  void read(long offset, byte[] into, int at, int length);
}
