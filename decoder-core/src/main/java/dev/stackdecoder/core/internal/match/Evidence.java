package dev.stackdecoder.core.internal.match;

import dev.stackdecoder.Identity;
import dev.stackdecoder.internal.Cpu;
import dev.stackdecoder.internal.Os;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a report says of one module. Any part may be unknown.
 *
 * @param addressing what the addresses in {@code frames} and {@code code} count from
 * @param base where the process had the module
 * @param stackPointers offsets in the module that words of the stack dump point to. Some are stale,
 *     so they are no frames, but most were left by calls in the build that ran.
 * @param imageSize the size of a module that is mapped in one piece, or 0
 * @param vmInfo for the VM's own library, its sentence about its build
 * @param vmVersion for the VM's own library, the build of its JDK
 */
public record Evidence(
    Os os,
    Cpu cpu,
    @Nullable Identity identity,
    Addressing addressing,
    @Nullable Long base,
    List<Site> frames,
    List<Long> stackPointers,
    @Nullable Code code,
    List<Mapped> mappings,
    long imageSize,
    @Nullable String vmInfo,
    @Nullable String vmVersion) {

  public Evidence withCode(@Nullable Code bytes) {
    return new Evidence(
        os,
        cpu,
        identity,
        addressing,
        base,
        frames,
        stackPointers,
        bytes,
        mappings,
        imageSize,
        vmInfo,
        vmVersion);
  }

  /** What an address counts from. */
  public enum Addressing {
    /** The load base. */
    OFFSET,
    /** It is the file's own virtual address. */
    VIRTUAL,
    /** It is the process's address, and the report does not say where the module was loaded. */
    ABSOLUTE
  }

  /**
   * A frame in the module.
   *
   * @param function the name that the runtime printed, if it printed an offset too
   * @param functionStart where that function starts
   */
  public record Site(
      long address, boolean returnAddress, @Nullable String function, long functionStart) {}

  /**
   * Instructions as the process had them, or with {@code data} other bytes that its file must have.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  public record Code(long address, byte[] bytes, boolean data) {}

  /** A mapping of the file, in offsets from the load base. */
  public record Mapped(
      long start, long end, long fileOffset, boolean executable, boolean writable) {}
}
