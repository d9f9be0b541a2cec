package dev.stackdecoder.report.internal.model;

import org.jspecify.annotations.Nullable;

/** One frame as the report has it. */
public sealed interface LogFrame {
  /** The report's letter for it, such as {@code C}, {@code V} or {@code j}. */
  String type();

  /** Where it stands in the text; null for a frame that has no line of its own. */
  @Nullable Place place();

  /**
   * Offsets into {@link LogText}.
   *
   * @param line the start of the frame's line
   * @param frame the start of the frame, after any prefix
   * @param answer from where on the line is replaced by an answer
   */
  record Place(int line, int frame, int answer) {}

  /**
   * A frame of machine code from a file.
   *
   * @param address in the terms of the module's {@link ModuleName#addressing}; absolute without one
   * @param returnAddress whether the byte before the address is the one to look up
   */
  record Native(
      String type,
      @Nullable ModuleName module,
      long address,
      boolean returnAddress,
      @Nullable PrintedName printed,
      @Nullable Place place)
      implements LogFrame {

    /**
     * Whether this is the frame at the faulting address. After a call through a bad pointer the top
     * frame is the caller instead, and the load base that would follow is no page boundary.
     */
    public boolean isAt(long pc) {
      return Long.compareUnsigned(pc, address) > 0 && (pc - address) % 4096 == 0;
    }

    public Native exact() {
      return new Native(type, module, address, false, printed, place);
    }

    public boolean samePlaceInCode(LogFrame other) {
      return other instanceof Native that
          && address == that.address
          && (module == null ? that.module == null : module.equals(that.module));
    }
  }

  /**
   * A frame of a Java method.
   *
   * @param bci the bytecode index, or -1
   * @param line 0 when unknown
   */
  record Java(
      String type,
      String className,
      String method,
      @Nullable String descriptor,
      int bci,
      @Nullable String file,
      int line,
      @Nullable Place place)
      implements LogFrame {

    public boolean samePlaceInCode(LogFrame other) {
      return other instanceof Java that
          && bci == that.bci
          && method.equals(that.method)
          && className.equals(that.className);
    }

    public Java at(String sourceFile, int sourceLine) {
      return new Java(type, className, method, descriptor, bci, sourceFile, sourceLine, place);
    }
  }

  /** Code that the VM generated, such as {@code ~StubRoutines::call_stub}. */
  record Stub(String type, String name, @Nullable Place place) implements LogFrame {}
}
