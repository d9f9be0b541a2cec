package dev.stackdecoder.hotspot.internal;

import dev.stackdecoder.internal.Cpu;
import dev.stackdecoder.internal.Memory;
import dev.stackdecoder.internal.Os;
import java.util.List;
import java.util.Map;

/** One VM. It keeps what it has read of classes, and is used by one thread at a time. */
public final class HotSpot {
  /** Stands where a stack has frames that could not be read. */
  public static final VmFrame.Stub FRAMES_MISSING = new VmFrame.Stub("~FramesMissing");

  /** Why those frames are missing, or why a walk could not start. */
  public static final String IN_BETWEEN = "it was just entering or leaving a method";

  final VmStructs vm;
  final Os os;
  final Cpu cpu;
  final int jdk;
  final CodeCache code;
  final Metadata metadata;
  private final JavaThreads threads;

  public HotSpot(VmStructs vm, Os os, Cpu cpu) throws VmReadException {
    VmReadException.unless(
        cpu == Cpu.X86_64 || cpu == Cpu.AARCH64, "only x86-64 and AArch64 are read");
    this.vm = vm;
    this.os = os;
    this.cpu = cpu;
    // JDK 8's VM has a version of its own, 25.
    jdk = vm.has("CodeCache::_heaps") ? (int) vm.get("Abstract_VM_Version::_vm_major_version") : 8;
    code = new CodeCache(vm);
    metadata = new Metadata(vm, jdk);
    threads = new JavaThreads(this);
  }

  public VmFacts facts() {
    return VmFacts.of(vm);
  }

  /** The Java threads as the memory has them now. Their names take several reads each. */
  public List<JavaThread> threads(boolean withNames) throws VmReadException {
    return threads.list(withNames);
  }

  public boolean isGeneratedCode(long pc) {
    try {
      return code.contains(pc);
    } catch (VmReadException e) {
      return false;
    }
  }

  /** The Java frames from where a thread left Java code. */
  public JavaRun walk(Anchor anchor, Memory stack) {
    return walk(anchor, new FrameWalk(this, stack, true));
  }

  /** Like {@link #walk(Anchor, Memory)}, but only finds the native code under the Java frames. */
  public JavaRun stepOver(Anchor anchor, Memory stack) {
    return walk(anchor, new FrameWalk(this, stack, false));
  }

  private static JavaRun walk(Anchor anchor, FrameWalk walk) {
    try {
      long pc = anchor.pc() != 0 ? anchor.pc() : walk.returnAddress(anchor.sp() - FrameWalk.WORD);
      return walk.from(pc, anchor.sp(), anchor.fp(), true);
    } catch (VmReadException e) {
      return JavaRun.cut(List.of(), e);
    }
  }

  /**
   * The Java frames of a thread that is in generated code.
   *
   * @param interrupted whether it stopped there, rather than called native code from there
   */
  public JavaRun walk(Map<String, Long> registers, boolean interrupted, Memory stack) {
    TopFrame top = new TopFrame(this, new FrameWalk(this, stack, true), registers);
    return interrupted ? top.interrupted() : top.calling();
  }

  CompiledMethod compiled(CodeCache.Blob blob) {
    return new CompiledMethod(vm, metadata, jdk, blob);
  }

  String framePointer() {
    return cpu == Cpu.AARCH64 ? "x29" : "rbp";
  }

  /** An address without the bits with which AArch64 signs it. */
  long stripPointerAuthentication(long address) {
    return cpu == Cpu.AARCH64 ? address << 16 >>> 16 : address;
  }
}
