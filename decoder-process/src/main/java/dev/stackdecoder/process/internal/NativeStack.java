package dev.stackdecoder.process.internal;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.stackdecoder.Frame;
import dev.stackdecoder.process.internal.target.ProcessModule;
import dev.stackdecoder.process.internal.target.Target;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Captures the calling thread's native frames. */
final class NativeStack {
  static final int MOST_FRAMES = 1024;

  private static final int ENDBR64 = 0xfa1e0ff3;

  /** {@code push %rbp; mov %rsp,%rbp}. */
  private static final int FRAME_PROLOGUE = 0xe5894855;

  private static final int ATTEMPTS = 3;

  private final Target target;
  private final ModuleTable table;
  private @Nullable VmStructs structs;

  NativeStack(Target target, ModuleTable table) {
    this.target = target;
    this.table = table;
  }

  long[] capture() {
    try {
      boolean walkable =
          Target.ON_LINUX
              && System.getProperty("os.arch").equals("amd64")
              && target.canReadMemory();
      long[] addresses = walkable ? throughJavaFrames() : new long[0];
      return addresses.length > 0 ? addresses : upToJavaFrames();
    } catch (LinkageError e) {
      // musl has no backtrace(), and a host may forbid native access.
      return new long[0];
    }
  }

  private long[] throughJavaFrames() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        return new MixedStackWalk(structs(), this::keepsFramePointer).run();
      } catch (VmStructs.Unknown e) {
        // The list of threads is replaced whenever one starts or ends.
      }
    }
    return new long[0];
  }

  private synchronized VmStructs structs() throws VmStructs.Unknown {
    if (structs == null) {
      ProcessModule vm =
          target.modules().stream()
              .filter(ProcessModule::isVm)
              .findFirst()
              .orElseThrow(() -> new VmStructs.Unknown("libjvm"));
      structs = new VmStructs(vm.path(), target.memory());
    }
    return structs;
  }

  /** HotSpot is always built with frame pointers. Any other function must show that it has one. */
  private boolean keepsFramePointer(long returnAddress) {
    OpenModule open = table.at(returnAddress);
    if (open == null || open.module.isVm()) {
      return open != null;
    }
    Frame call = open.decode(returnAddress - 1);
    Frame.Bounds unnamed = call.unnamedFunction();
    if (unnamed == null && call.function() == null) {
      return false;
    }
    long start =
        unnamed != null ? open.module.base() + unnamed.start() : call.address() - call.offset();
    ByteBuffer code = target.memory().buffer(start, 8);
    return code != null && code.getInt(code.getInt(0) == ENDBR64 ? 4 : 0) == FRAME_PROLOGUE;
  }

  private static long[] upToJavaFrames() {
    try (Memory buffer = new Memory((long) MOST_FRAMES * Native.POINTER_SIZE)) {
      long[] addresses = new long[Math.max(0, askSystem(buffer))];
      for (int i = 0; i < addresses.length; i++) {
        addresses[i] = Pointer.nativeValue(buffer.getPointer((long) i * Native.POINTER_SIZE));
      }
      return addresses;
    }
  }

  private static int askSystem(Pointer buffer) {
    if (Target.ON_WINDOWS) {
      return Function.getFunction("ntdll", "RtlCaptureStackBackTrace", Function.ALT_CONVENTION)
              .invokeInt(new Object[] {0, MOST_FRAMES, buffer, null})
          & 0xffff;
    }
    return NativeLibrary.getProcess()
        .getFunction("backtrace")
        .invokeInt(new Object[] {buffer, MOST_FRAMES});
  }
}
