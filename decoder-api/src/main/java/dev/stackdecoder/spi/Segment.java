package dev.stackdecoder.spi;

/** A part of an image that the loader maps. */
public final class Segment {
  private final long address;
  private final long size;
  private final long fileOffset;
  private final long fileSize;
  private final boolean executable;

  private Segment(long address, long size, long fileOffset, long fileSize, boolean executable) {
    this.address = address;
    this.size = size;
    this.fileOffset = fileOffset;
    this.fileSize = fileSize;
    this.executable = executable;
  }

  /** A segment whose first {@code fileSize} bytes come from the file. */
  public static Segment of(
      long address, long size, long fileOffset, long fileSize, boolean executable) {
    return new Segment(address, size, fileOffset, fileSize, executable);
  }

  /** Its virtual address. */
  public long address() {
    return address;
  }

  /** Its size in memory. */
  public long size() {
    return size;
  }

  /** Where its bytes start in the file. */
  public long fileOffset() {
    return fileOffset;
  }

  /** How many bytes the file supplies. */
  public long fileSize() {
    return fileSize;
  }

  /** Whether it holds code. */
  public boolean executable() {
    return executable;
  }

  /** Whether a virtual address lies in it. */
  public boolean contains(long virtualAddress) {
    return Long.compareUnsigned(virtualAddress - address, size) < 0;
  }
}
