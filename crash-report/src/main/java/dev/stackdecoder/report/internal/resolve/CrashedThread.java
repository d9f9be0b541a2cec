package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.report.internal.model.BadJump;
import dev.stackdecoder.report.internal.model.CrashLog;
import dev.stackdecoder.report.internal.model.Failure;
import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.MachineState;
import dev.stackdecoder.spi.Unwinder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where unwinding starts.
 *
 * @param registers by the names that unwinders use
 * @param badCall whether the pc is the target of a call through a bad pointer
 */
public record CrashedThread(Map<String, Long> registers, boolean badCall) {
  /** Null if the report is not one that can be unwound. */
  public static @Nullable CrashedThread of(CrashLog log) {
    MachineState machine = log.machine();
    String arch = log.platform().arch();
    boolean supported =
        log.platform().isWindows()
            ? "x86_64".equals(arch)
            : "linux".equals(log.platform().os())
                && ("x86_64".equals(arch) || "aarch64".equals(arch));
    if (!supported
        || !log.format().equals("hs_err")
        || machine.pc() == null
        || machine.sp() == null
        || machine.registers().isEmpty()) {
      return null;
    }
    boolean badCall = isBadFetch(log, machine.pc()) && BadJump.of(log) != BadJump.RETURN;
    LogFrame.Native top = log.modules().frameAt(machine.pc(), false);
    if (!badCall
        && (top == null || log.stack().isEmpty() || !top.samePlaceInCode(log.stack().get(0)))) {
      return null;
    }
    Map<String, Long> registers = new HashMap<>();
    machine
        .registers()
        .forEach(
            (name, value) ->
                registers.put(
                    "aarch64".equals(arch) && name.startsWith("r") ? "x" + name.substring(1) : name,
                    value));
    registers.put(Unwinder.PC, machine.pc());
    registers.put(Unwinder.SP, machine.sp());
    return new CrashedThread(registers, badCall);
  }

  /**
   * Whether fetching the instruction itself failed. A crash in JIT code lies in no module either.
   */
  private static boolean isBadFetch(CrashLog log, long pc) {
    Failure.Fault fault = log.failure() == null ? null : log.failure().fault();
    return log.modules().frameAt(pc, false) == null
        && (pc == 0
            || (fault != null
                && Long.valueOf(pc).equals(fault.address())
                && fault.code() != null
                && !fault.code().matches("(ILL|FPE|TRAP)_.*"))
            || (fault != null && "executing".equals(fault.access())));
  }
}
