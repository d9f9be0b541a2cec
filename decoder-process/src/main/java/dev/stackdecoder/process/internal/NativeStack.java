package dev.stackdecoder.process.internal;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.stackdecoder.process.internal.target.Target;

/** Has the system's own unwinder walk the calling thread's stack. */
final class NativeStack {
  private static final int MOST_FRAMES = 1024;

  private NativeStack() {}

  static long[] capture() {
    try (Memory buffer = new Memory((long) MOST_FRAMES * Native.POINTER_SIZE)) {
      long[] addresses = new long[Math.max(0, walk(buffer))];
      for (int i = 0; i < addresses.length; i++) {
        addresses[i] = Pointer.nativeValue(buffer.getPointer((long) i * Native.POINTER_SIZE));
      }
      return addresses;
    } catch (LinkageError e) {
      // musl has no backtrace(), and a host may forbid native access.
      return new long[0];
    }
  }

  private static int walk(Pointer buffer) {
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
