package dev.stackdecoder;

import java.util.Arrays;
import java.util.List;

/**
 * Turns addresses into frames. A decoder is thread-safe. An address that it cannot name gives a
 * frame with a {@linkplain Frame#reason reason}, not an exception.
 */
public interface Decoder {
  /**
   * Looks an address up as given. For a file it is an offset from the load base, as crash logs have
   * it; for a process, the address itself.
   */
  Frame decode(long address);

  /**
   * Decodes the call that returns to this address. The byte before it is looked up, and the frame
   * has the address and offset as given.
   */
  Frame decodeReturnAddress(long address);

  /** Like {@link #decode} for each, in order, but reads debug information once for them all. */
  default List<Frame> decodeAll(long... addresses) {
    return Arrays.stream(addresses).mapToObj(this::decode).toList();
  }
}
