package dev.stackdecoder.hotspot.internal;

/** The VM is not laid out as expected, is damaged, or changed while it was read. */
public final class VmReadException extends Exception {
  /** Takes a clause for the reader, such as "the memory at 0x10 is missing". */
  public VmReadException(String reason) {
    super(reason, null, false, false);
  }

  static void unless(boolean valid, String reason) throws VmReadException {
    if (!valid) {
      throw new VmReadException(reason);
    }
  }
}
