package dev.stackdecoder.report.internal.parse;

import dev.stackdecoder.report.internal.model.Failure;
import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.ModuleName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes one stack of an hs_err log's frame sections, and tells exact addresses from others. */
final class HotSpotStack {
  private static final Set<String> SIGNAL_TRAMPOLINES =
      Set.of("__restore_rt", "__kernel_rt_sigreturn", "KiUserExceptionDispatcher");

  private final FrameTally tally;
  private final List<LogFrame> headerFrames = new ArrayList<>();
  private final List<LogFrame> javaFrames = new ArrayList<>();
  private final List<LogFrame> loose = new ArrayList<>();
  private final List<LogFrame> others = new ArrayList<>();
  private List<LogFrame> longestNative = new ArrayList<>();
  private List<LogFrame> latestNative = new ArrayList<>();
  private List<LogFrame> current = others;
  private boolean crashingThread = true;

  /** The frames of a log. */
  record Frames(@Nullable LogFrame problematic, List<LogFrame> stack, List<LogFrame> others) {}

  HotSpotStack(String report) {
    tally = new FrameTally(report);
  }

  /** When printing the stack fails, HotSpot tries again; the attempt that got further counts. */
  void startNativeFrames() {
    if (latestNative.size() > longestNative.size()) {
      others.addAll(longestNative);
      longestNative = latestNative;
    } else {
      others.addAll(latestNative);
    }
    latestNative = new ArrayList<>();
    current = latestNative;
  }

  void startJavaFrames() {
    current = crashingThread && javaFrames.isEmpty() ? javaFrames : others;
  }

  void leaveCrashingThread() {
    crashingThread = false;
  }

  boolean addProblematicFrame(@Nullable LogFrame frame) {
    return add(headerFrames, frame);
  }

  boolean addToSection(@Nullable LogFrame frame) {
    return add(current, frame);
  }

  /** A frame outside any section. A console's own Java stack traces are none of the crash's. */
  boolean addLoose(@Nullable LogFrame frame) {
    return frame != null && frame.place() != null && add(loose, frame);
  }

  private boolean add(List<LogFrame> list, @Nullable LogFrame frame) {
    if (frame != null) {
      tally.count(frame);
      list.add(frame);
    }
    return frame != null;
  }

  boolean isEmpty() {
    return longestNative.isEmpty() && latestNative.isEmpty();
  }

  Set<ModuleName> modules() {
    return tally.modules();
  }

  Frames result(Failure.@Nullable Kind kind, @Nullable Long pc) {
    startNativeFrames();
    List<LogFrame> stack = new ArrayList<>(longestNative);
    (stack.isEmpty() ? stack : others).addAll(loose);
    others.addAll(headerFrames);
    LogFrame problematic = headerFrames.isEmpty() ? null : headerFrames.get(0);
    if (stack.isEmpty() && problematic != null) {
      boolean repeated = problematic instanceof LogFrame.Java && !javaFrames.isEmpty();
      stack.addAll(repeated ? List.of() : List.of(problematic));
    }
    if (kind == Failure.Kind.REPORTED) {
      // Java code asked for it, so all native frames but a given address are its callers.
      stack.addAll(problematic == null ? 0 : 1, javaFrames);
    } else {
      addJavaFrames(stack);
    }

    LogFrame top = problematic != null || stack.isEmpty() ? problematic : stack.get(0);
    if (top instanceof LogFrame.Native faulting && isExact(faulting, kind, pc)) {
      problematic = problematic == null ? null : faulting.exact();
      others.replaceAll(frame -> exactIfSame(frame, faulting));
      if (!stack.isEmpty()) {
        stack.set(0, exactIfSame(stack.get(0), faulting));
      }
    }
    for (int i = 1; i < stack.size(); i++) {
      if (stack.get(i - 1) instanceof LogFrame.Native callee
          && callee.printed() != null
          && SIGNAL_TRAMPOLINES.contains(callee.printed().name())
          && stack.get(i) instanceof LogFrame.Native interrupted) {
        stack.set(i, interrupted.exact());
      }
    }
    return new Frames(problematic, stack, others);
  }

  /**
   * Without frame pointers the native section ends early, or jumps over the native method to one of
   * its callers. The Java section has what is missing.
   */
  private void addJavaFrames(List<LogFrame> stack) {
    int at = 0;
    while (at < stack.size() && !(stack.get(at) instanceof LogFrame.Java)) {
      at++;
    }
    int missing = javaFrames.size();
    if (at < stack.size() && stack.get(at) instanceof LogFrame.Java first) {
      missing = 0;
      while (missing < javaFrames.size() && !first.samePlaceInCode(javaFrames.get(missing))) {
        missing++;
      }
      missing = missing == javaFrames.size() ? 0 : missing;
    }
    stack.addAll(at, javaFrames.subList(0, missing));
    others.addAll(javaFrames.subList(missing, javaFrames.size()));
  }

  private static LogFrame exactIfSame(LogFrame frame, LogFrame.Native faulting) {
    return frame instanceof LogFrame.Native code && faulting.samePlaceInCode(code)
        ? code.exact()
        : frame;
  }

  private boolean isExact(LogFrame.Native top, Failure.@Nullable Kind kind, @Nullable Long pc) {
    if (pc != null && kind != Failure.Kind.OUT_OF_MEMORY) {
      return top.module() == null || top.isAt(pc);
    }
    if (kind == null) {
      return top.printed() == null || !top.printed().name().startsWith("VMError::");
    }
    // An internal error names a problematic frame only if it trapped to capture the registers.
    return kind == Failure.Kind.SIGNAL || !headerFrames.isEmpty();
  }
}
