package dev.stackdecoder.client.internal.run;

import static java.util.Objects.requireNonNull;

import dev.stackdecoder.client.internal.agent.Deadline;
import dev.stackdecoder.client.internal.agent.Stacks;
import dev.stackdecoder.process.internal.snapshot.Ptrace;
import dev.stackdecoder.process.internal.snapshot.Registers;
import dev.stackdecoder.process.internal.snapshot.Signal;
import dev.stackdecoder.report.internal.resolve.ResolvedReport;
import dev.stackdecoder.spi.Unwinder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the thread that ended a traced process, and reads all of them. */
final class LastMoment {
  private static final int SIGILL = 4;
  private static final int SIGBUS = 7;
  private static final int SIGFPE = 8;

  /** The number of {@code exit_group}, by the register that holds it on x86-64 and on AArch64. */
  private static final Map<String, Long> EXIT_GROUP =
      Map.of(Registers.SYSTEM_CALL, 231L, "x8", 94L);

  /** The latest signal of each thread. */
  private final Map<Long, Signal> latest = new HashMap<>();

  /** By number, the latest signal that nothing may have handled. */
  private final Map<Integer, Suspect> suspects = new HashMap<>();

  private final Ptrace ptrace;

  /** The registers are kept since before Linux 5.16 such a thread waits for all others to exit. */
  private record Suspect(Signal signal, Map<String, Long> registers) {}

  LastMoment(Ptrace ptrace) {
    this.ptrace = ptrace;
  }

  /** Notes a signal that its stopped thread is about to get. */
  void noteSignal(Signal signal) {
    Signal before = latest.put(signal.thread(), signal);
    int number = signal.number();
    boolean forced = number == Libc.SIGSEGV && signal.code() == Libc.SI_KERNEL;
    // HotSpot handles such faults by the thousand, so their registers are not read.
    boolean routine =
        !forced
            && signal.code() > 0
            && (number == Libc.SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL);
    if (!routine && signal.isFatal()) {
      Map<String, Long> registers = ptrace.registers(signal.thread());
      // With no room for a handler's frame the kernel sends a second signal, which has no address.
      boolean repeats =
          forced
              && before != null
              && before.number() == number
              && Math.abs(before.address() - registers.getOrDefault(Unwinder.SP, 0L)) < 1 << 20;
      suspects.put(number, new Suspect(repeats ? requireNonNull(before) : signal, registers));
    }
  }

  void forget(long thread) {
    latest.remove(thread);
  }

  /** Null if they cannot be read in time. The calling thread must be their tracer. */
  @Nullable ResolvedReport read(int pid, Set<Long> held, Ending ending, int deadlineSeconds) {
    Map<Long, Map<String, Long>> registers = new LinkedHashMap<>();
    held.forEach(id -> registers.put(id, ptrace.registers(id)));
    Suspect suspect = suspects.get(ending.signal());
    if (suspect != null) {
      registers.putIfAbsent(suspect.signal().thread(), suspect.registers());
    }
    Signal signal = suspect != null ? suspect.signal() : culprit(ending, registers);
    return Deadline.within(
        Duration.ofSeconds(deadlineSeconds),
        "the threads were not read",
        () -> Stacks.of(pid, registers, signal));
  }

  /** The thread that exited, or the only one that last had the signal; else none is blamed. */
  private @Nullable Signal culprit(Ending ending, Map<Long, Map<String, Long>> registers) {
    List<Signal> candidates = new ArrayList<>();
    registers.forEach(
        (id, values) -> {
          Signal last = latest.get(id);
          if (ending.signal() == 0
              && values.entrySet().stream().anyMatch(EXIT_GROUP.entrySet()::contains)) {
            candidates.add(new Signal(id, 0, Libc.SI_KERNEL, 0));
          } else if (last != null && last.number() == ending.signal() && last.isFatal()) {
            candidates.add(last);
          }
        });
    return candidates.size() == 1 ? candidates.get(0) : null;
  }
}
