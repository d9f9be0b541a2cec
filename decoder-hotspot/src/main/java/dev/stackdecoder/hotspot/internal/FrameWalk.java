package dev.stackdecoder.hotspot.internal;

import dev.stackdecoder.internal.Cpu;
import dev.stackdecoder.internal.Memory;
import dev.stackdecoder.internal.Os;
import dev.stackdecoder.spi.Unwinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Steps from one complete Java frame to its callers, down to the stub through which native code
 * called them. On x86-64 and AArch64, each frame ends with its caller's frame pointer and the
 * return address.
 */
final class FrameWalk {
  static final int WORD = Long.BYTES;
  private static final int MAX_FRAMES = 4096;
  private static final String OVERWRITTEN = "a Java frame is overwritten, or was being built";

  /** Slots of an interpreted frame, in words from its frame pointer. */
  private static final int SENDER_SP = -1;

  private static final int METHOD = -3;

  /** The slot of the bytecode pointer is one of these, by processor and JDK. */
  private static final List<Integer> BYTECODE_POINTERS = List.of(-7, -8, -9);

  private final HotSpot jvm;
  private final Memory stack;
  private final boolean withNames;

  /** Without names it only steps over Java frames, which takes far fewer reads. */
  FrameWalk(HotSpot jvm, Memory stack, boolean withNames) {
    this.withNames = withNames;
    this.jvm = jvm;
    this.stack = stack;
  }

  /**
   * Walks from a frame to the native code that called into Java.
   *
   * @param hasPosition whether the VM has recorded the frame's bytecode index, as it does for each
   *     call except those to its own leaf functions
   */
  JavaRun from(long pc, long sp, long fp, boolean hasPosition) {
    List<VmFrame> frames = new ArrayList<>();
    try {
      // Each frame must lie above the last. Its sp cannot show that: on AArch64 an interpreted
      // caller's may lie below its callee's frame.
      long floor = sp;
      while (pc != jvm.code.callStubReturn) {
        VmReadException.unless(
            frames.size() < MAX_FRAMES, "the stack is over 4,096 Java frames deep");
        long link;
        if (jvm.code.isInterpreter(pc)) {
          VmReadException.unless(fp > floor, OVERWRITTEN);
          if (withNames) {
            frames.add(interpreted(fp, hasPosition));
          }
          link = fp;
          sp = word(fp + SENDER_SP * WORD);

        } else {
          CodeCache.Blob blob = jvm.code.blobAt(pc);
          if (blob.name().startsWith("upcall_stub")) {
            frames.add(new VmFrame.Stub("~UpcallStub"));
            // The stub keeps a frame pointer, and has no recorded size. Without its anchor,
            // which JDK 21 does not export, unwinding the native code leads to the next Java frame.
            VmReadException.unless(fp >= floor, OVERWRITTEN);
            String data = "UpcallStub::_frame_data_offset";
            return endAtNativeCaller(
                frames, fp, jvm.vm.has(data) ? sp + jvm.vm.get(blob.address(), data) : 0);
          }
          VmReadException.unless(blob.frameSize() > 0, unwalkable(frames));
          if (withNames && blob.isMethod()) {
            frames.addAll(compiled(blob, pc, sp, hasPosition));
          } else if (withNames) {
            frames.add(stub(blob));
          }
          sp += blob.frameSize();
          link = sp - 2 * WORD;
          VmReadException.unless(link >= floor, OVERWRITTEN);
        }
        floor = link + 2 * WORD;
        fp = word(link);
        pc = returnAddress(link + WORD);
        hasPosition = true;
      }
      VmReadException.unless(fp >= floor, OVERWRITTEN);
      int wrapper = jvm.cpu == Cpu.AARCH64 ? -8 : jvm.os == Os.WINDOWS ? 2 : -6;
      long anchor = word(fp + (long) wrapper * WORD) + jvm.vm.offset("JavaCallWrapper::_anchor");
      VmReadException.unless(anchor > fp, OVERWRITTEN);
      frames.add(new VmFrame.Stub("~StubRoutines::call_stub"));
      return endAtNativeCaller(frames, fp, anchor);
    } catch (VmReadException e) {
      return JavaRun.cut(frames, e);
    }
  }

  /** Only a virtual thread's frames return into a stub that has no frame. */
  private String unwalkable(List<VmFrame> frames) {
    return frames.isEmpty() || jvm.jdk < 19
        ? "it is in a stub of the JVM whose frame has no known size"
        : "it runs a virtual thread, whose other frames are in the Java heap";
  }

  private JavaRun endAtNativeCaller(List<VmFrame> frames, long link, long anchor)
      throws VmReadException {
    Anchor next = anchor == 0 ? new Anchor(0, 0, 0) : Anchor.at(jvm.vm, stack, anchor);
    VmReadException.unless(next.sp() == 0 || next.sp() > link, OVERWRITTEN);
    Map<String, Long> caller =
        Map.of(
            Unwinder.PC,
            returnAddress(link + WORD),
            Unwinder.SP,
            link + 2 * WORD,
            jvm.framePointer(),
            word(link));
    return new JavaRun(frames, caller, null, next.sp() == 0 ? null : next);
  }

  JavaMethod methodOf(long fp) throws VmReadException {
    return jvm.metadata.method(word(fp + METHOD * WORD));
  }

  private VmFrame interpreted(long fp, boolean hasPosition) throws VmReadException {
    JavaMethod method = methodOf(fp);
    int bci = -1;
    for (int slot : BYTECODE_POINTERS) {
      if (bci < 0 && !method.isNative()) {
        bci = method.bci(word(fp + (long) slot * WORD));
      }
    }
    VmReadException.unless(bci >= 0 || method.isNative(), OVERWRITTEN);
    return interpreted(method, hasPosition ? bci : -1);
  }

  VmFrame interpreted(JavaMethod method, int bci) throws VmReadException {
    return new VmFrame.Call(method, bci, jvm.metadata.line(method, bci), false, false);
  }

  private List<VmFrame.Call> compiled(CodeCache.Blob blob, long pc, long sp, boolean hasPosition)
      throws VmReadException {
    CompiledMethod method = jvm.compiled(blob);
    if (blob.isNativeMethod()) {
      return List.of(method.withoutLine());
    }
    Long original = method.originalPcOffset(pc);
    List<VmFrame.Call> calls = method.callsAt(original == null ? pc : returnAddress(sp + original));
    VmReadException.unless(!calls.isEmpty() || !hasPosition, "a return address follows no call");
    return calls.isEmpty() ? List.of(method.withoutLine()) : calls;
  }

  static VmFrame stub(CodeCache.Blob blob) {
    String kind =
        blob.name().endsWith("Blob") ? "" : blob.frameSize() > 0 ? "RuntimeStub::" : "BufferBlob::";
    return new VmFrame.Stub("~" + kind + blob.name());
  }

  long word(long address) throws VmReadException {
    return VmStructs.number(stack, address, WORD);
  }

  long returnAddress(long address) throws VmReadException {
    return jvm.stripPointerAuthentication(word(address));
  }
}
