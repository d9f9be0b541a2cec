package dev.stackdecoder.spi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds a function's caller with an image's own tables. Used by one thread at a time.
 *
 * <p>Registers are known by their names in lower case, such as {@code rbp} and {@code x29}, but for
 * {@link #PC} and {@link #SP}. One whose value is unknown is left out.
 */
public interface Unwinder {
  /** The program counter, as the process has it. */
  String PC = "pc";

  /** The stack pointer. */
  String SP = "sp";

  /** Present in a caller's registers if a signal interrupted it, so that its pc follows no call. */
  String INTERRUPTED = "interrupted";

  /**
   * The registers of the caller; null if the tables mark this frame as the outermost.
   *
   * @param address the image's virtual address of the instruction at hand; after a call, of its
   *     last byte
   * @param top whether the thread stopped here, rather than called from here
   */
  @Nullable Map<String, Long> callerOf(
      long address, boolean top, Map<String, Long> registers, Memory memory) throws Stopped;

  /** What is known of the process's memory. */
  interface Memory {
    /** The pointer-sized value at an address; null if it is unknown. */
    @Nullable Long word(long address);
  }

  /** The evidence ends here. The message says why, to follow "unwinding stopped: ". */
  final class Stopped extends Exception {
    /** Takes the reason. */
    public Stopped(String reason) {
      super(reason, null, false, false);
    }
  }
}
