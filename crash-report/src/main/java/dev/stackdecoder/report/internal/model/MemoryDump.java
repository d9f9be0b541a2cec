package dev.stackdecoder.report.internal.model;

/** Consecutive bytes of the process, in the order in which they lay in memory. */
public final class MemoryDump {
  private final long start;
  private final byte[] bytes;

  public MemoryDump(long start, byte[] bytes) {
    this.start = start;
    this.bytes = bytes.clone();
  }

  public long start() {
    return start;
  }

  public long end() {
    return start + bytes.length;
  }

  public byte[] bytes() {
    return bytes.clone();
  }
}
