package dev.stackdecoder.report.internal.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The crashing thread at the moment of the fault.
 *
 * @param registers by the report's own names in lower case ({@code rip}, {@code r29}, {@code x29},
 *     {@code fp}), in its order. HotSpot on Linux AArch64 lists neither {@code pc} nor {@code sp}.
 * @param stackBounds the whole of the thread's stack
 */
public record MachineState(
    @Nullable Long pc,
    @Nullable Long sp,
    Map<String, Long> registers,
    @Nullable MemoryDump stack,
    @Nullable MemoryDump instructions,
    @Nullable Range stackBounds) {

  /** Addresses from {@code start} up to, and without, {@code end}. */
  public record Range(long start, long end) {}
}
