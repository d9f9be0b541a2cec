package dev.stackdecoder.report.internal.model;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a thread came to an address that it could not execute. */
public enum BadJump {
  /** A call went there, so its return address is on top of the stack or in the link register. */
  CALL,
  /** A return went there. What lies on top of the stack is data of some caller. */
  RETURN,
  /** The report does not tell. */
  UNKNOWN;

  public static final long NEAR_NULL = 64 << 10;
  private static final int X86_RET = 0xc3;

  /** For a report whose fault is the fetch of its own instruction. */
  public static BadJump of(CrashLog log) {
    Long pc = log.machine().pc();
    if (pc == null) {
      return UNKNOWN;
    }
    // Generated code faults in this way too when it loses its permission to run.
    boolean inGeneratedCode =
        log.problematicFrame() != null && !(log.problematicFrame() instanceof LogFrame.Native);
    if (inGeneratedCode && Long.compareUnsigned(pc, NEAR_NULL) >= 0) {
      return UNKNOWN;
    }
    return switch (String.valueOf(log.platform().arch())) {
      case "x86_64" -> onX64(log);
      case "aarch64" -> onAarch64(log.machine().registers(), pc);
      default -> UNKNOWN;
    };
  }

  /**
   * The address that the faulting instruction would return to, if it is a return. An x86-64 CPU
   * faults there, and not at the target, when the target is no valid address at all.
   */
  public static @Nullable Long refusedReturn(CrashLog log) {
    MachineState machine = log.machine();
    MemoryDump code = machine.instructions();
    Long pc = machine.pc();
    boolean returns =
        "x86_64".equals(log.platform().arch())
            && code != null
            && pc != null
            && pc >= code.start()
            && pc < code.end()
            && (code.bytes()[(int) (pc - code.start())] & 0xff) == X86_RET;
    return returns ? topOfStack(machine) : null;
  }

  /** The stack is aligned to 16 bytes before a call pushes its address, and after a return. */
  private static BadJump onX64(CrashLog log) {
    Long sp = log.machine().sp();
    if (sp == null) {
      return UNKNOWN;
    }
    Long top = topOfStack(log.machine());
    return sp % 16 != 0 && (top == null || mayBeCode(log, top)) ? CALL : RETURN;
  }

  /** A return goes where the link register points; a call sets that to the next instruction. */
  private static BadJump onAarch64(Map<String, Long> registers, long pc) {
    for (String name : new String[] {"r30", "x30", "lr"}) {
      Long link = registers.get(name);
      if (link != null) {
        // Pointer authentication and tags change the high bits.
        return (link ^ pc) << 16 == 0 ? RETURN : CALL;
      }
    }
    return UNKNOWN;
  }

  private static @Nullable Long topOfStack(MachineState machine) {
    MemoryDump stack = machine.stack();
    Long sp = machine.sp();
    if (stack == null || sp == null || sp < stack.start() || sp > stack.end() - Long.BYTES) {
      return null;
    }
    return ByteBuffer.wrap(stack.bytes())
        .order(ByteOrder.LITTLE_ENDIAN)
        .getLong((int) (sp - stack.start()));
  }

  /** Only Linux lists all memory, and people cut that list. */
  private static boolean mayBeCode(CrashLog log, long address) {
    Mapping mapping = log.modules().mappingAt(address);
    return mapping != null
        ? mapping.permissions() == null || mapping.allows('x')
        : address >= NEAR_NULL && address >> 47 == 0;
  }
}
