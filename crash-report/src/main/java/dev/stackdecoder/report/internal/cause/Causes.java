package dev.stackdecoder.report.internal.cause;

import dev.stackdecoder.report.internal.model.Failure;
import dev.stackdecoder.report.internal.resolve.ResolvedReport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
    List<@Nullable Cause> found =
        Arrays.asList(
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
            NativeCodeRules.nativeExit(symptoms),
            NativeCodeRules.crashAtExit(symptoms),
            EnvironmentRules.libraryLoading(symptoms),
            EnvironmentRules.fileChanged(symptoms),
            JvmRules.agentOrProfiler(symptoms),
            JvmRules.compilerCrash(symptoms),
            NativeCodeRules.uncaughtException(symptoms),
            NativeCodeRules.allocatorCorruption(symptoms),
            NativeCodeRules.assertionFailed(symptoms),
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
    List<Cause> causes = new ArrayList<>();
    for (Cause.Confidence level : Cause.Confidence.values()) {
      for (Cause cause : found) {
        // Beside a proof, a guess only distracts.
        boolean overruled =
            !causes.isEmpty()
                && causes.get(0).level() == Cause.Confidence.CERTAIN
                && level == Cause.Confidence.POSSIBLE;
        if (cause != null && cause.level() == level && !overruled && causes.size() < MAX_CAUSES) {
          causes.add(cause);
        }
      }
    }
    return List.copyOf(causes);
  }
}
