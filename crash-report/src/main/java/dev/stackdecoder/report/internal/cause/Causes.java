package dev.stackdecoder.report.internal.cause;

import dev.stackdecoder.report.internal.model.Failure;
import dev.stackdecoder.report.internal.resolve.ResolvedReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks every rule about a crash. */
public final class Causes {
  private static final int MAX_CAUSES = 3;

  private Causes() {}

  /** The best first. None is a fine answer. */
  public static List<Cause> of(ResolvedReport report) {
    Symptoms symptoms = new Symptoms(report);
    if (symptoms.failure.kind() == Failure.Kind.REPORTED) {
      return List.of();
    } else if (symptoms.crash.isAlive()) {
      return Stream.ofNullable(ThreadRules.nativeDeadlock(symptoms)).toList();
    }
    // Of two that are equally sure, the earlier counts: it explains the later, or is more specific.
    List<@Nullable Cause> found = new ArrayList<>();
    Collections.addAll(
        found,
        EnvironmentRules.hardwareFault(symptoms),
        ThreadRules.nativeDeadlock(symptoms),
        EnvironmentRules.signalSent(symptoms),
        MemoryRules.javaOutOfMemory(symptoms),
        MemoryRules.oomKill(symptoms),
        MemoryRules.mappingLimit(symptoms),
        EnvironmentRules.blockedSyscall(symptoms),
        MemoryRules.threadLimit(symptoms),
        MemoryRules.heapTooLarge(symptoms),
        MemoryRules.nativeMemoryGrowth(symptoms),
        MemoryRules.addressSpaceLimit(symptoms),
        MemoryRules.systemMemoryExhausted(symptoms),
        NativeCodeRules.stackOverflow(symptoms),
        EnvironmentRules.unsupportedInstruction(symptoms),
        EnvironmentRules.emulatedCpu(symptoms),
        EnvironmentRules.bootClasses(symptoms),
        AbortRules.nativeExit(symptoms),
        NativeCodeRules.crashAtExit(symptoms),
        EnvironmentRules.libraryLoading(symptoms),
        EnvironmentRules.fileChanged(symptoms));
    if (!isBystander(symptoms)) {
      Collections.addAll(
          found,
          JvmRules.agentOrProfiler(symptoms),
          JvmRules.compilerCrash(symptoms),
          AbortRules.uncaughtException(symptoms),
          AbortRules.allocatorCorruption(symptoms),
          AbortRules.assertionFailed(symptoms),
          DesktopRules.fontFile(symptoms),
          DesktopRules.graphicsCall(symptoms),
          DesktopRules.graphicsDriver(symptoms),
          RawMemoryRules.unsafeAccess(symptoms),
          RawMemoryRules.arrayOverrun(symptoms),
          NativeCodeRules.badForeignCall(symptoms),
          NativeCodeRules.jniMisuse(symptoms),
          NativeCodeRules.closedHandle(symptoms),
          RawMemoryRules.freedBuffer(symptoms),
          DesktopRules.uiThread(symptoms),
          JvmRules.heapCorruption(symptoms),
          JvmRules.compiledCode(symptoms));
    }
    List<Cause> causes =
        found.stream()
            .filter(Objects::nonNull)
            .sorted(Comparator.comparing(Cause::level))
            .limit(MAX_CAUSES)
            .toList();
    // Beside a proof, a guess only distracts.
    boolean proven = !causes.isEmpty() && causes.get(0).level() == Cause.Confidence.CERTAIN;
    return causes.stream()
        .filter(cause -> !proven || cause.level() != Cause.Confidence.POSSIBLE)
        .toList();
  }

  /**
   * Whether the death came from outside, so that the code on the stack was only there by chance.
   */
  private static boolean isBystander(Symptoms symptoms) {
    return symptoms.isOutOfMemory()
        || symptoms.isUnbacked()
        || MemoryRules.javaOutOfMemory(symptoms) != null
        || EnvironmentRules.signalSent(symptoms) != null;
  }
}
