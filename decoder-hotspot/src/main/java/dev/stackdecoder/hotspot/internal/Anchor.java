package dev.stackdecoder.hotspot.internal;

import dev.stackdecoder.internal.Memory;

/**
 * HotSpot's {@code JavaFrameAnchor}: the last Java frame of a thread that has left Java code.
 *
 * @param sp 0 if the thread is in Java code now, or has no Java frame
 * @param pc 0 if it is the return address below {@code sp}
 */
public record Anchor(long sp, long fp, long pc) {
  /** Reads a {@code JavaFrameAnchor}. */
  public static Anchor at(VmStructs vm, Memory memory, long address) throws VmReadException {
    return new Anchor(
        VmStructs.number(memory, address + vm.offset("JavaFrameAnchor::_last_Java_sp"), Long.BYTES),
        VmStructs.number(memory, address + vm.offset("JavaFrameAnchor::_last_Java_fp"), Long.BYTES),
        VmStructs.number(
            memory, address + vm.offset("JavaFrameAnchor::_last_Java_pc"), Long.BYTES));
  }
}
